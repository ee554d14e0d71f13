#include "host/run/oracle/model.hpp"

#include <algorithm>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "hil/core/error.hpp"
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
          program_(std::move(program)),
          clocks_(interface_, program_.is_clocked ? std::nullopt : options_.between_edges) {}

    void answer(const Block& block, Answers& answers) override {
        answers.value.resize(block.steps * words_for(interface_.output_width()));
        answers.care.resize(answers.value.size());
        answers.withheld.clear();
        const std::uint64_t* const inputs = clocks_.can_vary() ? with_clocks(block, answers) : block.inputs.data();
        run(block, {inputs, answers.value.data(), answers.care.data(), wants_rule_});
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
    /// The block's inputs as the model's header reads them. A cycle model passes over a step in which nothing ticks.
    const std::uint64_t* with_clocks(const Block& block, Answers& answers) {
        const std::size_t words = words_for(interface_.input_width());
        inputs_.clear();
        for (const Block::Piece& piece : block.pieces) {
            if (piece.first_step == 0) clocks_.restart();
            for (std::size_t at = piece.begin; at < piece.begin + piece.steps; ++at) {
                const auto inputs = std::span(block.inputs).subspan(at * words, words);
                const std::optional<StepClocks> given = clocks_.next(inputs);
                if (!given) answers.withheld.push_back(at);
                const auto [ticks, levels] = given.value_or(StepClocks());
                inputs_.insert(inputs_.end(), inputs.begin(), inputs.end());
                inputs_.insert(inputs_.end(), {ticks, levels});
            }
        }
        return inputs_.data();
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
    ModelClocks clocks_;
    std::vector<std::uint64_t> inputs_;
    std::unique_ptr<ModelProcess> process_;
    bool wants_rule_ = false;
};

}  // namespace

std::unique_ptr<Oracle> load_model(const ModelOptions& options, const Interface& interface) {
    ModelProgram program = build_model(options.file, interface);
    if (!program.is_clocked && interface.clocks.size() > 1) {
        throw input_error("model-without-clocks"_name, {options.file.string()},
                          fmt::format("the model takes one step for each cycle of one clock, but '{}' has {} clocks",
                                      interface.top, interface.clocks.size()),
                          program.has_rules
                              ? "write HILT_CLOCKED_RULES, with hilt::ClockedHistory; each step then has CLOCK.rises"
                              : "let step() take 'const hilt::ClockedInputs& in', and update the state of each clock "
                                "under 'if (in.CLOCK.rises)'");
    }
    ModelOptions completed = options;
    if (!completed.between_edges) completed.between_edges = BetweenEdges::unknown(interface);
    return std::make_unique<ModelOracle>(std::move(completed), interface, std::move(program));
}

}  // namespace hilt
