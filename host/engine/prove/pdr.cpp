// Property-directed reachability (IC3), with two changes for designs whose states are deep and whose logic is wide.
//
// It starts from all samples, and not just from power-up. So it never learns what is true only of the first steps, such
// as that a timer is low, and a goal that can be reached is often a few steps away.
//
// And it is local: a cube names only visible latches, so the solver is given only the logic behind those. A latch
// becomes visible when it is needed to tell a state that leads to the goal from the samples.

#include "host/engine/prove/pdr.hpp"

#include <algorithm>
#include <optional>
#include <utility>

namespace hilt {
namespace {

class Pdr {
public:
    Pdr(const Aig& aig, const Merges& merges, std::span<const Clause> facts, Samples& samples, Frames& frames,
        Budget& budget)
        : aig_(aig), step_(aig, merges, budget), samples_(samples), frames_(frames), budget_(budget) {
        frames.is_visible.resize(aig.latches().size());
        for (const Clause& fact : facts) unloaded_.push_back(&fact);
    }

    Answer run(Lit goal) {
        goal_ = {step_.now(goal)};
        Answer answer = ask(goal_);
        if (answer != Answer::yes) return answer;
        for (const Frames::Blocked& blocked : frames_.blocked) require(blocked);
        while (!samples_.witnesses().contains(goal)) {
            if (budget_.has_ended() || is_stuck_ || samples_.is_full()) return Answer::unknown;
            if (!pending_.empty()) {
                work_on_pending();
            } else if (answer = ask(goal_, frames_.depth); answer == Answer::yes) {
                go_back(goal_, frames_.depth);
            } else if (answer == Answer::no) {
                push();
                if (ask(goal_) == Answer::no) return Answer::no;
                if (!is_stuck_) ++frames_.depth;
            }
        }
        return Answer::yes;
    }

    PdrResult result;

private:
    /// A cube to be shown out of reach within so many steps.
    struct Obligation {
        Cube cube;
        std::size_t level = 0;
    };

    [[nodiscard]] std::uint32_t index_of(Lit latch) const { return aig_.node(latch).index; }

    Word nexts(const Cube& cube) {
        Word lits(cube.size());
        std::ranges::transform(cube, lits.begin(), [&](Lit lit) { return step_.next(lit); });
        return lits;
    }

    Clause outside(const Cube& cube) {
        Clause clause(cube.size());
        std::ranges::transform(cube, clause.begin(), [&](Lit lit) { return !step_.now(lit); });
        return clause;
    }

    /// Assuming it switches on the clauses of that level, and of all above.
    Lit frame(std::size_t level) {
        while (switches_.size() <= level) {
            const Lit next = step_.flat.add_input();
            if (!switches_.empty()) step_.sat.require_any(Word{!switches_.back(), next});
            switches_.push_back(next);
        }
        return switches_[level];
    }

    void require(const Frames::Blocked& blocked) {
        Clause clause = outside(blocked.cube);
        clause.push_back(!frame(blocked.level));
        step_.sat.require_any(clause);
    }

    /// A fact is of use once the solver has most of its latches.
    void load_facts() {
        if (std::exchange(loaded_at_, step_.flat.size()) == step_.flat.size()) return;
        budget_.spend(30 * unloaded_.size());
        std::erase_if(unloaded_, [&](const Clause* fact) {
            const auto is_known = [&](Lit lit) { return step_.sat.knows(step_.now(lit)); };
            if (3 * static_cast<std::size_t>(std::ranges::count_if(*fact, is_known)) < 2 * fact->size()) return false;
            step_.sat.require_any(outside(inverted(*fact)));
            result.facts.push_back(*fact);
            return true;
        });
    }

    /// Can a state of the frame, outside `excluded`, make all targets true? With no level, any state may.
    Answer ask(Word targets, std::optional<std::size_t> level = {}, const Cube& excluded = {}) {
        for (const Lit target : targets) step_.sat.know(target);
        if (level) targets.insert(targets.begin(), frame(*level));
        load_facts();
        const Answer answer = excluded.empty() ? step_.solve(targets) : step_.solve(targets, outside(excluded));
        is_stuck_ = is_stuck_ || answer == Answer::unknown;
        return answer;
    }

    std::optional<Sample> sample_in(const Cube& cube) {
        budget_.spend(300 + (2 * samples_.blocks()));
        return samples_.find(cube);
    }

