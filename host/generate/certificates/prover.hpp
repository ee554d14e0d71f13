#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "host/engine/prove/lemmas.hpp"
#include "host/generate/certificates/claims.hpp"
#include "host/generate/certificates/system.hpp"
#include "host/model/coverage/halves.hpp"

namespace hilt::certificates {

/// Looks for one invariant behind claims that rest on the same assumptions.
class Prover {
public:
    /// Its arguments must outlive it.
    Prover(const Design& design, const Report& report, System& system, const Deadline& deadline);

    static constexpr int most_rounds = 5;

    /// Returns the claims that `lemmas` still leave open. Each round has about four times the effort of the last.
    std::vector<Claim> settle(std::vector<Claim> claims, int rounds);
    /// Everything in the system that the claim depends on.
    Word roots(const Claim& claim);

    Lemmas lemmas;

private:
    Word halves(ConditionId id);
    Lit any_way(const Claim& claim);
    Lit evaluated(PointId id, const Masked& pattern);
    bool rules_out(Lit goal);
    bool prove(Lit goal);
    bool prove_one_of(const Word& goals);
    void prove_together(const std::vector<Claim>& claims);
    bool is_settled(const Claim& claim);
    bool has_no_unique_cause(ConditionId id);
    void exclude(PointId id, Masked pattern);

    const Design& design_;
    Criterion criterion_;
    System& system_;
    Deadline deadline_;
    std::vector<std::vector<Probe>> probes_;  ///< By point, in the system.
    std::vector<std::set<Bits>> measured_;    ///< By point.
    std::set<Half> measured_halves_;
    std::set<Lit> reached_;   ///< Goals that those, or PDR, show to be possible.
    std::set<Lit> too_hard_;  ///< In this round.
    std::map<PointId, std::vector<Masked>> excluded_;
    PdrLimits limits_;
};

}  // namespace hilt::certificates
