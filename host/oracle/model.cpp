#include "host/oracle/model.hpp"

#include <algorithm>
#include <utility>
#include <variant>

#include "host/oracle/model_build.hpp"
#include "host/oracle/model_errors.hpp"
#include "host/oracle/model_process.hpp"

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

class ModelOracle final : public Oracle {
public:
    ModelOracle(ModelOptions options, Interface interface)
        : options_(std::move(options)),
          interface_(std::move(interface)),
          program_(build_model(options_.file, interface_)) {}

    MaskedTrace expect(const Test& test) override { return run({&test, 1}, false); }

    MaskedTrace expect_all(std::span<const Test> tests) override { return run(tests, false); }

    std::string rule_at(const Test& test, std::uint64_t step) override {
        if (!program_.has_rules || step >= test.steps()) return {};
        const Test opening = first_steps(test, step + 1);
        run({&opening, 1}, true);
        return process_->last_rule();
    }

private:
    MaskedTrace run(std::span<const Test> tests, bool wants_rule) {
        // The process is kept only if the tests end well: otherwise it is dead, or in the middle of one.
        std::unique_ptr<ModelProcess> process = std::move(process_);
        if (!process) process = std::make_unique<ModelProcess>(program_, interface_, options_.timeout);
        std::variant<MaskedTrace, ModelFailure> result = process->run(tests, wants_rule);
        if (const auto* failure = std::get_if<ModelFailure>(&result)) {
            throw model_run_error(options_.file, tests[failure->test].name, *failure, options_.timeout);
        }
        process_ = std::move(process);
        return std::get<MaskedTrace>(std::move(result));
    }

    ModelOptions options_;
    Interface interface_;
    ModelProgram program_;
    std::unique_ptr<ModelProcess> process_;
};

}  // namespace

std::unique_ptr<Oracle> load_model(const ModelOptions& options, const Interface& interface) {
    return std::make_unique<ModelOracle>(options, interface);
}

}  // namespace hilt
