#include "host/engine/prove/lemma_search.hpp"

#include <algorithm>
#include <limits>
#include <optional>
#include <utility>

#include "host/engine/prove/correspondence.hpp"
#include "host/engine/prove/mining.hpp"

namespace hilt {
namespace {

constexpr std::uint64_t unlimited = std::numeric_limits<std::uint64_t>::max();
constexpr int patient_conflicts = 200'000;
constexpr std::uint64_t patient_work = 6'000'000'000;

/// A small design gets less at first, since what is open there is more likely to be waiting for a test.
std::uint64_t work_for(int effort, std::uint64_t nodes) {
    std::uint64_t most = 700'000'000;
    std::uint64_t work = std::min(most, 30'000 * (nodes + 1'000));
    for (int i = 0; i < std::min(effort, 16); ++i) {
        most = most * 5 / 2;
        work = std::min(most, work * 8);
    }
    return work;
}

/// The goals, and the latches that stand for any which they depend on.
Word with_leaders(const Aig& aig, const Merges& merges, Word roots) {
    for (std::size_t before = 0; std::exchange(before, roots.size()) < roots.size();) {
        std::vector<bool> cone = aig.cone(roots);
        for (std::size_t i = 0; i < merges.size(); ++i) {
            if (!cone[aig.latches()[i].value.node()] || merges[i].is_constant() || cone[merges[i].node()]) continue;
            roots.push_back(merges[i]);
        }
    }
    return roots;
}

}  // namespace

LemmaSearch::LemmaSearch(Lemmas& lemmas)
    : lemmas_(lemmas), aig_(lemmas.aig()), samples_(aig_), merges_(no_merges(aig_)), is_compared_(merges_.size()) {}

Lemmas::Attempt LemmaSearch::prove(std::span<const Lit> goals, int effort, std::span<const Sequence> runs,
                                   const std::atomic<bool>* is_over) {
    const std::set<Lit> distinct(goals.begin(), goals.end());
    open_.assign(distinct.begin(), distinct.end());
    // The other techniques use only lemmas over latches.
    if (has_suggestions_) {
        std::erase_if(open_, [&](Lit goal) {
            if (lemmas_.rules_out(goal)) attempt_.by_induction.push_back(goal);
            return lemmas_.ruled_out_.contains(goal);
        });
    }
    const auto nodes = static_cast<std::uint64_t>(std::ranges::count(aig_.cone(open_), true));
    Budget budget(work_for(effort, nodes), lemmas_.deadline_, is_over);
    if (!open_.empty()) sample(runs, budget);
    if (!open_.empty()) merge_latches(budget.part(budget.left() * 3 / 4));
    if (!open_.empty()) guess(effort, budget);
    while (!open_.empty() && !budget.has_ended()) {
        if (samples_.is_full()) {
            sample(runs, budget);
        } else {
            take_turn(budget);
        }
    }

    for (auto& [goal, witness] : std::exchange(witnesses_, {})) {
        attempt_.reached.push_back(goal);
        attempt_.witnesses.push_back(std::move(witness));
    }
    std::ranges::sort(attempt_.by_induction);
    std::ranges::sort(attempt_.by_pdr);
    return std::exchange(attempt_, {});
}

void LemmaSearch::suggest(std::vector<Clause> candidates) {
    Budget budget(2 * patient_work, lemmas_.deadline_);
    has_suggestions_ = has_suggestions_ || !candidates.empty();
    keep_inductive(std::move(candidates), facts_, budget);
}

void LemmaSearch::sample(std::span<const Sequence> runs, Budget& budget) {
    samples_.focus(with_leaders(aig_, merges_, open_), open_, budget);
    const bool is_new = samples_.blocks() == 1;
    Budget share = budget.part(budget.left() / 6);
    if (!runs.empty()) samples_.play(runs, share);
    if (is_new) samples_.play({}, share);
    collect();
}

void LemmaSearch::merge_latches(Budget budget) {
    if (std::ranges::all_of(samples_.latches(), [&](std::uint32_t latch) { return is_compared_[latch]; })) return;
    const std::optional<Merges> merges = equal_latches(aig_, merges_, samples_, apart_, budget);
    if (!merges) return;
    apart_.clear();
    for (const std::uint32_t latch : samples_.latches()) is_compared_[latch] = true;
    if (*merges == merges_) return;
    learn_merges(*merges);
    progress_.clear();
    guessed_.clear();
}

