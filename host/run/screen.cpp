#include "host/run/screen.hpp"

#include <algorithm>
#include <bit>

namespace hilt {
namespace {

constexpr std::size_t most_remembered = 4096;

std::size_t first_lane(Lanes lanes) {
    return static_cast<std::size_t>(std::countr_zero(lanes));
}

/// Plays up to 64 tests, and calls `visit(row, step, active lanes)` with each step settled.
template <typename Visit>
void play(Simulator& simulator, std::span<const Test> tests, const Visit& visit) {
    simulator.restart();
    std::uint64_t step = 0;
    for (std::size_t row = 0;; ++row) {
        Lanes active = 0;
        for (std::size_t lane = 0; lane < tests.size(); ++lane) {
            if (row >= tests[lane].rows.size()) continue;
            simulator.set_inputs(lane, tests[lane].rows[row].inputs);
            active |= lane_bit(lane);
        }
        if (active == 0) return;
        for (std::uint64_t left = tests[first_lane(active)].rows[row].repeat; left > 0; --left) {
            simulator.evaluate();
            visit(row, step++, active);
            simulator.advance();
        }
    }
}

std::span<const Test> group_at(std::span<const Test> tests, std::size_t first) {
    return tests.subspan(first, std::min(lane_count, tests.size() - first));
}

}  // namespace

Screen::Screen(const Design& design, Criterion criterion)
    : design_(design),
      aig_(design.netlist.aig),
      rails_(aig_, design.netlist.input_width, design.netlist.everything()),
      simulator_(aig_, rails_.both(design.netlist.observed())),
      of_predicates_(aig_, rails_.both(design.netlist.predicates)),
      counter_(design.copies.points, criterion == Criterion::observable ? Criterion::masking : criterion),
      counted_(design.copies.points.size()) {}

std::vector<std::size_t> Screen::legal_rows(std::span<const Test> tests) {
    std::vector<std::size_t> legal(tests.size());
    std::ranges::transform(tests, legal.begin(), [](const Test& test) { return test.rows.size(); });
    for (std::size_t first = 0; first < tests.size() && !design_.assumptions.empty(); first += lane_count) {
        play(of_predicates_, group_at(tests, first), [&](std::size_t row, std::uint64_t step, Lanes active) {
            Lanes broken = 0;
            for (const Assumption& assumption : design_.assumptions) {
                if (!design_.binds(assumption, step)) continue;
                broken |= ~of_predicates_[rails_.surely(design_.netlist.predicates[assumption.predicate])];
            }
            for (broken &= active; broken != 0; broken &= broken - 1) {
                std::size_t& rows = legal[first + first_lane(broken)];
                rows = std::min(rows, row);
            }
        });
    }
    return legal;
}

MaskedTrace Screen::predict(std::span<const Test> tests, std::span<const std::uint64_t> numbers) {
    std::vector<std::uint64_t> firsts{0};
    for (const Test& test : tests) firsts.push_back(firsts.back() + test.steps());
    const std::size_t width = design_.interface.output_width();
    MaskedTrace trace{Trace(width, firsts.back()), Trace(width, firsts.back())};
    for (std::size_t first = 0; first < tests.size(); first += lane_count) {
        play(simulator_, group_at(tests, first), [&](std::size_t, std::uint64_t step, Lanes active) {
            store_outputs(trace, std::span(firsts).subspan(first), step, active);
            if (step < design_.interface.opening_steps()) return;
            for (const Probe& probe : design_.netlist.probes) {
                if (!counter_.is_complete(probe.point)) count(probe, numbers.subspan(first), step, active);
            }
        });
    }
    return trace;
}

// Outputs are mostly known, so the care bits start set, and the work follows the bits that are 1 or unknown.
void Screen::store_outputs(MaskedTrace& trace, std::span<const std::uint64_t> firsts, std::uint64_t step,
                           Lanes active) const {
    const std::vector<Lit>& outputs = design_.netlist.outputs;
    for (std::size_t word = 0; word < words_for(outputs.size()); ++word) {
        const std::size_t bits = std::min<std::size_t>(64, outputs.size() - (word * 64));
        std::array<std::uint64_t, lane_count> ones{};
        std::array<std::uint64_t, lane_count> unknown{};
        for (std::size_t bit = 0; bit < bits; ++bit) {
            const Lit output = outputs[(word * 64) + bit];
            const std::uint64_t mask = std::uint64_t{1} << bit;
            for (Lanes lanes = surely(output); lanes != 0; lanes &= lanes - 1) ones[first_lane(lanes)] |= mask;
            for (Lanes lanes = ~(surely(output) | surely(!output)); lanes != 0; lanes &= lanes - 1)
                unknown[first_lane(lanes)] |= mask;
        }
        for (Lanes lanes = active; lanes != 0; lanes &= lanes - 1) {
            const std::size_t lane = first_lane(lanes);
            trace.value.words(firsts[lane] + step)[word] = ones[lane];
            trace.care.words(firsts[lane] + step)[word] = (~std::uint64_t{0} >> (64 - bits)) & ~unknown[lane];
        }
    }
}

void Screen::count(const Probe& probe, std::span<const std::uint64_t> numbers, std::uint64_t step, Lanes active) {
    const Lanes executed = active & surely(probe.enable) & (surely(probe.outcome) | surely(!probe.outcome));
    Lanes known = executed;
    for (const Lit condition : probe.conditions) known &= surely(condition) | surely(!condition);
    const auto add = [&](std::size_t lane, Bits conditions, bool conditions_known) {
        const bool outcome = (surely(probe.outcome) & lane_bit(lane)) != 0;
        counter_.add(probe.point, {numbers[lane], step, 0, std::move(conditions), outcome}, conditions_known);
    };
    for (const bool outcome : {false, true}) {
        const Lanes lanes = executed & ~known & surely(probe.outcome.is(outcome));
        if (lanes != 0) add(first_lane(lanes), Bits(probe.conditions.size()), false);
    }
    std::set<Bits>& counted = counted_[probe.point];
    while (known != 0) {
        const std::size_t lane = first_lane(known);
        Bits conditions(probe.conditions.size());
        Lanes same = known;
        for (std::size_t i = 0; i < conditions.width(); ++i) {
            conditions.set(i, (surely(probe.conditions[i]) & lane_bit(lane)) != 0);
            same &= surely(probe.conditions[i].is(conditions[i]));
        }
        known &= ~same;
        if (counted.size() == most_remembered) counted.clear();
        if (counted.insert(conditions).second) add(lane, std::move(conditions), true);
    }
}

}  // namespace hilt
