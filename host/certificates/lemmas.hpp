#pragma once

// Clauses that hold in every reachable step, gathered as the search proves things: induction over all signals, and then
// PDR on the circuit that is left. Together they are inductive over as many steps as the deepest sweep took.

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "host/certificates/system.hpp"
#include "host/engine/abc.hpp"

namespace hilt::certificates {

class Lemmas {
public:
    /// The system must outlive it.
    Lemmas(System& system, const Deadline& deadline) : system_(system), deadline_(deadline), sat_(system.aig, deadline) {}

    /// Learns which signals behind `roots` are equal. Later goals must be functions of those signals.
    void sweep(const std::vector<Lit>& roots, int depth);
    /// Whether what is known rules the goal out. If so, invariant() does too.
    bool rules_out(Lit goal);
    /// The same, after PDR has tried.
    bool prove(Lit goal, PdrLimits limits, Deadline::Seconds time);

    /// The clauses that the goals need, and those that make them inductive.
    [[nodiscard]] std::vector<Clause> invariant();
    [[nodiscard]] int depth() const { return depth_; }

private:
    void learn(Clause clause);
    Lit swept(Lit lit);

    System& system_;
    Deadline deadline_;
    Sat sat_;
    std::set<Clause> known_;
    std::vector<Clause> clauses_;
    std::set<Lit> ruled_out_;
    std::set<Lit> reachable_;
    std::set<Lit> too_hard_;  ///< Since the last sweep.
    int depth_ = 1;

    Aig swept_;
    std::vector<Lit> images_;                 ///< In `swept_`, by node of the system.
    std::map<std::uint32_t, Lit> originals_;  ///< By node of `swept_`.
};

}  // namespace hilt::certificates
