#include <algorithm>
#include <ostream>
#include <sstream>
#include <utility>

#include <fmt/format.h>
#include <hilt/v1/verdict.hpp>

#include "host/app/library/target_state.hpp"
#include "host/model/text/terminal.hpp"
#include "host/model/vectors/traces.hpp"
#include "host/run/oracle/model.hpp"
#include "host/run/pipeline/examiner.hpp"

namespace hilt::v1 {

struct Step::State {
    const Interface& interface;
    const Masked& inputs;
    Masked& expected;
};

struct Model::State {
    Design design;
    std::unique_ptr<Oracle> oracle;
};

namespace {

class CallableOracle final : public Oracle {
public:
    CallableOracle(const Interface& interface, std::function<void(Step&)> prototype)
        : interface_(interface), prototype_(std::move(prototype)) {}

    MaskedTrace expect(const hilt::Test& test) override {
        const std::size_t width = interface_.output_width();
        MaskedTrace trace{Trace(width), Trace(width)};
        const std::function<void(Step&)> model = prototype_;
        try {
            for (const Row& row : test.rows) {
                const Masked inputs = Masked::exactly(row.inputs);
                for (std::uint64_t i = 0; i < row.repeat; ++i) {
                    Masked expected = Masked::unchecked(width);
                    Access::lend<Step>(model, interface_, inputs, expected);
                    trace.value.push_back(expected.value);
                    trace.care.push_back(expected.care);
                }
            }
        } catch (const std::exception& error) {
            throw tool_error("model-threw"_name,
                             fmt::format("the model threw in test '{}', step {}", test.name, trace.value.steps()), "",
                             error.what());
        }
        return trace;
    }

private:
    const Interface& interface_;
    std::function<void(Step&)> prototype_;
};

std::unique_ptr<Oracle> compiled_model(const Design& design, const fs::path& file) {
    const Deadline::Seconds timeout(Access::state(design).project.model_timeout);
    return guarded([&] { return load_model({file, timeout}, interface_of(design)); });
}

const Design& design_of(const Response& response) {
    return Access::state(Access::state(response).target).design;
}

Mismatch public_mismatch(hilt::Mismatch mismatch, const Interface& interface) {
    if (mismatch.source == "vectors") mismatch.source = "test";
    const hilt::Port& port = output_named(interface, mismatch.port);
    // Only the compared bits of the actual value are sure to be known.
    return {mismatch.test,
            mismatch.step,
            mismatch.port,
            Access::make<Value>(port, mismatch.expected),
            Access::make<Value>(port, Masked{mismatch.seen().value, mismatch.seen().care & mismatch.expected.care}),
            to_text(mismatch)};
}

Verdict verdict_from(const Report& report, const Design& design) {
    Verdict verdict{.compared_bits = report.checked_bits};
    for (const hilt::Port& port : interface_of(design).outputs) {
        const Bits& checked = report.checked_outputs;
        if (checked.width() == 0 || !checked.slice(port.offset, port.width).all())
            verdict.unchecked_outputs.push_back(port.name);
    }
    for (const Failure& failure : report.failures) {
        verdict.mismatch_count += failure.mismatch_count;
        for (const hilt::Mismatch& mismatch : failure.mismatches) {
            verdict.mismatches.push_back(public_mismatch(mismatch, interface_of(design)));
        }
        if (!verdict.shrunk && failure.shrunk) verdict.shrunk = public_test(design, *failure.shrunk);
    }
    for (const Diagnostic& warning : report.warnings) {
        verdict.warnings.push_back(reworded(to_text(warning, "warning"), "the vector file", "the test"));
        const std::string who_and_port = warning.message.substr(0, warning.message.find(" in test "));
        warn_once(design, who_and_port, verdict.warnings.back());
    }
    return verdict;
}

/// `responses` is not empty. `model` may be null.
Verdict examine(std::span<const Response> responses, Oracle* model, bool with_own) {
    auto& [design, bench] = Access::state(Access::state(responses.front()).target);
    const Interface& interface = interface_of(design);
    Report report{.board = BoardRun(), .oracle = OracleKind::vectors};
    Examiner examiner(interface, bench.predictor(), model, bench.simulator(), report);
    for (const Response& response : responses) {
        if (&interface_of(design_of(response)) != &interface) {
            throw misuse("these responses come from different designs", "judge each design's by themselves");
        }
        const auto& state = Access::state(response);
        hilt::Test test = Access::state(state.test).test;
        if (!with_own) {
            for (Row& row : test.rows) row.expected = Masked::unchecked(interface.output_width());
            test = with_origin(std::move(test), Origin::model);
        }
        Expectation expectation = examiner.expect(test, state.outputs);
        if (state.simulated) {
            examiner.examine_board(std::move(expectation), *state.simulated, state.outputs.care, state.outputs.value);
        } else {
            examiner.examine(expectation, state.outputs.value);
        }
    }
    examiner.finish();
    return verdict_from(report, design);
}

}  // namespace

Value Step::operator[](std::string_view port) const {
    return value_of(input_named(state_->interface, port), state_->inputs);
}

void Step::expect(std::string_view port, const Literal& value) {
    add_expected(state_->expected, output_named(state_->interface, port), value);
}

Model::Model(const Design& design, const std::filesystem::path& file)
    : state_(std::make_shared<State>(design, compiled_model(design, file))) {}

Model::Model(const Design& design, std::function<void(Step&)> step)
    : state_(std::make_shared<State>(design, std::make_unique<CallableOracle>(interface_of(design), std::move(step)))) {
}

Verdict judge(std::span<const Response> responses) {
    if (responses.empty()) return {};
    const Design& design = design_of(responses.front());
    auto& state = Access::state(design);
    if (!state.model && !state.project.model.empty()) state.model = compiled_model(design, state.project.model);
    if (!state.model && state.project.emitted) state.model = state.project.emitted->interpreter(interface_of(design));
    return guarded([&] { return examine(responses, state.model.get(), true); });
}

Verdict judge(std::span<const Response> responses, const Model& model) {
    if (responses.empty()) return {};
    const auto& state = Access::state(model);
    require_same_ports(state.design, design_of(responses.front()), "the model");
    return guarded([&] { return examine(responses, state.oracle.get(), false); });
}

Verdict judge(const Response& response) {
    return judge(std::span(&response, 1));
}

Verdict judge(const Response& response, const Model& model) {
    return judge(std::span(&response, 1), model);
}

std::string Verdict::text() const {
    constexpr std::size_t listed = 5;
    constexpr std::size_t most_rows = 30;
    std::ostringstream text;
    if (mismatch_count > 0) {
        text << "failed: " << mismatch_count << (mismatch_count == 1 ? " mismatch" : " mismatches");
    } else if (passed()) {
        text << "passed: " << counted(compared_bits, "bit") << " compared";
        for (const char* opening = "; not fully checked: '"; const std::string& name : unchecked_outputs)
            text << std::exchange(opening, ", '") << name << '\'';
    } else {
        text << "unchecked: no bit was compared\n  hint: expect an output that the design defines, or use a model; "
                "recorded values pass nothing";
    }
    for (std::size_t i = 0; i < std::min(mismatches.size(), listed); ++i) text << '\n' << mismatches[i].text;
    for (const std::string& warning : warnings) text << '\n' << warning;
    if (shrunk && Access::state(*shrunk).test.rows.size() <= most_rows) text << "\nthis test shows it:\n" << *shrunk;
    std::string result = text.str();
    if (result.ends_with('\n')) result.pop_back();
    return result;
}

std::ostream& operator<<(std::ostream& stream, const Verdict& verdict) {
    return stream << verdict.text();
}

}  // namespace hilt::v1
