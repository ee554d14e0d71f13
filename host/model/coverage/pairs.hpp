#pragma once

#include <map>
#include <set>
#include <string_view>
#include <vector>

#include "host/model/coverage/halves.hpp"
#include "host/model/coverage/results.hpp"

namespace hilt {

/// Forms pairs from measured evaluations. It is the only source of the status `covered`.
class Pairs {
public:
    /// The points must outlive it.
    Pairs(const std::vector<Point>& points, Criterion criterion);

    /// Credits the branch, and with `can_pair` the conditions too. Under the observable criterion it is for the
    /// caller to know that the evaluation was observed.
    void add(PointId point, const Sighting& sighting, bool can_pair);

    /// Whether nothing more could be credited to the point.
    [[nodiscard]] bool is_complete(PointId point) const { return seen_[point].open == 0; }
    /// The tests in which the pairs and the branches were seen, as far as those before `end` show them.
    [[nodiscard]] std::set<std::size_t> witnesses(std::size_t end) const;
    /// What has no pair, or was never taken.
    [[nodiscard]] Objectives holes() const;
    /// The status of everything. Throws a tool error if a proof contradicts a measurement, or a hole has no finding.
    [[nodiscard]] Coverage conclude(const Findings& findings) const;

private:
    /// The evaluations of a point that a later one may pair with.
    struct Seen {
        std::size_t open = 0;              ///< Its objectives without evidence.
        std::map<Half, Sighting> halves;   ///< Under masking, the first that shows each half,
        std::map<Bits, Sighting> vectors;  ///< and under unique cause the first with each vector.
    };

    /// Remembers the sighting, and returns an earlier one that it pairs with, or null.
    const Sighting* partner_of(const Half& half, const Sighting& sighting);

    const std::vector<Point>& points_;
    Criterion criterion_;
    std::vector<Seen> seen_;
    Coverage rows_;  ///< With no findings.
};

/// Gives a reason to each of the holes that has none.
void explain_the_rest(const Objectives& holes, Findings& findings, std::string_view reason);

}  // namespace hilt
