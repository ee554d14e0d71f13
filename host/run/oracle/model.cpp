#include "host/run/oracle/model.hpp"

#include <algorithm>
#include <utility>

#include "host/model/vectors/traces.hpp"
#include "host/run/oracle/model_build.hpp"
#include "host/run/oracle/model_errors.hpp"
#include "host/run/oracle/model_process.hpp"

namespace hilt {
namespace {

class ModelOracle final : public Oracle {
public:
    ModelOracle(ModelOptions options, Interface interface, ModelProgram program)
        : Oracle(interface.input_width(), interface.output_width()),
          options_(std::move(options)),
          interface_(std::move(interface)),
          program_(std::move(program)) {}

    void answer(const Block& block, Answers& answers) override {
        answers.value.resize(block.steps * words_for(interface_.output_width()));
        answers.care.resize(answers.value.size());
        run(block, {answers.value.data(), answers.care.data(), wants_rule_});
    }

    [[nodiscard]] std::unique_ptr<Oracle> twin() const override {
        return std::make_unique<ModelOracle>(options_, interface_, program_);
    }

    std::string rule_at(const Test& test, std::uint64_t step) override {
        if (!program_.has_rules || step >= test.steps()) return {};
        wants_rule_ = true;
        expect(first_steps(test, step + 1));
        wants_rule_ = false;
        return process_->last_rule();
    }

private:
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
    bool wants_rule_ = false;
};

}  // namespace

std::unique_ptr<Oracle> load_model(const ModelOptions& options, const Interface& interface) {
    return std::make_unique<ModelOracle>(options, interface, build_model(options.file, interface));
}

}  // namespace hilt