    /// For each node, how many latches it takes to give it its value in the last solution. Visible ones count less.
    std::vector<float> weights() {
        constexpr float hidden = 8;
        const Aig& flat = step_.flat;
        step_.load_solution();
        step_.evaluate();
        std::vector<float> weight(flat.size());
        for (std::uint32_t i = 1; i < flat.size(); ++i) {
            const Aig::Node& node = flat.node(Lit::of(i));
            if (node.kind == Aig::Kind::latch) weight[i] = frames_.is_visible[node.index] ? 1 : hidden;
            if (node.kind != Aig::Kind::gate) continue;
            weight[i] = step_.values[i] != 0 ? weight[node.left.node()] + weight[node.right.node()]
                                             : weight[lighter_zero(node, weight).node()];
        }
        budget_.spend(8 * std::uint64_t{flat.size()});
        return weight;
    }

    [[nodiscard]] Lit lighter_zero(const Aig::Node& gate, const std::vector<float>& weight) const {
        if (step_[gate.left] != 0) return gate.right;
        return step_[gate.right] != 0 || weight[gate.left.node()] <= weight[gate.right.node()] ? gate.left : gate.right;
    }

    /// The latches of the last solution that, with its inputs, make the targets true.
    Cube cause_of(Word targets) {
        const std::vector<float> weight = weights();
        std::vector<bool> is_seen(weight.size());
        Cube cube;
        while (!targets.empty()) {
            const std::uint32_t at = targets.back().node();
            targets.pop_back();
            if (is_seen[at]) continue;
            is_seen[at] = true;
            const Aig::Node& node = step_.flat.node(Lit::of(at));
            if (node.kind == Aig::Kind::latch)
                cube.push_back(aig_.latches()[node.index].value.is(step_.values[at] != 0));
            if (node.kind != Aig::Kind::gate) continue;
            if (step_.values[at] != 0) {
                targets.insert(targets.end(), {node.left, node.right});
            } else {
                targets.push_back(lighter_zero(node, weight));
            }
        }
        return cube;
    }

    /// If some inputs make the targets true in the sample, takes that step.
    std::optional<Sample> advance(Sample sample, const Word& targets) {
        Word assumed;
        for (const std::uint32_t i : samples_.latches()) {
            const Lit latch = step_.flat.latches()[i].value;
            if (step_.sat.knows(latch)) assumed.push_back(latch.is(samples_.holds(sample, aig_.latches()[i].value)));
        }
        assumed.insert(assumed.end(), targets.begin(), targets.end());
        if (ask(std::move(assumed)) != Answer::yes) return std::nullopt;
        Bits inputs(aig_.inputs().size());
        for (std::size_t i = 0; i < inputs.width(); ++i) inputs.set(i, step_.sat.value(step_.image(aig_.inputs()[i])));
        budget_.spend(3 * inputs.width());
        return samples_.step_from(sample, inputs, budget_);
    }

    /// The last solution, a state of that level, makes the targets true. Either a sample does too, or it must be
    /// blocked.
    void go_back(const Word& targets, std::size_t level) {
        const Cube whole = cause_of(targets);
        Cube cube = whole;
        std::erase_if(cube, [&](Lit lit) { return !frames_.is_visible[index_of(lit)]; });
        if (const std::optional<Sample> near = sample_in(cube)) {
            const std::optional<Sample> inside = sample_in(whole);
            std::optional<Sample> reached = advance(inside.value_or(*near), targets);
            const bool has_advanced = reached.has_value();
            while (reached && !pending_.empty()) {
                pending_.pop_back();
                reached = advance(*reached, pending_.empty() ? goal_ : nexts(pending_.back().cube));
            }
            if (has_advanced || inside) return;
            samples_.separate(cube, whole, budget_);
            for (const Lit lit : cube) frames_.is_visible[index_of(lit)] = true;
        }
        // The solver blames what it is given first, and a literal that is rarely true may only seem impossible.
        std::ranges::sort(cube, {}, [&](Lit lit) { return std::pair(-samples_.frequency(lit), lit); });
        pending_.push_back({std::move(cube), level});
    }

