#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "host/engine/graph/words.hpp"
#include "host/evidence/report/report.hpp"
#include "host/model/design/design.hpp"

namespace hilt::certificates {

/// What a report says is impossible: a condition's pair, or else each of `ways`.
struct Claim {
    Place place;
    std::string name;
    std::optional<ConditionId> condition;
    std::vector<Word> ways;  ///< Literals of the hardware, all true in one step after the opening.
    bool in_opening = true;  ///< Or in it, with bits that are known.
};

/// One that has just the place and the name of the objective.
Claim claim_about(Objective objective, const std::vector<Point>& points);

/// The claims whose proofs take more than one step, by the premises that they rest on. Those about the effect of a
/// flip are not among them.
std::map<Premises, std::vector<Claim>> sequential_claims(const Design& design, const Report& report);

}  // namespace hilt::certificates
