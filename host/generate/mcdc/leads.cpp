#include "host/generate/mcdc/leads.hpp"

#include <algorithm>
#include <utility>

#include "hil/core/opening.hpp"

namespace hilt {
namespace {

/// A step with no tick changes no register, unless it has an asynchronous reset.
Sequence without_rests(const Sequence& test, const Interface& interface) {
    const std::size_t rest = interface.rests().front();
    Sequence ticking;
    for (const Sequence::Hold& hold : test.holds()) {
        const auto acts = [&](const Reset& reset) {
            return reset.asynchronous && hold.inputs[reset.offset] == reset.active_high;
        };
        if (!hold.inputs[rest] || std::ranges::any_of(interface.resets, acts)) ticking.append(hold.inputs, hold.steps);
    }
    return ticking;
}

/// Whether it begins as a generated test does: with all resets held, and all clocks ticking.
bool opens_as_generated(const Sequence& test, const Interface& interface) {
    OpeningCount count(interface);
    for (auto hold = test.holds().begin(); hold != test.holds().end() && !count.is_over(); ++hold)
        count.take(hold->inputs.words(), hold->steps);
    return count.is_over() && count.holds_resets() && count.steps() == interface.opening_steps();
}

/// With state, no step is legal once one was not.
void keep_legal_steps(std::span<Sequence> leads, const Aig& aig, Lit legal) {
    Simulator simulator(aig, std::span(&legal, 1));
    for (; !leads.empty(); leads = leads.subspan(std::min(lane_count, leads.size()))) {
        const std::span batch = leads.first(std::min(lane_count, leads.size()));
        std::vector<Sequence> kept(batch.size());
        simulator.restart();
        Player player(simulator, batch);
        for (Lanes active = player.next(); active != 0; active = player.next()) {
            for (std::size_t lane = 0; lane < batch.size(); ++lane) {
                if ((active & simulator[legal] & lane_bit(lane)) != 0) kept[lane].append(player.inputs(lane));
            }
        }
        std::ranges::move(kept, batch.begin());
    }
}

}  // namespace

std::vector<Sequence> leads_for(Problem& problem, std::span<const Sequence> tests) {
    std::vector<Sequence> leads;
    if (tests.empty()) return leads;
    const TestGraph& graph = problem.graph();
    const Interface& interface = problem.design().interface;
    const bool always_ticks = graph.shape().rests.empty() && !interface.rests().empty();
    const Sequence opening = graph.quiet_start(0);
    for (const Sequence& test : tests) {
        Sequence lead = always_ticks ? without_rests(test, interface) : test;
        if (!opens_as_generated(lead, interface)) lead.append(std::exchange(lead, opening));
        leads.push_back(std::move(lead));
    }
    if (!graph.rules().empty()) keep_legal_steps(leads, problem.aig(), graph.legal().surely);
    std::erase_if(leads, [](const Sequence& lead) { return lead.steps() == 0; });
    return leads;
}

}  // namespace hilt