    void work_on_pending() {
        const auto [cube, level] = pending_.back();
        if (sample_in(cube)) {
            pending_.pop_back();
            return;
        }
        const Answer answer = level == 0 ? Answer::no : ask(nexts(cube), level - 1, cube);
        if (answer == Answer::yes) go_back(nexts(cube), level - 1);
        if (answer != Answer::no) return;
        pending_.pop_back();
        Frames::Blocked blocked{widened(level == 0 ? cube : blamed(cube), level), level};
        while (blocked.level < frames_.depth && can_rise(blocked)) ++blocked.level;
        std::ranges::sort(blocked.cube);
        std::erase_if(frames_.blocked, [&](const Frames::Blocked& other) {
            return other.level <= blocked.level && std::ranges::includes(other.cube, blocked.cube);
        });
        budget_.spend(10 * frames_.blocked.size());
        require(blocked);
        frames_.blocked.push_back(std::move(blocked));
    }

    /// After `no`: the part of the cube that the answer needed, and enough of the rest to leave the samples out.
    Cube blamed(const Cube& cube) {
        Cube part = cube;
        std::erase_if(part, [&](Lit lit) { return !step_.sat.needed(step_.next(lit)); });
        if (part.size() < cube.size() && sample_in(part)) samples_.separate(part, cube, budget_);
        return part;
    }

    /// Drops what literals it can from a cube that is blocked at that level, the rarest first.
    Cube widened(Cube cube, std::size_t level) {
        const Cube order(cube.rbegin(), cube.rend());
        for (const Lit lit : order) {
            Cube wider = cube;
            if (std::erase(wider, lit) == 0 || sample_in(wider)) continue;
            if (level == 0) {
                cube = std::move(wider);
            } else if (ask(nexts(wider), level - 1, wider) == Answer::no) {
                cube = blamed(wider);
            }
        }
        return cube;
    }

    [[nodiscard]] bool is_in_frame(const Bits& state, std::size_t level) const {
        budget_.spend(10 * frames_.blocked.size());
        return std::ranges::none_of(frames_.blocked, [&](const Frames::Blocked& blocked) {
            return blocked.level >= level &&
                   std::ranges::all_of(blocked.cube, [&](Lit lit) { return state[index_of(lit)] != lit.negated(); });
        });
    }

    bool can_rise(Frames::Blocked& blocked) {
        if (blocked.obstacle.width() != 0 && is_in_frame(blocked.obstacle, blocked.level)) return false;
        if (sample_in(blocked.cube)) return false;
        const Answer answer = ask(nexts(blocked.cube), blocked.level, blocked.cube);
        blocked.obstacle = Bits(answer == Answer::yes ? aig_.latches().size() : 0);
        for (std::size_t i = 0; i < blocked.obstacle.width(); ++i)
            blocked.obstacle.set(i, step_.sat.value(step_.flat.latches()[i].value));
        return answer == Answer::no;
    }

    /// Raises each cube as far as it goes. If that empties a level, all above it is inductive.
    void push() {
        const auto count_from = [&](std::size_t level) {
            return std::ranges::count_if(frames_.blocked, [&](const auto& blocked) { return blocked.level >= level; });
        };
        for (std::size_t level = 0; count_from(level) != 0 && !is_stuck_; ++level) {
            for (Frames::Blocked& blocked : frames_.blocked) {
                if (blocked.level != level || !can_rise(blocked)) continue;
                ++blocked.level;
                require(blocked);
            }
            if (count_from(level) != count_from(level + 1)) continue;
            std::erase_if(frames_.blocked, [&](const Frames::Blocked& blocked) {
                if (blocked.level < level) return false;
                step_.sat.require_any(outside(blocked.cube));
                result.clauses.push_back(inverted(blocked.cube));
                return true;
            });
        }
    }

    const Aig& aig_;
    AnyStep step_;
    Samples& samples_;
    Frames& frames_;
    Budget& budget_;
    Word goal_;
    Word switches_;                    ///< By level.
    std::vector<Obligation> pending_;  ///< Each leads into the one before, and the first to the goal.
    std::vector<const Clause*> unloaded_;
    std::uint32_t loaded_at_ = 0;  ///< The size of the step's graph when facts were last loaded.
    bool is_stuck_ = false;        ///< The solver has given up.
};

}  // namespace

PdrResult reach_by_pdr(const Aig& aig, Lit goal, const Merges& merges, std::span<const Clause> facts, Samples& samples,
                       Frames& frames, Budget& budget) {
    Pdr pdr(aig, merges, facts, samples, frames, budget);
    pdr.result.answer = pdr.run(goal);
    return std::move(pdr.result);
}

}  // namespace hilt
