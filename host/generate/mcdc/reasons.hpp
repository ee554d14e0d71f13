#pragma once

// Words for a proof. A reason only explains: the proof stands without it.

#include <functional>
#include <map>
#include <string>

#include "host/engine/prove/sat.hpp"
#include "host/generate/mcdc/problem.hpp"

namespace hilt {

class Reasons {
public:
    /// `branch_proofs` says which branches were proved unreachable, and how.
    Reasons(Problem& problem, std::map<Branch, ProofMethod> branch_proofs);

    std::string of(Branch branch, ProofMethod proof);
    /// For a half of a masking pair that is impossible.
    std::string of(Half half, ProofMethod proof);
    /// For a condition that has no unique-cause pair, though it may have a masking one.
    static std::string of_unique_cause(ProofMethod proof);

private:
    /// What an evaluation would have to be, over its conditions.
    using Demand = std::function<Lit(const Word& conditions)>;

    std::optional<std::string> never_executed(PointId id);
    std::string contradiction(PointId id, const Demand& demand, std::optional<std::uint32_t> subject);
    std::vector<std::uint32_t> core(const Demand& demand, const Word& actual);
    std::string masking_guard(PointId id, Lit wanted);
    [[nodiscard]] std::string name(PointId id, PointId seen_from) const;
    bool is_false(Lit lit);

    Problem& problem_;
    std::map<Branch, ProofMethod> branch_proofs_;
    /// A copy of the problem's graph, since the questions here add inputs to it.
    Aig aig_;
    std::optional<Sat> sat_;
};

}  // namespace hilt
