// Houdini's algorithm: assume all candidates, drop those that one step can break, and repeat until it breaks none.
// After each answer of the solver, simulation looks for more such steps nearby, at a fraction of the cost.

#include "host/engine/prove/inductive.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "host/engine/graph/random.hpp"

namespace hilt {
namespace {

struct Candidate {
    Clause clause;
    Lit holds;
    Lit breaks;
};

/// By latch: whether it is part of a wide register that no candidate names. Behind those lie the adders, multipliers
/// and memories that make up most of a design, and what holds of control seldom rests on them.
std::vector<bool> data_latches(const Aig& aig, const Word& named) {
    constexpr std::size_t widest = 24;
    std::map<std::uint32_t, std::size_t> widths;
    for (const Aig::Latch& latch : aig.latches()) widths[latch.part_of.id] += latch.part_of.id == 0 ? 0 : 1;
    std::vector<bool> is_data;
    for (const Aig::Latch& latch : aig.latches()) is_data.push_back(widths[latch.part_of.id] > widest);
    for (const Lit lit : named) {
        if (aig.node(lit).kind == Aig::Kind::latch) is_data[aig.node(lit).index] = false;
    }
    return is_data;
}

class Houdini {
public:
    Houdini(const Aig& aig, const Merges& merges, Budget& budget) : aig_(aig), step_(aig, merges, budget) {}

    /// The candidates must hold in this step, whatever its inputs are.
    void ask_now(std::vector<Clause> candidates) {
        for (Clause& clause : candidates) {
            const Lit breaks = !step_.flat.any(now(clause));
            alive_.push_back({std::move(clause), always, breaks});
        }
    }

    /// They must hold in the next step if all hold in this one.
    void ask_later(std::span<const Clause> facts, std::vector<Clause> candidates, Extent extent) {
        Word lits;
        for (const Clause& clause : candidates) lits.insert(lits.end(), clause.begin(), clause.end());
        const std::vector<bool> cut =
            extent == Extent::control ? data_latches(aig_, lits) : std::vector<bool>(aig_.latches().size());
        const Word later = step_.later(lits, cut);
        for (std::span rest(later); Clause& clause : candidates) {
            const Lit breaks = !step_.flat.any(rest.first(clause.size()));
            const Lit holds = step_.flat.any(now(clause));
            rest = rest.subspan(clause.size());
            alive_.push_back({std::move(clause), holds, breaks});
        }
        for (const Clause& fact : facts) step_.sat.require_any(facts_.emplace_back(now(fact)));
        const std::vector<bool> read = aig_.cone(lits, Aig::Reach::one_step);
        for (const Aig::Latch& latch : aig_.latches()) {
            const Lit own = step_.flat.latches()[aig_.node(latch.value).index].value;
            if (!read[latch.value.node()] || step_.now(latch.value) != own) continue;
            moves_.emplace_back(own, cut[aig_.node(latch.value).index] ? own : step_.next(latch.value));
        }
    }

    std::optional<std::vector<Clause>> survivors() {
        for (;;) {
            Word assumed;
            Word broken;
            for (const Candidate& candidate : alive_) {
                if (candidate.holds != always) assumed.push_back(candidate.holds);
                if (candidate.breaks != never) broken.push_back(candidate.breaks);
            }
            const Answer answer = broken.empty() ? Answer::no : step_.solve(assumed, broken);
            if (answer == Answer::unknown) return std::nullopt;
            if (answer == Answer::no) break;
            step_.load_solution();
            explore();
        }
        std::vector<Clause> clauses;
        clauses.reserve(alive_.size());
        for (Candidate& candidate : alive_) clauses.push_back(std::move(candidate.clause));
        return clauses;
    }

private:
    Word now(Clause clause) {
        for (Lit& lit : clause) lit = step_.now(lit);
        return clause;
    }

    /// Drops what breaks in a lane in which all that is assumed holds. Returns those lanes.
    Lanes drop_broken() {
        step_.evaluate();
        Lanes valid = ~Lanes{0};
        for (const Candidate& candidate : alive_) valid &= step_[candidate.holds];
        for (const Clause& fact : facts_) {
            Lanes holds = 0;
            for (const Lit lit : fact) holds |= step_[lit];
            valid &= holds;
        }
        Lanes breaking = 0;
        std::erase_if(alive_, [&](const Candidate& candidate) {
            breaking |= step_[candidate.breaks] & valid;
            return (step_[candidate.breaks] & valid) != 0;
        });
        return breaking;
    }

    /// Each try starts from the last step that broke something. Some lanes take that step, and all then change a
    /// little.
    void explore() {
        constexpr Lanes stepping = 0x5555'5555'5555'5555;
        constexpr int patience = 3;
        Lanes breaking = drop_broken();
        for (int misses = 0; misses < patience; misses = breaking == 0 ? misses + 1 : 0) {
            const Lanes lane = breaking == 0 ? 1 : breaking & -breaking;
            const auto spread = [&](Lit lit) { return (step_[lit] & lane) != 0 ? ~Lanes{0} : 0; };
            std::vector<Lanes> moved;
            moved.reserve(moves_.size());
            for (const auto& [latch, next] : moves_) moved.push_back(spread(next));
            for (const Lit input : step_.flat.inputs())
                step_.values[input.node()] =
                    spread(input) ^ (random_.word() & (random_.word() | 0x0f0f'0f0f'0000'0000) & 0x3fff'ffff'00ff'00ff);
            for (const Aig::Latch& latch : step_.flat.latches()) step_.values[latch.value.node()] = spread(latch.value);
            for (std::size_t i = 0; i < moves_.size(); ++i) {
                Lanes& value = step_.values[moves_[i].first.node()];
                value = (value & ~stepping) | (moved[i] & stepping);
            }
            for (std::size_t i = 0; i < 4 * lane_count && !moves_.empty(); ++i)
                step_.values[random_.pick(moves_).first.node()] ^=
                    lane_bit(2 + random_.below(2 + random_.below(lane_count - 3)));
            breaking = drop_broken();
        }
    }

    const Aig& aig_;
    AnyStep step_;
    std::vector<Candidate> alive_;
    std::vector<Clause> facts_;
    std::vector<std::pair<Lit, Lit>> moves_;  ///< The latches that candidates read, with their next values.
    Random random_{1};
};

}  // namespace

std::optional<std::vector<Clause>> inductive_part(const Aig& aig, const Merges& merges, std::span<const Clause> facts,
                                                  std::vector<Clause> candidates, Budget& budget, Extent extent) {
    if (candidates.empty()) return candidates;
    Merges power_up(merges.size());
    std::ranges::transform(aig.latches(), power_up.begin(),
                           [](const auto& latch) { return Lit::constant(latch.initial); });
    Houdini base(aig, power_up, budget);
    base.ask_now(std::move(candidates));
    std::optional<std::vector<Clause>> at_first = base.survivors();
    if (!at_first) return std::nullopt;
    Houdini step(aig, merges, budget);
    step.ask_later(facts, *std::move(at_first), extent);
    return step.survivors();
}

}  // namespace hilt
