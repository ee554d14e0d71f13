#include "host/run/prediction/predictor.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "host/model/design/disagreement.hpp"
#include "host/model/vectors/traces.hpp"

namespace hilt {
namespace {

/// Left to right, as the conditions are written.
std::string digits(const Masked& conditions) {
    std::string text;
    for (std::size_t i = 0; i < conditions.value.width(); ++i) {
        text += conditions.care[i] ? (conditions.value[i] ? '1' : '0') : 'x';
    }
    return text.empty() ? "" : " with conditions " + text;
}

std::vector<Lit> measurable(const Netlist& netlist) {
    std::vector<Lit> lits = netlist.probed();
    lits.insert(lits.end(), netlist.predicates.begin(), netlist.predicates.end());
    return lits;
}

}  // namespace

Predictor::Predictor(const Design& design)
    : design_(design),
      aig_(design.netlist.aig),
      rails_(aig_, design.netlist.input_width, design.netlist.everything()),
      of_outputs_(aig_, rails_.both(design.netlist.outputs)),
      of_probes_(aig_, rails_.both(measurable(design.netlist))),
      tree_checked_(design.table.points.size()) {}

void Predictor::mask_inputs() {
    const Netlist& netlist = design_.netlist;
    aig_ = {};
    Rails masked(netlist.aig, aig_, netlist.input_width, netlist.everything());
    const auto replace = [&](Simulator& simulator, const std::vector<Lit>& lits) {
        const Bits state = carried_state(netlist.aig, aig_, std::bind_front(&Rails::surely, &masked), [&](Lit lit) {
            return simulator.simulates(rails_.surely(lit)) && simulator.in_lane(0, rails_.surely(lit));
        });
        simulator = Simulator(aig_, masked.both(lits));
        simulator.set_state(0, state);
    };
    replace(of_outputs_, netlist.outputs);
    replace(of_probes_, measurable(netlist));
    rails_ = std::move(masked);
    is_masked_ = true;
}

void Predictor::apply(Simulator& simulator, const Bits& inputs, const Bits& unknown) {
    if (!is_masked_ && unknown.width() != 0) mask_inputs();
    is_masked_ ? simulator.set_inputs(0, masked_inputs(inputs, unknown)) : simulator.set_inputs(0, inputs);
}

std::optional<bool> Predictor::value(const Simulator& simulator, Lit lit) const {
    if (simulator.in_lane(0, rails_.surely(lit))) return true;
    if (simulator.in_lane(0, rails_.surely(!lit))) return false;
    return std::nullopt;
}

Masked Predictor::values(const Simulator& simulator, const std::vector<Lit>& lits) const {
    Masked result = Masked::unchecked(lits.size());
    for (std::size_t i = 0; i < lits.size(); ++i) {
        const std::optional<bool> bit = value(simulator, lits[i]);
        result.care.set(i, bit.has_value());
        result.value.set(i, bit == true);
    }
    return result;
}

Forecaster& Predictor::forecaster(bool probes) {
    std::optional<Forecaster>& made = forecasters_[probes ? 1 : 0];
    return made ? *made : made.emplace(design_, probes);
}

MaskedTrace Predictor::outputs(const Test& test) {
    const std::size_t width = design_.interface.output_width();
    if (const std::uint64_t steps = test.steps(); steps > 8 * LaneSimulator::segment_steps) {
        MaskedTrace whole{Trace(width, steps), Trace(width, steps)};
        Forecaster& forecast = forecaster(false);
        Cutter cutter(std::span(&test, 1), design_.interface.input_width(), width, forecast.block_steps());
        for (Block block; cutter.next(block);) {
            forecast.run(block);
            forecast.copy_outputs(block.pieces.front(), whole);
        }
        return whole;
    }
    MaskedTrace trace{Trace(width), Trace(width)};
    of_outputs_.restart();
    for (const Row& row : test.rows) {
        apply(of_outputs_, row.inputs, row.unknown);
        for (std::uint64_t i = 0; i < row.repeat; ++i) {
            of_outputs_.evaluate();
            const Masked sampled = values(of_outputs_, design_.netlist.outputs);
            trace.value.push_back(sampled.value);
            trace.care.push_back(sampled.care);
            of_outputs_.advance();
        }
    }
    return trace;
}

Masked Predictor::outputs(std::uint64_t step, const Bits& inputs, const Bits& unknown) {
    if (step == 0) of_outputs_.restart();
    apply(of_outputs_, inputs, unknown);
    of_outputs_.evaluate();
    Masked sampled = values(of_outputs_, design_.netlist.outputs);
    of_outputs_.advance();
    return sampled;
}

void Predictor::check_probe(PointId point, const Reading& reading, std::span<const Evaluation> measured,
                            const std::string& test, std::uint64_t step) {
    const auto& [enabled, outcome, conditions] = reading;
    if (enabled == false) return;
    Known known = Known::nothing;
    if (enabled && outcome) known = conditions.care.all() ? Known::everything : Known::outcome;

    bool found = false;
    for (const Evaluation& evaluation : std::ranges::equal_range(measured, point, {}, &Evaluation::point)) {
        if (!conditions.matches(evaluation.conditions) || outcome == !evaluation.outcome) continue;
        const auto index = static_cast<std::size_t>(&evaluation - measured.data());
        found = true;
        possible_[index] = true;
        known_[index] = std::max(known_[index], known);
    }
    if (enabled && !found) {
        throw disagreement(design_.table.points[point],
                           fmt::format("in test {}, step {}, the netlist executes it{}, and the target did not", test,
                                       step, digits(conditions)));
    }
}

void Predictor::settle(std::uint64_t step, const Bits& inputs, const Bits& unknown) {
    if (step == 0) of_probes_.restart();
    apply(of_probes_, inputs, unknown);
    of_probes_.evaluate();
    predicates_ = values(of_probes_, design_.netlist.predicates);
}

void Predictor::skip_step(std::uint64_t step, const Bits& inputs, const Bits& unknown) {
    settle(step, inputs, unknown);
    of_probes_.advance();
}

template <typename Read>
std::span<const Predictor::Known> Predictor::check(const std::string& test, std::uint64_t step, const Read& read,
                                                   std::span<const Evaluation> measured) {
    for (; !measured.empty() && measured.back().point == design_.table.predicate_point();
         measured = measured.first(measured.size() - 1)) {
        const Bits wrong = (predicates_.value ^ measured.back().conditions) & predicates_.care;
        for (std::size_t i = 0; i < wrong.width(); ++i) {
            if (!wrong[i]) continue;
            throw disagreement(design_.predicates[i].place,
                               fmt::format("in test {}, step {}, `{}` is {} in the netlist and not on the target", test,
                                           step, design_.predicates[i].text, predicates_.value[i]));
        }
    }
    known_.assign(measured.size(), Known::nothing);
    possible_.assign(measured.size(), false);
    const std::vector<Probe>& probes = design_.netlist.probes;
    for (std::size_t i = 0; i < probes.size(); ++i) check_probe(probes[i].point, read(i), measured, test, step);

    for (std::size_t i = 0; i < measured.size(); ++i) {
        const Evaluation& evaluation = measured[i];
        const Point& point = design_.table.points[evaluation.point];
        const auto fail = [&](std::string_view what) {
            return disagreement(
                point, fmt::format("in test {}, step {}, the target executed it{} and outcome {:d}, {}", test, step,
                                   digits(Masked::exactly(evaluation.conditions)), evaluation.outcome, what));
        };
        if (known_[i] == Known::everything && tree_checked_[evaluation.point] != evaluation) {
            if (point.tree.outcome(evaluation.conditions) != evaluation.outcome)
                throw fail("which its tree does not give");
            tree_checked_[evaluation.point] = evaluation;
        }
        if (!possible_[i]) throw fail("and the netlist does not");
    }
    return known_;
}

std::span<const Predictor::Known> Predictor::check_step(const std::string& test, std::uint64_t step, const Bits& inputs,
                                                        std::span<const Evaluation> measured, const Bits& unknown) {
    settle(step, inputs, unknown);
    const auto read = [&](std::size_t index) -> Reading {
        const Probe& probe = design_.netlist.probes[index];
        const std::optional<bool> enabled = value(of_probes_, probe.enable);
        if (enabled == false) return {false};
        return {enabled, value(of_probes_, probe.outcome), values(of_probes_, probe.conditions)};
    };
    const std::span<const Known> known = check(test, step, read, measured);
    of_probes_.advance();
    return known;
}

std::span<const Predictor::Known> Predictor::check_step(const std::string& test, std::uint64_t step,
                                                        const Forecaster& forecast, std::size_t at,
                                                        std::span<const Evaluation> measured) {
    if (!design_.netlist.predicates.empty()) predicates_ = forecast.read(design_.netlist.probes.size(), at).conditions;
    return check(test, step, [&](std::size_t index) { return forecast.read(index, at); }, measured);
}

void check_response(const Design& design, const Test& test, const MaskedTrace& predicted, const Trace& actual) {
    const Verdict verdict = judge(test, design.interface, predicted, actual, "netlist");
    if (verdict.mismatches.empty()) return;
    const std::uint64_t step = verdict.mismatches.front().step;
    check_response(design, test.name, step, predicted.at(step), actual.at(step));
}

void check_response(const Design& design, const std::string& test, std::uint64_t step, const Masked& predicted,
                    const Bits& actual) {
    if (predicted.matches(actual)) return;
    for (const Port& port : design.interface.outputs) {
        const Masked wanted = predicted.slice(port.offset, port.width);
        const Bits seen = actual.slice(port.offset, port.width);
        if (wanted.matches(seen)) continue;
        throw disagreement(std::ranges::find(design.table.ports, port.name, &TopPort::name)->place,
                           fmt::format("in test {}, step {}, output '{}' is {} in the netlist and {} on the target",
                                       test, step, port.name, to_text(wanted), to_text(seen)));
    }
}

}  // namespace hilt
