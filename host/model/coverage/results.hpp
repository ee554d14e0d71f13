#pragma once

// What was measured, and the result that each row of the table of objectives gets from it.

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "host/model/design/objectives.hpp"

namespace hilt {

/// Where a target measured an evaluation.
struct Sighting {
    std::size_t test = 0;  ///< An index into Report::tests.
    std::uint64_t step = 0;
    /// Which of the point's distinct evaluations in that step it was, from 0, in Evaluation's order.
    std::uint32_t ordinal = 0;
    Bits conditions;
    bool outcome = true;
    std::size_t run = 0;  ///< In a merged report, an index into Report::runs.
};

/// An evaluation in a step that can earn coverage.
struct Measured {
    PointId point = 0;
    Sighting sighting;
    bool is_known = true;  ///< False if it can be in no pair: a condition is unknown, or it is not observed.
};

struct ObjectiveResult {
    Objective objective;
    Status status = Status::unknown;
    /// If covered: for a condition its pair, the false half first, and for a branch where it was taken.
    std::vector<Sighting> evidence;
    Finding finding;  ///< If not.

    [[nodiscard]] bool is_covered() const { return status == Status::covered; }
};

/// A result for each row, in the order of the table.
using Coverage = std::vector<ObjectiveResult>;

/// The results of one kind, or just those of one point.
std::span<const ObjectiveResult> results_of(const Coverage& coverage, ObjectiveKind kind);
std::span<const ObjectiveResult> results_of(const Coverage& coverage, ObjectiveKind kind, PointId point);
/// The objective's index in the table.
std::size_t row_of(const Coverage& coverage, Objective objective);

/// How many objectives have each status.
struct Tally {
    std::uint64_t covered = 0;
    std::uint64_t unreachable = 0;
    std::uint64_t unknown = 0;
    std::uint64_t waived = 0;

    [[nodiscard]] std::uint64_t total() const { return closed() + unknown; }
    [[nodiscard]] std::uint64_t closed() const { return covered + unreachable + waived; }
    void add(Status status);
};

struct Tallies {
    Tally objectives;  ///< All kinds together.
    std::array<Tally, objective_kinds.size()> by_kind;

    [[nodiscard]] const Tally& of(ObjectiveKind kind) const { return by_kind.at(static_cast<std::size_t>(kind)); }
    [[nodiscard]] const Tally& conditions() const { return of(ObjectiveKind::condition); }
    [[nodiscard]] const Tally& branches() const { return of(ObjectiveKind::branch); }
    void add(const ObjectiveResult& result);
};

/// Counts all the results.
Tallies tallies_of(const Coverage& coverage);

}  // namespace hilt
