#include "host/generate/certificates/prover.hpp"

#include <algorithm>
#include <array>

#include "host/generate/mcdc/problem.hpp"

namespace hilt::certificates {

Prover::Prover(const Design& design, const Report& report, System& system, const Deadline& deadline)
    : lemmas(system.aig, deadline),
      design_(design),
      criterion_(report.criterion),
      system_(system),
      deadline_(deadline),
      probes_(design.table.points.size()),
      measured_(probes_.size()) {
    for (const Probe& probe : design.hardware.probes) {
        Word whole{system.legal, system.copy(probe.enable)};
        for (const Lit lit : probe.lits()) whole.push_back(system.copy.is_defined(lit));
        Probe& copy = probes_[probe.point].emplace_back(probe.point, system.aig.all(whole), system.copy(probe.outcome));
        for (const Lit condition : probe.conditions) copy.conditions.push_back(system.copy(condition));
    }
    // A test that opens in another way may show what the premises rule out.
    for (const auto& [point, sighting, is_known] : report.evaluations) {
        if (!is_known || !opens_with_reset(report.tests.at(sighting.test), design.interface)) continue;
        if (!measured_[point].insert(sighting.conditions).second) continue;
        for (const Half& half :
             halves_in(point, design.table.points[point].tree, sighting.conditions, sighting.outcome))
            measured_halves_.insert(half);
    }
}

/// The four, each followed by its partner.
Word Prover::halves(ConditionId id) {
    Aig& aig = system_.aig;
    const Tree& tree = design_.table.points[id.point].tree;
    Word goals;
    for (const bool outcome : {false, true}) {
        for (const Half half : {Half{id, false, outcome}, Half{id, true, !outcome}}) {
            Lit goal = never;
            for (const Probe& probe : probes_[id.point])
                goal = aig.either(goal, aig.both(probe.enable, shows(aig, half, tree, probe.conditions)));
            goals.push_back(goal);
            if (measured_halves_.contains(half)) reached_.insert(goal);
        }
    }
    return goals;
}

Lit Prover::any_way(const Claim& claim) {
    Aig& aig = system_.aig;
    Lit goal = never;
    for (const Word& way : claim.ways) {
        Lit all = aig.both(system_.legal, claim.in_opening ? always : !system_.copy.in_opening);
        for (const Lit lit : way)
            all = aig.all(Word{all, system_.copy(lit), claim.in_opening ? system_.copy.is_defined(lit) : always});
        goal = aig.either(goal, all);
    }
    return goal;
}

Lit Prover::evaluated(PointId id, const Masked& pattern) {
    Aig& aig = system_.aig;
    Lit goal = never;
    for (const Probe& probe : probes_[id])
        goal = aig.either(goal, aig.both(probe.enable, matches(aig, probe.conditions, pattern)));
    if (std::ranges::any_of(measured_[id], [&](const Bits& values) { return pattern.matches(values); }))
        reached_.insert(goal);
    return goal;
}

Word Prover::roots(const Claim& claim) {
    if (!claim.condition) return {any_way(claim)};
    Word lits = halves(*claim.condition);
    for (const Probe& probe : probes_[claim.condition->point]) {
        lits.push_back(probe.enable);
        lits.insert(lits.end(), probe.conditions.begin(), probe.conditions.end());
    }
    return lits;
}

bool Prover::rules_out(Lit goal) {
    return !reached_.contains(goal) && lemmas.rules_out(goal);
}

bool Prover::prove(Lit goal) {
    if (reached_.contains(goal) || !too_hard_.insert(goal).second) return rules_out(goal);
    const Word group{goal};
    if (!lemmas.attempt(std::span(&group, 1), limits_).front().reached.empty()) reached_.insert(goal);
    return rules_out(goal);
}

bool Prover::prove_one_of(const Word& goals) {
    return std::ranges::any_of(goals, [&](Lit goal) { return rules_out(goal); }) ||
           std::ranges::any_of(goals, [&](Lit goal) { return prove(goal); });
}

// As in the search, one invariant for all is found far sooner than one for each.
void Prover::prove_together(const std::vector<Claim>& claims) {
    std::vector<Word> choices;
    for (const Claim& claim : claims) {
        if (claim.condition) {
            const Word goals = halves(*claim.condition);
            choices.insert(choices.end(), {{goals[0], goals[1]}, {goals[2], goals[3]}});
        } else {
            choices.push_back({any_way(claim)});
        }
    }
    for (bool goes_on = true; goes_on;) {
        Word group;
        for (const Word& goals : choices) {
            if (std::ranges::any_of(goals, [&](Lit goal) { return rules_out(goal); })) continue;
            const auto first = std::ranges::find_if(goals, [&](Lit goal) { return !reached_.contains(goal); });
            if (first != goals.end()) group.push_back(*first);
        }
        if (group.size() < 2) return;
        PdrLimits limits = limits_;
        limits.time *= 4;
        const Word reached = lemmas.attempt(std::span(&group, 1), limits).front().reached;
        reached_.insert(reached.begin(), reached.end());
        goes_on = !reached.empty();
    }
}

/// Widens an impossible pattern. One by one, the vectors of a wide decision would never end.
void Prover::exclude(PointId id, Masked pattern) {
    constexpr std::size_t few = 8;
    for (std::size_t i = 0; i < pattern.care.width(); ++i) {
        pattern.care.set(i, false);
        const Lit goal = evaluated(id, pattern);
        const bool is_impossible = excluded_[id].size() < few ? lemmas.rules_out(goal) : prove_one_of({goal});
        pattern.care.set(i, !is_impossible);
    }
    excluded_[id].push_back(std::move(pattern));
}

// Two copies of one step propose a pair, and one of its vectors is proved impossible, until no pair is left.
bool Prover::has_no_unique_cause(ConditionId id) {
    constexpr int conflicts = 200'000;
    const Point& point = design_.table.points[id.point];
    Aig pair;
    Sat sat(pair, deadline_);
    std::array<Word, 2> vectors;
    while (vectors[0].size() < point.conditions.size()) vectors[0].push_back(pair.add_input());
    vectors[1] = vectors[0];
    vectors[0][id.index] = never;
    vectors[1][id.index] = always;
    for (const Word& vector : vectors) {
        Copier copy(system_.aig, pair);
        Lit occurs = never;
        for (const Probe& probe : probes_[id.point])
            occurs = pair.either(occurs, pair.both(copy(probe.enable), equal(pair, vector, copy(probe.conditions))));
        sat.require(occurs);
        for (const Lit lit : vector) sat.know(lit);
    }
    sat.require(TreeLogic(pair, point.tree, vectors[0], id.index).deciding[id.index]);
    for (std::size_t applied = 0;;) {
        for (; applied < excluded_[id.point].size(); ++applied) {
            for (const Word& vector : vectors) sat.require(!matches(pair, vector, excluded_[id.point][applied]));
        }
        if (const Answer answer = sat.solve(always, conflicts); answer != Answer::yes) return answer == Answer::no;
        Masked low = Masked::exactly(Bits(point.conditions.size()));
        for (std::size_t i = 0; i < vectors[0].size(); ++i) low.value.set(i, sat.value(vectors[0][i]));
        Masked high = low;
        high.value.flip(id.index);
        if (!prove_one_of({evaluated(id.point, low), evaluated(id.point, high)})) return false;
        exclude(id.point, lemmas.rules_out(evaluated(id.point, low)) ? low : high);
    }
}

bool Prover::is_settled(const Claim& claim) {
    if (!claim.condition) return prove_one_of({any_way(claim)});
    const Word goals = halves(*claim.condition);
    if (prove_one_of({goals[0], goals[1]}) && prove_one_of({goals[2], goals[3]})) return true;
    return criterion_ == Criterion::unique_cause && has_no_unique_cause(*claim.condition);
}

std::vector<Claim> Prover::settle(std::vector<Claim> claims, int rounds) {
    for (int round = 0; round < rounds && !claims.empty() && !deadline_.expired(); ++round) {
        Word all;
        for (const Claim& claim : claims) std::ranges::copy(roots(claim), std::back_inserter(all));
        // The search had other goals in its circuit, and induction may have leant on them.
        for (PointId id = 0; round >= 2 && id < probes_.size(); ++id) {
            for (const Probe& probe : probes_[id]) {
                all.push_back(system_.aig.both(probe.enable, probe.outcome));
                all.push_back(system_.aig.both(probe.enable, !probe.outcome));
            }
            for (std::uint32_t index = 0; index < design_.table.points[id].conditions.size(); ++index)
                std::ranges::copy(halves({id, index}), std::back_inserter(all));
        }
        lemmas.sweep(all, std::min(1 << round, 4), deadline_.remaining() / 3);
        limits_ = {48 << (2 * round), 100'000 << (2 * round), Deadline::Seconds(1 << (2 * round))};
        too_hard_.clear();
        prove_together(claims);
        std::erase_if(claims, [&](const Claim& claim) { return is_settled(claim); });
    }
    return claims;
}

}  // namespace hilt::certificates
