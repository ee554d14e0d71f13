#pragma once

// What the target measured, kept until it is known which tests have passed. Of a test it keeps only the evaluations
// that could give something which its earlier ones do not, so its size does not depend on the tests' length.

#include <array>
#include <functional>
#include <set>
#include <vector>

#include "host/evidence/report/pairs.hpp"

namespace hilt {

class Ledger {
public:
    /// The points must outlive it.
    Ledger(const std::vector<Point>& points, Criterion criterion);

    /// As in Counter. An evaluation that is not observed is kept for its outcome alone.
    std::function<bool(PointId point, const Sighting& sighting)> is_observed;

    /// A test's evaluations come together, in the order of its steps.
    void add(PointId point, const Sighting& sighting, bool conditions_known);
    /// All that was kept. The ledger is then empty.
    std::vector<Measured> take();

private:
    struct Seen {
        std::size_t test = 0;
        bool is_used = false;
        std::array<bool, 2> outcomes{};
        std::array<Bits, 4> halves;  ///< By value and outcome: the conditions that have decided so.
        std::set<Bits> vectors;
    };

    bool is_new(Seen& seen, const Point& point, const Sighting& sighting) const;

    const std::vector<Point>& points_;
    Criterion criterion_;
    std::vector<Seen> seen_;
    std::vector<Measured> kept_;
};

/// Forms pairs from those of the report's evaluations whose tests are `wanted`.
Counter count(const Report& report, const std::function<bool(const TestResult&)>& wanted);
/// The same for the tests that earn coverage.
Counter count_passing(const Report& report);

/// Takes back each proof under an inferred reset that an evaluation of a test which opens otherwise goes against.
void withdraw_proofs(const Report& report, Findings& findings);
/// Does that, and gives its reason to each hole that only failed tests cover. Throws a tool error if a test goes
/// against any other proof.
void blame_failures(const Report& report, Findings& findings);
/// Gives a reason to each of the holes that has none.
void explain_the_rest(const Objectives& holes, Findings& findings, std::string_view reason);

}  // namespace hilt
