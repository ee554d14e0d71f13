#include "host/run/judge/failures.hpp"

#include <algorithm>

#include "host/run/judge/kept_rows.hpp"
#include "host/run/oracle/shrink.hpp"
#include "host/run/oracle/vcd.hpp"
#include "host/run/sources/test_list.hpp"

namespace hilt {
namespace {

/// The test up to its first mismatch, where it expects what that one's source does.
Test cut_at_failure(const Test& test, const std::vector<Mismatch>& mismatches, const Interface& interface) {
    const Mismatch& first = mismatches.front();
    Test cut = first_steps(test, first.step + 1);
    Row last = cut.rows.back();
    if (--cut.rows.back().repeat == 0) cut.rows.pop_back();
    last.repeat = 1;
    for (const Mismatch& each : mismatches) {
        if (each.step != first.step || each.source != first.source) continue;
        const Port& port = port_of(each, interface);
        const Masked kept = last.expected.slice(port.offset, port.width);
        last.expected.value.assign(port.offset, each.expected.value | (kept.value & ~each.expected.care));
        last.expected.care.assign(port.offset, each.expected.care | kept.care);
    }
    cut.append(std::move(last));
    if (first.source == "model" && cut.rows.back().origin == Origin::person) cut.rows.back().origin = Origin::model;
    // These hold the design against itself, so they can pass nothing.
    return first.source == "simulation" || first.source == "recording" ? with_origin(std::move(cut), Origin::recorded)
                                                                       : cut;
}

std::string waveform_of(const Test& test, const Judged& judged, Pipeline& pipeline) {
    const Interface& interface = pipeline.design().interface;
    const std::size_t width = interface.output_width();
    Trace actual = play_test(pipeline.simulator(), interface, test);
    Trace unknown = judged.sources.empty() ? Trace() : pipeline.predictor(false).outputs(test).care;
    for (std::uint64_t step = 0; step < unknown.steps(); ++step) unknown.set(step, ~unknown.at(step));
    for (const PlayedBlock& played : judged.pieces) {
        const Block::Piece& piece = played.block.pieces.front();
        for (std::uint64_t at = 0, step = piece.first_step; at < piece.steps && step < actual.steps(); ++at, ++step) {
            actual.set(step, bits_at(played.response().outputs, width, at));
            if (unknown.steps() != 0 && !played.solved.empty())
                unknown.set(step, unknown.at(step) & ~bits_at(played.solved, width, at));
        }
    }
    return to_vcd(interface, test, actual, expected_of(test, width), unknown);
}

/// Holds candidates against the model, on one port.
class Trials {
public:
    Trials(Pipeline& pipeline, Oracle& model, const Port& port)
        : pipeline_(pipeline), model_(model), judge_(pipeline.design(), &model, OracleKind::model) {
        judge_.outputs = Bits(judge_.outputs.width());
        judge_.outputs.assign(port.offset, Bits::ones(port.width));
        judge_.work /= 100;
        judge_.on_test = [this](Judged& judged) {
            latest = std::move(judged);
            return true;
        };
    }

    std::optional<std::uint64_t> first_failing_step(const Test& candidate) {
        TestList source({&candidate, 1});
        pipeline_.run(source, {.model = &model_, .judge = std::bind_front(&Judge::take, &judge_)});
        const auto is_certain = [](const auto& entry) { return entry.second.is_certain; };
        if (!latest.has_failed() || !std::ranges::all_of(latest.sources, is_certain)) return std::nullopt;
        return latest.verdict.mismatches.front().step;
    }

    /// The latest candidate, which has failed, with the model's values.
    [[nodiscard]] Test with_values(const std::string& name) const {
        const Interface& interface = pipeline_.design().interface;
        Rows rows{interface.input_width(), interface.output_width()};
        rows.begin_part(0, name);
        Expected expected;
        for (const PlayedBlock& piece : latest.pieces) add_kept_rows(rows, piece, 0, OracleKind::model, expected);
        return rows.test(0);
    }

    Judged latest;

private:
    Pipeline& pipeline_;
    Oracle& model_;
    Judge judge_;
};

Test without_expectations(const Test& test, std::size_t output_width) {
    Test bare{test.name};
    for (const Row& row : test.rows)
        bare.append({row.inputs, Masked::unchecked(output_width), row.repeat, "", Origin::model, row.unknown});
    return bare;
}

}  // namespace

void shrink_failure(Failure& failure, const Test& test, const Judged& judged, Pipeline& pipeline, Oracle* model) {
    const Design& design = pipeline.design();
    const Mismatch& first = failure.mismatches.front();
    Test cut = cut_at_failure(test, failure.mismatches, design.interface);
    // A file's expected values hold for its inputs alone, so such a test just loses its end. So does one that only a
    // device gets wrong, since no candidate fails in simulation.
    if (first.source == "model") {
        Trials trials(pipeline, *model, port_of(first, design.interface));
        // Each step of a candidate is simulated on the netlist too, which is slow for a large design.
        const ShrinkBudget budget{.steps = 3'000'000'000U / (design.netlist.aig.size() + 200)};
        const Test shrunk = shrink(without_expectations(cut, design.interface.output_width()), design.interface,
                                   std::bind_front(&Trials::first_failing_step, &trials), budget);
        if (trials.first_failing_step(shrunk)) {
            failure.shrunk = trials.with_values(shrunk.name);
            failure.waveform = waveform_of(*failure.shrunk, trials.latest, pipeline);
            return;
        }
    }
    failure.waveform = waveform_of(cut, judged, pipeline);
    failure.shrunk = std::move(cut);
}

}  // namespace hilt
