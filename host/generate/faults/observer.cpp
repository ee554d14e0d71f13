#include "host/generate/faults/observer.hpp"

#include <algorithm>
#include <utility>

#include "hil/core/opening.hpp"
#include "host/engine/graph/rails.hpp"
#include "host/engine/graph/random.hpp"
#include "host/engine/graph/words.hpp"
#include "host/engine/simulate/sequence.hpp"

namespace hilt {
namespace {

constexpr std::size_t most_steps_kept = 2048;
constexpr std::size_t most_evaluations_kept = 200'000;

/// A probe on the rails of the netlist.
struct Watched {
    PointId point = 0;
    Lit executed;  ///< With all its values known.
    Lit outcome;
    Word conditions;
};

/// The probes and the assumptions. They are the netlist's, since a user's clocks may rest in the opening too, which
/// the graph of generated tests rules out.
struct Watch {
    explicit Watch(const Design& design) : aig(design.netlist.aig) {
        const Netlist& netlist = design.netlist;
        Word lits = netlist.probed();
        lits.insert(lits.end(), netlist.predicates.begin(), netlist.predicates.end());
        const Rails rails(aig, netlist.input_width, lits);
        const auto is_known = [&](Lit lit) { return aig.either(rails.surely(lit), rails.surely(!lit)); };
        for (const Probe& probe : netlist.probes) {
            Watched watched{probe.point, aig.both(rails.surely(probe.enable), is_known(probe.outcome)),
                            rails.surely(probe.outcome)};
            for (const Lit lit : probe.conditions) {
                watched.conditions.push_back(rails.surely(lit));
                watched.executed = aig.both(watched.executed, is_known(lit));
            }
            roots.insert(roots.end(), watched.conditions.begin(), watched.conditions.end());
            roots.insert(roots.end(), {watched.executed, watched.outcome});
            probes.push_back(std::move(watched));
        }
        for (const Assumption& assumption : design.assumptions) {
            const Lit holds = rails.surely(netlist.predicates[assumption.predicate]);
            legal_later = aig.both(legal_later, holds);
            if (assumption.in_opening) legal_in_opening = aig.both(legal_in_opening, holds);
        }
        roots.insert(roots.end(), {legal_in_opening, legal_later});
    }

