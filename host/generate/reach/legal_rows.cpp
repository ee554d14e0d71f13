#include "host/generate/reach/legal_rows.hpp"

#include <algorithm>
#include <bit>

#include "hil/core/opening.hpp"

namespace hilt {
namespace {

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

LegalRows::LegalRows(const Design& design)
    : design_(design),
      aig_(design.netlist.aig),
      rails_(aig_, design.netlist.input_width, design.netlist.predicates),
      of_predicates_(aig_, rails_.both(design.netlist.predicates)) {}

std::vector<std::size_t> LegalRows::legal_rows(std::span<const Test> tests) {
    std::vector<std::size_t> legal(tests.size());
    std::ranges::transform(tests, legal.begin(), [](const Test& test) { return test.rows.size(); });
    for (std::size_t first = 0; first < tests.size() && !design_.assumptions.empty(); first += lane_count) {
        const std::span group = group_at(tests, first);
        std::vector<std::uint64_t> openings;
        for (const Test& test : group) {
            OpeningCount count(design_.interface);
            for (auto row = test.rows.begin(); row != test.rows.end() && !count.is_over(); ++row)
                count.take(row->inputs.words(), row->repeat);
            openings.push_back(count.steps());
        }
        const std::uint64_t longest = std::ranges::max(openings);
        play(of_predicates_, group, [&](std::size_t row, std::uint64_t step, Lanes active) {
            Lanes opening = 0;
            for (std::size_t lane = 0; step < longest && lane < group.size(); ++lane)
                opening |= step < openings[lane] ? lane_bit(lane) : 0;
            Lanes broken = 0;
            for (const Assumption& assumption : design_.assumptions) {
                const Lanes kept = of_predicates_[rails_.surely(design_.netlist.predicates[assumption.predicate])];
                broken |= ~(kept | (assumption.in_opening ? 0 : opening));
            }
            for (broken &= active; broken != 0; broken &= broken - 1) {
                std::size_t& rows = legal[first + first_lane(broken)];
                rows = std::min(rows, row);
            }
        });
    }
    return legal;
}

}  // namespace hilt
