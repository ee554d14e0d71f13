#pragma once

// The table of objectives: all that a test can cover. Search, proofs, waivers, merging and views work on its rows. A
// further kind needs rows in objectives_of(), goals in Problem, a rule in Pairs, and its words here.

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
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

enum class ObjectiveKind : std::uint8_t { condition, branch };

/// In the order of the table.
inline constexpr std::array objective_kinds{ObjectiveKind::condition, ObjectiveKind::branch};

/// "conditions" or "branches".
const char* plural_of(ObjectiveKind kind);

/// A row of the table. Rows are in the order of their kinds, then of their points.
struct Objective {
    ObjectiveKind kind = ObjectiveKind::condition;
    PointId point = 0;
    std::uint32_t index = 0;  ///< Among the point's rows of this kind. A true branch comes before a false one.

    static Objective of(ConditionId id) { return {ObjectiveKind::condition, id.point, id.index}; }
    static Objective of(Branch branch) { return {ObjectiveKind::branch, branch.point, branch.outcome ? 0U : 1U}; }

    [[nodiscard]] bool is_condition() const { return kind == ObjectiveKind::condition; }
    [[nodiscard]] ConditionId condition() const { return {point, index}; }
    [[nodiscard]] Branch branch() const { return {point, index == 0}; }

    friend std::strong_ordering operator<=>(const Objective&, const Objective&) = default;
};

/// Some rows, in the order of the table.
using Objectives = std::vector<Objective>;

/// The whole table.
Objectives objectives_of(const std::vector<Point>& points);

/// What an objective is in the user's source.
struct ObjectiveSource {
    const Point& point;
    const Place& place;
    const std::string& text;
    const char* name;  ///< "condition", "true branch", "false branch" or "case arm".
};

/// It refers to the points.
ObjectiveSource source_of(Objective objective, std::span<const Point> points);

enum class Status : std::uint8_t { covered, unreachable, unknown, waived };

/// From the simplest to the most involved.
enum class ProofMethod : std::uint8_t { none, combinational, induction, pdr };

constexpr ProofMethod proof_of(GoalStatus status) {
    if (status == GoalStatus::impossible_in_one_step) return ProofMethod::combinational;
    if (status == GoalStatus::impossible_by_induction) return ProofMethod::induction;
    return status == GoalStatus::impossible_by_pdr ? ProofMethod::pdr : ProofMethod::none;
}

/// The words used in report.json and in the summary.
std::string to_text(Status status);
std::string to_text(ProofMethod method);

/// A person's reason why a hole may stay.
struct Justification {
    std::string category;
    std::string reason;
    std::string author;
};

struct Approach;
struct Certificate;

/// What a generator says of an objective that it has no test for.
struct Finding {
    ProofMethod proof = ProofMethod::none;  ///< `none` means that it may well be reachable.
    std::string reason;
    std::vector<std::string> assumptions;  ///< Those on which the proof rests.
    std::optional<Justification> waiver;
    std::vector<std::string> premises;  ///< All on which the proof rests, those assumptions too, as Premise::text.
    /// Of a proof about a condition, if it is as simple as this: the value with which it never decides.
    std::optional<bool> never_decides_when;
    /// What a proof over time rests on. One that was read from a report has none.
    std::shared_ptr<const Certificate> certificate;
    /// Of an unknown in a finished report: how near its tests come. It may be null.
    std::shared_ptr<const Approach> nearest;

    [[nodiscard]] bool is_proof() const { return proof != ProofMethod::none; }
};

/// A generator expects its tests to cover whatever is not listed here.
using Findings = std::map<Objective, Finding>;

}  // namespace hilt