    Aig aig;
    std::vector<Watched> probes;
    Lit legal_in_opening = always;
    Lit legal_later = always;
    Word roots;  ///< All of those.
};

}  // namespace

Observations::Observations(const Design& design, const FaultyDesign& faulty, FaultSimulator& simulator, Wanted wanted)
    : design_(design), faulty_(faulty), simulator_(simulator), wanted_(wanted) {}

std::vector<Half> Observations::halves_in(const Evaluation& evaluation) const {
    const auto& [point, conditions, outcome] = evaluation;
    return hilt::halves_in(point, design_.table.points[point].tree, conditions, outcome);
}

bool Observations::is_wanted(const Evaluation& evaluation) const {
    if (!faulty_.table().decisions[evaluation.point].key) return false;
    if (wanted_ == Wanted::everything && !observed_branches_.contains({evaluation.point, evaluation.outcome}))
        return true;
    return std::ranges::any_of(halves_in(evaluation), [&](const Half& half) {
        if (witness(half) != nullptr || pair_of(half.condition)) return false;
        return wanted_ == Wanted::pairs || witness(half.partner()) == nullptr;
    });
}

std::map<Evaluation, Observations::Steps> Observations::gather(std::size_t index, const Test& test,
                                                               std::optional<std::uint64_t> likely_step) {
    const Watch watch(design_);
    Sequence sequence;
    for (const Row& row : test.rows) sequence.append(row.inputs, row.repeat);
    Simulator simulator(watch.aig, watch.roots);
    const std::uint64_t opening = opening_length(test, design_.interface);
    std::map<Evaluation, std::pair<std::uint64_t, Steps>> seen;
    std::set<Evaluation> in_likely_step;
    Random random(index);
    for (Player player(simulator, std::span(&sequence, 1)); player.next() != 0;) {
        if (!simulator.in_lane(0, player.step() < opening ? watch.legal_in_opening : watch.legal_later)) break;
        for (const Watched& probe : watch.probes) {
            if (!simulator.in_lane(0, probe.executed)) continue;
            Evaluation evaluation{probe.point, Bits(probe.conditions.size()), simulator.in_lane(0, probe.outcome)};
            for (std::size_t i = 0; i < probe.conditions.size(); ++i)
                evaluation.conditions.set(i, simulator.in_lane(0, probe.conditions[i]));
            if (seen.size() >= most_evaluations_kept && !seen.contains(evaluation)) {
                ran_out_ = true;
                continue;
            }
            if (likely_step == player.step()) in_likely_step.insert(evaluation);
            auto& [count, steps] = seen[evaluation];
            if (count++ == 0) {
                taken_.insert({evaluation.point, evaluation.outcome});
                for (const Half& half : halves_in(evaluation))
                    first_.try_emplace(half, index, player.step(), evaluation);
            }
            if (steps.size() < most_steps_kept) {
                steps.push_back(player.step());
            } else if (const std::uint64_t place = random.below(count); place < steps.size()) {
                steps[place] = player.step();
            }
        }
    }
    std::map<Evaluation, Steps> wanted;
    for (auto& [evaluation, entry] : seen) {
        if (!is_wanted(evaluation)) continue;
        Steps& steps = wanted[evaluation] = std::move(entry.second);
        for (std::size_t i = 1; i < steps.size(); ++i) std::swap(steps[i], steps[random.below(i + 1)]);
        // Those at the back go first. The earliest has the most time to show.
        std::swap(*std::ranges::min_element(steps), steps.back());
        ran_out_ = ran_out_ || entry.first > steps.size();
        if (in_likely_step.contains(evaluation)) steps.push_back(*likely_step);
    }
    return wanted;
}

Injection Observations::flip_of(const Occurrence& occurrence) const {
    const Evaluation& evaluation = occurrence.evaluation;
    return {{Fault::Kind::flipped, faulty_.table().decisions[evaluation.point].key.value(), 0, evaluation.conditions},
            occurrence.step};
}

void Observations::try_flips(const Test& test, const std::vector<Occurrence>& occurrences) {
    std::vector<Injection> flips;
    flips.reserve(occurrences.size());
    for (const Occurrence& occurrence : occurrences) flips.push_back(flip_of(occurrence));
    const std::vector<std::optional<Effect>> effects = simulator_.effects(test, flips);
    for (std::size_t i = 0; i < effects.size(); ++i) {
        const Evaluation& evaluation = occurrences[i].evaluation;
        if (!effects[i] || !is_wanted(evaluation)) continue;
        observed_.emplace(occurrences[i], *effects[i]);
        observed_branches_.insert({evaluation.point, evaluation.outcome});
        for (const Half& half : halves_in(evaluation)) witnesses_.try_emplace(half, occurrences[i]);
    }
}

void Observations::add(std::size_t index, const Test& test, std::uint64_t budget, std::span<const Occurrence> likely,
                       std::optional<std::uint64_t> likely_step) {
    if (!opens_with_reset(test, design_.interface)) return;
    std::vector<Occurrence> batch;
    std::ranges::copy_if(likely, std::back_inserter(batch),
                         [&](const Occurrence& occurrence) { return occurrence.test == index; });
    try_flips(test, batch);
    std::map<Evaluation, Steps> left = gather(index, test, likely_step);
    const std::uint64_t start = simulator_.work();
    for (std::size_t each = 1; !left.empty() && simulator_.work() - start < budget; each *= 2) {
        batch.clear();
        for (auto& [evaluation, steps] : left) {
            for (std::size_t i = 0; i < each && !steps.empty(); ++i, steps.pop_back())
                batch.push_back({index, steps.back(), evaluation});
        }
        try_flips(test, batch);
        std::erase_if(left, [&](const auto& entry) { return entry.second.empty() || !is_wanted(entry.first); });
    }
    ran_out_ = ran_out_ || !left.empty();
}

const Occurrence* Observations::witness(const Half& half) const {
    const auto found = witnesses_.find(half);
    return found == witnesses_.end() ? nullptr : &found->second;
}

const Occurrence* Observations::first_occurrence(const Half& half) const {
    const auto found = first_.find(half);
    return found == first_.end() ? nullptr : &found->second;
}

std::optional<Half> Observations::pair_of(ConditionId condition) const {
    for (const bool outcome : {false, true}) {
        const Half half{condition, false, outcome};
        if (witness(half) != nullptr && witness(half.partner()) != nullptr) return half;
    }
    return std::nullopt;
}

void confirm(const Observations& observations, FaultyDesign& faulty, std::span<const Test> tests, std::size_t jobs) {
    std::map<std::size_t, std::vector<std::pair<Injection, Effect>>> claims;
    for (const auto& [occurrence, effect] : observations.observed())
        claims[occurrence.test].emplace_back(observations.flip_of(occurrence), effect);
    for (const auto& [test, of_test] : claims) faulty.confirm(tests[test], of_test, jobs);
}

}  // namespace hilt
