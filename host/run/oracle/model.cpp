#include "host/run/oracle/model.hpp"

#include <algorithm>
#include <utility>

#include "host/run/oracle/model_build.hpp"
#include "host/run/oracle/model_errors.hpp"
#include "host/run/oracle/model_process.hpp"
#include "host/run/oracle/questioner.hpp"

namespace hilt {
namespace {

Test first_steps(const Test& test, std::uint64_t steps) {
    Test opening{.name = test.name};
    for (auto row = test.rows.begin(); steps > 0; ++row) {
        opening.rows.push_back({.inputs = row->inputs, .repeat = std::min(row->repeat, steps)});
        steps -= opening.rows.back().repeat;
    }
    return opening;
}

class ModelOracle final : public BlockOracle {
public:
    ModelOracle(ModelOptions options, Interface interface, ModelProgram program)
        : options_(std::move(options)), interface_(std::move(interface)), program_(std::move(program)) {}

    MaskedTrace expect(const Test& test) override { return run({&test, 1}, false); }

    MaskedTrace expect_all(std::span<const Test> tests) override { return run(tests, false); }

    std::string rule_at(const Test& test, std::uint64_t step) override {
        if (!program_.has_rules || step >= test.steps()) return {};
        const Test opening = first_steps(test, step + 1);
        run({&opening, 1}, true);
        return process_->last_rule();
    }

    void answer(const Block& block, Answers& answers, const std::function<void()>& meanwhile) override {
        answers.value.resize(block.steps * words_for(interface_.output_width()));
        answers.care.resize(answers.value.size());
        run(block, {answers.value.data(), answers.care.data(), false, meanwhile});
    }

    [[nodiscard]] std::unique_ptr<BlockOracle> twin() const override {
        return std::make_unique<ModelOracle>(options_, interface_, program_);
    }

private:
    MaskedTrace run(std::span<const Test> tests, bool wants_rule) {
        constexpr std::size_t block_steps = 1U << 16U;
        std::uint64_t steps = 0;
        for (const Test& test : tests) steps += test.steps();
        MaskedTrace all{Trace(interface_.output_width(), steps), Trace(interface_.output_width(), steps)};
        Cutter cutter(tests, interface_.input_width(), interface_.output_width(), block_steps);
        Block block;
        for (std::uint64_t first = 0; first < steps && cutter.next(block); first += block.steps)
            run(block, {all.value.words(first).data(), all.care.words(first).data(), wants_rule, [] {}});
        return all;
    }

    void run(const Block& block, const ModelProcess::Request& request) {
        // The process is kept only if the block ends well: otherwise it is dead, or in the middle of a test.
        std::unique_ptr<ModelProcess> process = std::move(process_);
        if (!process || (process->is_in_test() && block.pieces.front().first_step == 0))
            process = std::make_unique<ModelProcess>(program_, interface_, options_.timeout);
        if (const std::optional<ModelFailure> failure = process->run(block, request))
            throw model_run_error(options_.file, block.rows->name(failure->test), *failure, options_.timeout);
        process_ = std::move(process);
    }

    ModelOptions options_;
    Interface interface_;
    ModelProgram program_;
    std::unique_ptr<ModelProcess> process_;
};

}  // namespace

std::unique_ptr<Oracle> load_model(const ModelOptions& options, const Interface& interface) {
    return std::make_unique<ModelOracle>(options, interface, build_model(options.file, interface));
}

}  // namespace hilt
