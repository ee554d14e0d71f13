#include <algorithm>
#include <ostream>
#include <sstream>
#include <utility>

#include <fmt/format.h>
#include <hilt/v1/verdict.hpp>

#include "host/app/library/target_state.hpp"
#include "host/model/text/terminal.hpp"
#include "host/model/vectors/traces.hpp"
#include "host/run/judge/listing.hpp"
#include "host/run/oracle/model.hpp"
#include "host/run/prediction/between_edges.hpp"

namespace hilt::v1 {

struct Step::State {
    const Interface& interface;
    const Masked& inputs;
    Masked& expected;
    const StepClocks* clocks;  ///< Null for a model that takes whole cycles.
};

struct Model::State {
    using Make = std::function<std::unique_ptr<Oracle>(const Design&)>;

    State(const Design& made_for, Make maker) : make(std::move(maker)) {
        oracles.emplace_back(made_for, make(made_for));
    }

    /// Designs with the same ports may differ in what their clocks can do.
    Oracle& oracle_for(const Design& design) {
        require_same_ports(oracles.front().first, design, "the model");
        for (const auto& [known, oracle] : oracles) {
            const Interface& theirs = interface_of(known);
            const Interface& wanted = interface_of(design);
            if (&theirs == &wanted || (theirs.rests().empty() && wanted.rests().empty())) return *oracle;
        }
        return *oracles.emplace_back(design, make(design)).second;
    }

