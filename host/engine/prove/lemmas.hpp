#pragma once

// Clauses that hold in every reachable step, found once and used by every later proof: induction over all signals, and
// then PDR on the circuit that is left. Together they are inductive over as many steps as the deepest sweep took.

#include <map>
#include <set>
#include <span>
#include <vector>

#include "host/engine/graph/words.hpp"
#include "host/engine/prove/abc.hpp"

namespace hilt {

class Lemmas {
public:
    /// The graph must outlive it, and may gain gates.
    Lemmas(const Aig& aig, const Deadline& deadline) : aig_(aig), deadline_(deadline), sat_(aig, deadline) {}

    /// Learns which signals behind `roots` are equal. Returns false if `time` was too short for that.
    bool sweep(std::span<const Lit> roots, int depth, Deadline::Seconds time);
    /// Learns the part of these clauses that is inductive.
    void suggest(std::vector<Clause> candidates);
    /// Whether the goals are functions of the signals of the last sweep.
    [[nodiscard]] bool has_swept(std::span<const Lit> goals) const;
    /// Whether what is known rules the goal out.
    bool rules_out(Lit goal);

    /// What PDR made of a group of goals.
    struct Attempt {
        Word reached;      ///< Those that the witness makes true.
        Sequence witness;  ///< Values of all inputs.
        bool expired = false;
    };
    /// Asks PDR of each group of swept goals whether any of them can be true. Whatever the answer, the clauses that it
    /// found and that are inductive are learnt.
    std::vector<Attempt> attempt(std::span<const Word> groups, PdrLimits limits, std::size_t jobs = 1);

    /// All that was learnt, over aig().
    [[nodiscard]] const std::vector<Clause>& clauses() const { return clauses_; }
    [[nodiscard]] const Aig& aig() const { return aig_; }
    [[nodiscard]] int depth() const { return depth_; }
    /// Whether any clause is from PDR.
    [[nodiscard]] bool has_used_pdr() const { return !from_pdr_.empty(); }

private:
    struct Question;

    /// Returns whether it is new.
    bool learn(Clause clause);
    Lit swept(Lit lit);
    Question question(const Word& goals);

    const Aig& aig_;
    Deadline deadline_;
    Sat sat_;
    std::set<Clause> known_;
    std::vector<Clause> clauses_;
    std::vector<Clause> from_pdr_;  ///< Those of them that the swept circuit does not embody.
    std::set<Lit> ruled_out_;
    std::map<Lit, std::size_t> allowed_by_;  ///< How many clauses there were when a goal was not ruled out.
    int depth_ = 1;

    Aig swept_;
    std::vector<Lit> images_;                 ///< In `swept_`, by node of the graph.
    std::map<std::uint32_t, Lit> originals_;  ///< By node of `swept_`.
};

}  // namespace hilt
