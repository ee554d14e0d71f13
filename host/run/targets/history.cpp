#include "host/run/targets/history.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "host/engine/graph/copier.hpp"

namespace hilt {
namespace {

constexpr std::size_t from_power_up = 0;
constexpr std::size_t from_anywhere = 1;

bool only_from_power_up(Lanes known) {
    return (known & (lane_bit(from_power_up) | lane_bit(from_anywhere))) == lane_bit(from_power_up);
}

Trace with_ones_to_the_end(Trace trace, const Test& test) {
    const Bits ones = Bits::ones(trace.width());
    for (const std::uint64_t steps = test.steps(); trace.steps() < steps;) trace.push_back(ones);
    return trace;
}

Netlist from_any_state(const Netlist& from) {
    Netlist netlist = from;
    Aig& aig = netlist.aig = Aig();
    Copier copy(from.aig, aig);
    copy.copy_inputs(from.aig.inputs().size());
    std::vector<Lit> latches;
    while (latches.size() < from.aig.latches().size()) latches.push_back(aig.add_latch(false));
    const Lit is_first = aig.add_latch(true);
    aig.set_next(is_first, never);
    for (std::size_t i = 0; i < latches.size(); ++i) {
        const Aig::Latch& latch = from.aig.latches()[i];
        const bool is_fixed = latch.next == latch.value || latch.next == Lit::constant(latch.initial);
        copy.bind(latch.value,
                  is_fixed ? Lit::constant(latch.initial) : aig.choose(is_first, aig.add_input(), latches[i]));
    }
    for (std::size_t i = 0; i < latches.size(); ++i) aig.set_next(latches[i], copy(from.aig.latches()[i].next));
    netlist.outputs = copy(from.outputs);
    netlist.predicates = copy(from.predicates);
    for (Probe& probe : netlist.probes)
        probe = {probe.point, copy(probe.enable), copy(probe.outcome), copy(probe.conditions)};
    return netlist;
}

}  // namespace

History::History(const Design& design, bool probes)
    : design_(design),
      probes_(probes),
      aig_(design.netlist.aig),
      rails_(aig_, design.netlist.input_width, design.netlist.observed(), true),
      simulator_(aig_, rails_.both(probes ? design.netlist.observed() : design.netlist.outputs)) {}

std::function<Predictor*(std::size_t)> History::after_others(const std::vector<Dependence>& tests) {
    if (!blind_) {
        anywhere_.emplace(design_).netlist = from_any_state(design_.netlist);
        blind_.emplace(*anywhere_);
    }
    return [this, &tests](std::size_t test) { return tests[test].needs_power_up ? nullptr : &*blind_; };
}

bool History::evaluations_depend(bool only_new_ones) {
    const auto depends = [&](Lit lit) { return only_from_power_up(known(lit)); };
    bool any = false;
    for (const Probe& probe : design_.netlist.probes) {
        if (simulator_.in_lane(from_anywhere, rails_.surely(!probe.enable))) continue;
        if (!depends(probe.enable) && !depends(probe.outcome) && std::ranges::none_of(probe.conditions, depends))
            continue;
        if (!only_new_ones) return true;
        std::vector<bool> values;
        for (const Lit rail : rails_.both(probe.lits())) values.push_back(simulator_.in_lane(from_power_up, rail));
        any = (values.front() && shown_.emplace(probe.point, values).second) || any;
    }
    return any;
}

bool History::has_forgotten() const {
    const bool has_unknowns = aig_.inputs().size() > design_.netlist.input_width;
    return !has_unknowns && simulator_.state(from_anywhere) == simulator_.state(from_power_up);
}

History::Dependence History::of(const Test& test) {
    const std::vector<Lit>& outputs = design_.netlist.outputs;
    Bits anywhere(aig_.latches().size());
    anywhere.assign(0, initial_state(design_.netlist.aig));
    simulator_.restart();
    simulator_.set_state(from_anywhere, anywhere);

    const bool measured =
        probes_ && (opens_with_reset(test, design_.interface) || !design_.interface.has_stated_resets());
    const std::uint64_t opening = opens_with_reset(test, design_.interface) ? design_.interface.opening_steps() : 0;
    Trace independent(outputs.size());
    for (const Row& row : test.rows) {
        for (const std::size_t lane : {from_power_up, from_anywhere}) simulator_.set_inputs(lane, row.inputs);
        for (std::uint64_t i = 0; i < row.repeat; ++i) {
            simulator_.evaluate();
            Bits known_anyway(outputs.size());
            bool needs_power_up = measured && evaluations_depend(independent.steps() < opening);
            const bool must_be_known = row.origin != Origin::recorded && independent.steps() >= opening;
            for (std::size_t bit = 0; bit < outputs.size(); ++bit) {
                const Lanes lanes = known(outputs[bit]);
                known_anyway.set(bit, (lanes & lane_bit(from_anywhere)) != 0);
                // What only SAT can show to be known, it shows from power-up.
                const bool needs_solver = must_be_known && (lanes & lane_bit(from_power_up)) == 0;
                if (row.expected.care[bit] && (needs_solver || only_from_power_up(lanes))) needs_power_up = true;
            }
            if (needs_power_up) return {true, with_ones_to_the_end(Trace(outputs.size()), test)};
            independent.push_back(known_anyway);
            simulator_.advance();
            // Looking is slow, so it is done ever more rarely.
            if (std::has_single_bit(independent.steps()) && has_forgotten())
                return {false, with_ones_to_the_end(std::move(independent), test)};
        }
    }
    return {false, std::move(independent)};
}

}  // namespace hilt
