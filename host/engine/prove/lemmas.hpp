#pragma once

// Clauses that hold in every reachable step, found once and used by every later proof. Together they are inductive.

#include <atomic>
#include <map>
#include <memory>
#include <set>
#include <span>
#include <vector>

#include "host/engine/graph/words.hpp"
#include "host/engine/prove/sat.hpp"
#include "host/engine/simulate/sequence.hpp"

namespace hilt {

class LemmaSearch;

class Lemmas {
public:
    /// The graph must outlive it, and may gain gates between calls.
    Lemmas(const Aig& aig, const Deadline& deadline);
    Lemmas(const Lemmas&) = delete;
    Lemmas& operator=(const Lemmas&) = delete;
    ~Lemmas();

    /// What came of some goals. Each list is sorted.
    struct Attempt {
        Word by_induction;  ///< Ruled out, before PDR had found any lemma.
        Word by_pdr;
        Word reached;
        /// For each of those: from power-up, with at least the inputs that runs have.
        std::vector<Sequence> witnesses;
    };
    /// Tries every technique on the goals, and goes on from where earlier calls stopped. On a large design, effort 0 is
    /// about a second of work, and each further one 2.5 times more. `runs` start at power-up, and should reach rare
    /// states. It ends early once `is_over` is raised.
    Attempt prove(std::span<const Lit> goals, int effort, std::span<const Sequence> runs = {},
                  const std::atomic<bool>* is_over = nullptr);
    /// Learns the part of these clauses that is inductive.
    void suggest(std::vector<Clause> candidates);
    /// Whether what is known rules the goal out, in one step.
    bool rules_out(Lit goal);

    /// All that was learnt, over aig().
    [[nodiscard]] const std::vector<Clause>& clauses() const { return clauses_; }
    [[nodiscard]] const Aig& aig() const { return aig_; }
    /// The steps of the induction that proves them.
    [[nodiscard]] static int depth() { return 1; }
    /// Other lemmas of the same graph, for goals whose logic must stay out of these.
    Lemmas& aside();

private:
    friend LemmaSearch;

    /// It must be inductive, together with those before it and those that are learnt with it. Returns whether it is
    /// new.
    bool learn(Clause clause);
    bool rules_out(Lit goal, int conflicts);
    LemmaSearch& search();

    const Aig& aig_;
    Deadline deadline_;
    Sat sat_;
    std::set<Clause> known_;
    std::vector<Clause> clauses_;
    std::size_t loaded_ = 0;  ///< How many of them the solver has.
    std::set<Lit> ruled_out_;
    std::map<Lit, std::size_t> allowed_by_;  ///< How many clauses there were when a goal was not ruled out.
    std::unique_ptr<LemmaSearch> search_;
    std::unique_ptr<Lemmas> aside_;
};

}  // namespace hilt
