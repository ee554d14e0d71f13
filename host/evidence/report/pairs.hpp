#pragma once

#include <array>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "host/evidence/report/report.hpp"

namespace hilt {

/// Forms pairs from measured evaluations. It is the only source of the status `covered`.
class Counter {
public:
    /// The points must outlive it.
    Counter(const std::vector<Point>& points, Criterion criterion);

    /// Under the observable criterion: whether flipping an evaluation changes a checked output. Until it is set, none
    /// does.
    std::function<bool(PointId point, const Sighting& sighting)> is_observed;

    /// Credits the branch, and with `conditions_known` the conditions too.
    void add(PointId point, const Sighting& sighting, bool conditions_known);

    /// Whether nothing more could be credited to the point.
    [[nodiscard]] bool is_complete(PointId point) const {
        const Seen& seen = seen_[point];
        return seen.open == 0 && seen.branches[1] && (seen.branches[0] || points_[point].is_arm());
    }
    /// The tests in which the pairs and the branches were seen.
    [[nodiscard]] std::set<std::size_t> witnesses() const;
    /// What has no pair, or was never taken.
    [[nodiscard]] Objectives holes() const;
    /// The status of everything. Throws a tool error if a proof contradicts a measurement, or a hole has no finding.
    [[nodiscard]] Coverage conclude(const Findings& findings) const;

private:
    using Pair = std::array<Sighting, 2>;
    struct Seen {
        std::array<std::optional<Sighting>, 2> branches;  ///< By outcome.
        std::vector<std::optional<Pair>> pairs;
        std::size_t open = 0;
        /// Evaluations that a later one may pair with: under masking the first for each condition, value and outcome,
        /// and under unique cause the first with each vector.
        std::vector<std::array<std::optional<Sighting>, 4>> halves;
        std::map<Bits, Sighting> vectors;
        std::optional<Bits> latest;
    };

    const std::vector<Point>& points_;
    Criterion criterion_;
    std::vector<Seen> seen_;
};

}  // namespace hilt