    Make make;
    std::vector<std::pair<Design, std::unique_ptr<Oracle>>> oracles;
};

namespace {

std::unique_ptr<Oracle> callable_model(const std::function<void(Step&)>& prototype, bool is_clocked,
                                       const Design& design) {
    const Interface& interface = interface_of(design);
    if (!is_clocked && interface.clocks.size() > 1) {
        throw misuse(fmt::format("the model takes one step for each cycle of one clock, but '{}' has {} clocks",
                                 interface.top, interface.clocks.size()),
                     "make it with Model::clocked, and update the state of each clock if step.clock(NAME).rises");
    }
    const auto cycles = is_clocked ? std::nullopt : std::optional(between_edges(Access::state(design).design));
    return stepwise_oracle(interface, cycles, [&interface, prototype, is_clocked](const std::string& test) {
        return [&interface, model = prototype, test, is_clocked](const ModelStep& step) mutable {
            const Masked given = Masked::exactly(step.inputs);
            Masked expected = Masked::unchecked(interface.output_width());
            try {
                Access::lend<Step>(model, interface, given, expected, is_clocked ? &step.clocks : nullptr);
            } catch (const std::exception& error) {
                throw tool_error("model-threw"_name,
                                 fmt::format("the model threw in test '{}', step {}", test, step.number), "",
                                 error.what());
            }
            return expected;
        };
    });
}

std::unique_ptr<Oracle> compiled_model(const fs::path& file, const Design& design) {
    const Deadline::Seconds timeout(Access::state(design).project.model_timeout);
    return guarded(
        [&] { return load_model({file, timeout, between_edges(Access::state(design).design)}, interface_of(design)); });
}

const Design& design_of(const Response& response) {
    return Access::state(Access::state(response).target).design;
}

Mismatch public_mismatch(hilt::Mismatch mismatch, const Response& response) {
    const Interface& interface = interface_of(design_of(response));
    mismatch.step = Access::state(response).spelled.script_step(Access::state(response.test()).script, mismatch.step);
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

Verdict verdict_from(const Report& report, std::span<const Response> responses) {
    const Design& design = design_of(responses.front());
    Verdict verdict{.compared_bits = report.checked_bits};
    for (const hilt::Port& port : interface_of(design).outputs) {
        const Bits& checked = report.checked_outputs;
        if (checked.width() == 0 || !checked.slice(port.offset, port.width).all())
            verdict.unchecked_outputs.push_back(port.name);
    }
    for (std::size_t index = 0; const Failure& failure : report.failures) {
        while (!report.results.at(index).has_failed) ++index;
        const Response& response = responses[index++];
        verdict.mismatch_count += failure.mismatch_count;
        for (const hilt::Mismatch& mismatch : failure.mismatches) {
            verdict.mismatches.push_back(public_mismatch(mismatch, response));
        }
        if (!verdict.shrunk && failure.shrunk) verdict.shrunk = public_test(design, *failure.shrunk);
    }
    for (const Diagnostic& warning : report.warnings) {
        const std::string text = reworded(to_text(warning, "warning"), "the vector file", "the test");
        verdict.warnings.push_back(
            reworded(text, "let step() take", "use Model::clocked, or in a file let step() take"));
        const std::string who_and_port = warning.message.substr(0, warning.message.find(" in test "));
        warn_once(design, who_and_port, verdict.warnings.back());
    }
    return verdict;
}

/// Fills in what the target said of a block.
void recall_responses(PlayedBlock& played, std::span<const Response> responses) {
    const auto has_board = [](const Response& response) { return Access::state(response).simulated.has_value(); };
    played.predicted.unknown_outputs.clear();
    played.simulated = {.steps = played.block.steps};
    played.on_device.reset();
    const std::size_t first = played.block.pieces.front().test;
    if (has_board(responses[first])) played.on_device = played.simulated;
    const Bits all = Bits::ones(played.block.rows->output_width);
    for (const Block::Piece& piece : played.block.pieces) {
        const auto& state = Access::state(responses[piece.test]);
        const MaskedTrace& simulated = state.simulated ? *state.simulated : state.outputs;
        for (std::uint64_t step = piece.first_step; step < piece.first_step + piece.steps; ++step) {
            for (std::size_t word = 0; word < all.words().size(); ++word) {
                played.simulated.outputs.push_back(simulated.value.words(step)[word]);
                played.predicted.unknown_outputs.push_back(all.words()[word] & ~simulated.care.words(step)[word]);
                if (!played.on_device) continue;
                played.on_device->outputs.push_back(state.outputs.value.words(step)[word]);
                played.on_device->inherited_outputs.push_back(~state.outputs.care.words(step)[word]);
            }
        }
    }
}

/// `responses` is not empty. `model` may be null.
Verdict examine(std::span<const Response> responses, Oracle* model, bool with_own) {
    auto& target = Access::state(Access::state(responses.front()).target);
    const Interface& interface = interface_of(target.design);
    Report report{.oracle = OracleKind::vectors, .interface = interface};
    Listing listing(target.bench.pipeline(), model, report, true);
    PlayedBlock played;
    for (std::size_t next = 0; next < responses.size();) {
        constexpr std::size_t block_steps = 1U << 14U;
        const auto rows = std::make_shared<Rows>(Rows{interface.input_width(), interface.output_width()});
        const auto* const own_target = &Access::state(Access::state(responses[next]).target);
        for (; next < responses.size() && rows->count < block_steps; ++next) {
            const auto& state = Access::state(responses[next]);
            if (&Access::state(state.target) != own_target) break;
            if (&interface_of(design_of(responses[next])) != &interface)
                throw misuse("these responses come from different designs", "judge each design's by themselves");
            rows->begin_part(next, state.test.name());
            for (const Row& row : state.spelled.test.rows) rows->add(row);
        }
        if (!with_own) {
            rows->expected = rows->care = {};
            rows->labels = {{.origin = Origin::model}};
        }
        for (Cutter cutter(rows, block_steps); cutter.next(played.block);) {
            played.find_openings(interface);
            recall_responses(played, responses);
            if (model != nullptr) model->answer(played.block, played.modelled);
            listing.take(played);
        }
    }
    listing.finish();
    return verdict_from(report, responses);
}

}  // namespace

Oracle* model_of(const Design& design) {
    auto& state = Access::state(design);
    if (!state.model && !state.project.model.empty()) state.model = compiled_model(state.project.model, design);
    if (!state.model && state.project.emitted) state.model = state.project.emitted->interpreter(interface_of(design));
    return state.model.get();
}

Value Step::operator[](std::string_view port) const {
    return value_of(input_named(state_->interface, port), state_->inputs);
}

ClockStep Step::clock(std::string_view name) const {
    if (state_->clocks == nullptr)
        throw misuse("this model takes whole cycles, and so sees no clock", "make it with Model::clocked");
    const std::size_t index = clock_named(state_->interface, name);
    const bool ticks = (state_->clocks->ticks & clock_bit(index)) != 0;
    const bool level = (state_->clocks->levels & clock_bit(index)) != 0;
    const bool pulses = !state_->interface.clocks[index].is_toggled;
    return {ticks, ticks && (pulses || !level), ticks && (pulses || level), level};
}

void Step::expect(std::string_view port, const Literal& value) {
    add_expected(state_->expected, output_named(state_->interface, port), value);
}

Model::Model(const Design& design, const std::filesystem::path& file)
    : state_(std::make_shared<State>(design, std::bind_front(compiled_model, file))) {}

Model::Model(const Design& design, std::function<void(Step&)> step)
    : state_(std::make_shared<State>(design, std::bind_front(callable_model, std::move(step), false))) {}

Model Model::clocked(const Design& design, std::function<void(Step&)> step) {
    return Access::make<Model>(design, std::bind_front(callable_model, std::move(step), true));
}

Verdict judge(std::span<const Response> responses) {
    if (responses.empty()) return {};
    return guarded([&] { return examine(responses, model_of(design_of(responses.front())), true); });
}

Verdict judge(std::span<const Response> responses, const Model& model) {
    if (responses.empty()) return {};
    return guarded(
        [&] { return examine(responses, &Access::state(model).oracle_for(design_of(responses.front())), false); });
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
    if (shrunk && Access::state(*shrunk).script.test.rows.size() <= most_rows)
        text << "\nthis test shows it:\n" << *shrunk;
    std::string result = text.str();
    if (result.ends_with('\n')) result.pop_back();
    return result;
}

std::ostream& operator<<(std::ostream& stream, const Verdict& verdict) {
    return stream << verdict.text();
}

}  // namespace hilt::v1
