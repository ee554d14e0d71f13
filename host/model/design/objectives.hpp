#pragma once

// What generators and the coverage counter both speak of.

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "host/engine/graph/goal.hpp"
#include "host/model/design/points.hpp"

namespace hilt {

enum class Criterion : std::uint8_t { masking, unique_cause, observable };

/// The name in options and reports.
inline std::string to_text(Criterion criterion) {
    if (criterion == Criterion::observable) return "observable";
    return criterion == Criterion::masking ? "masking" : "unique-cause";
}

struct ConditionId {
    PointId point = 0;
    std::uint32_t index = 0;

    friend std::strong_ordering operator<=>(const ConditionId&, const ConditionId&) = default;
};

struct Objectives {
    std::vector<ConditionId> conditions;
    std::vector<Branch> branches;
};

enum class Status : std::uint8_t { covered, unreachable, unknown, waived };

/// From the simplest to the most involved.
enum class ProofMethod : std::uint8_t { none, combinational, induction, pdr };

constexpr ProofMethod proof_of(GoalStatus status) {
    if (status == GoalStatus::impossible_in_one_step) return ProofMethod::combinational;
    if (status == GoalStatus::impossible_by_induction) return ProofMethod::induction;
    return status == GoalStatus::impossible_by_pdr ? ProofMethod::pdr : ProofMethod::none;
}

/// A person's reason why a hole may stay.
struct Justification {
    std::string category;
    std::string reason;
    std::string author;
};

/// What a generator says of a condition or branch that it has no test for.
struct Finding {
    ProofMethod proof = ProofMethod::none;  ///< `none` means that it may well be reachable.
    std::string reason;
    std::vector<std::string> assumptions;  ///< Those on which the proof rests.
    std::optional<Justification> waiver;
    std::vector<std::string> premises;  ///< All on which the proof rests, those assumptions too, as Premise::text.
    /// Of a proof about a condition, if it is as simple as this: the value with which it never decides.
    std::optional<bool> never_decides_when;
};

/// A generator expects its tests to cover whatever is not listed here.
struct Findings {
    std::map<ConditionId, Finding> conditions;
    std::map<Branch, Finding> branches;
};

}  // namespace hilt