// Merged latches make gates equal too. A solver that is not told so may take for ever to find it out.
void LemmaSearch::learn_merges(const Merges& merges) {
    const auto equate = [&](Lit one, Lit other) {
        for (Clause clause : {Clause{one, !other}, Clause{!one, other}}) {
            std::erase(clause, never);
            if (one != other && std::ranges::count(clause, always) == 0) lemmas_.learn(std::move(clause));
        }
    };
    merges_ = merges;
    for (std::size_t i = 0; i < merges.size(); ++i) equate(aig_.latches()[i].value, merges[i]);

    Budget budget(unlimited, {});
    AnyStep step(aig_, merges_, budget);
    const std::vector<bool> cone = aig_.cone(with_leaders(aig_, merges_, open_));
    std::map<std::uint32_t, Lit> first_with;
    for (std::uint32_t node = 1; node < cone.size(); ++node) {
        const Aig::Node& gate = aig_.node(Lit::of(node));
        if (!cone[node] || gate.kind != Aig::Kind::gate) continue;
        const Lit image = step.now(Lit::of(node));
        if (image.is_constant() || image == step.now(gate.left) || image == step.now(gate.right)) continue;
        equate(Lit::of(node), first_with.try_emplace(image.node(), Lit::of(node)).first->second);
    }
}

bool LemmaSearch::keep_inductive(std::vector<Clause> candidates, std::span<const Clause> facts, Budget& budget,
                                 Extent extent) {
    std::optional<std::vector<Clause>> inductive =
        inductive_part(aig_, merges_, facts, std::move(candidates), budget, extent);
    if (!inductive) return false;
    for (Clause& clause : *inductive) {
        const bool is_fact =
            std::ranges::all_of(clause, [&](Lit lit) { return aig_.node(lit).kind == Aig::Kind::latch; });
        if (lemmas_.learn(clause) && is_fact) facts_.push_back(std::move(clause));
    }
    return true;
}

void LemmaSearch::guess(int effort, Budget& budget) {
    if (effort >= next_mining_) {
        Budget share = budget.part(budget.left() / 2);
        bool is_done = true;
        for (const auto mine : {mine_control, mine_words}) {
            std::vector<Clause> guesses = mine(aig_, merges_, samples_, share);
            std::erase_if(guesses, [&](const Clause& clause) { return lemmas_.known_.contains(clause); });
            is_done = keep_inductive(std::move(guesses), facts_, share) && is_done;
        }
        if (is_done) next_mining_ = effort + 2;
        guessed_.clear();
    }
    if (std::ranges::all_of(open_, [&](Lit goal) { return guessed_.contains(goal); })) return;
    const auto try_goals = [&](Extent extent, Budget share) {
        std::vector<Clause> negations;
        for (const Lit goal : open_) negations.push_back({!goal});
        const bool is_done = negations.empty() || keep_inductive(std::move(negations), facts_, share, extent);
        collect();
        return is_done;
    };
    if (try_goals(Extent::control, budget.part(budget.left() * 2 / 3))) guessed_.insert(open_.begin(), open_.end());
    // PDR would follow a wide counter for ever.
    if (effort > 0) try_goals(Extent::everything, budget.part(budget.left() / 5));
}

// Each turn of a goal is as long as all its earlier ones, and has a fresh solver with only the logic that it still
// needs.
void LemmaSearch::take_turn(Budget& whole) {
    constexpr std::uint64_t shortest = 20'000'000;
    constexpr std::uint64_t longest = 16'000'000'000;
    const Lit goal = std::ranges::min(open_, {}, [&](Lit lit) { return progress_[lit].spent; });
    Progress& progress = progress_[goal];
    Budget budget = whole.part(std::clamp(progress.spent, shortest, longest));
    PdrResult result = reach_by_pdr(aig_, goal, merges_, facts_, samples_, progress.frames, budget);
    // Nothing rests on PDR itself: what it has found is proved again, and so is that this rules the goal out.
    const std::size_t before = facts_.size();
    Budget patient(patient_work, lemmas_.deadline_);
    keep_inductive(std::move(result.clauses), result.facts, patient);
    has_used_pdr_ = has_used_pdr_ || facts_.size() > before;
    const std::uint64_t work_before = lemmas_.sat_.work();
    if (result.answer == Answer::no) lemmas_.rules_out(goal, patient_conflicts);
    budget.spend(patient.spent() + lemmas_.sat_.work() - work_before);
    progress.spent += budget.spent();
    collect();
}

void LemmaSearch::collect() {
    std::erase_if(open_, [&](Lit goal) {
        if (lemmas_.ruled_out_.contains(goal)) {
            (has_used_pdr_ ? attempt_.by_pdr : attempt_.by_induction).push_back(goal);
        } else if (const auto found = samples_.witnesses().find(goal); found != samples_.witnesses().end()) {
            witnesses_.insert(*found);
        } else {
            return false;
        }
        progress_.erase(goal);
        return true;
    });
}

}  // namespace hilt
