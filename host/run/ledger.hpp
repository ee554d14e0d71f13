#pragma once

// What the target measured, kept until it is known which tests have passed. Of a test it keeps only the evaluations
// that could give something which its earlier ones do not, so its size does not depend on the tests' length.

#include <set>
#include <vector>

#include "host/evidence/report.hpp"

namespace hilt {

class Ledger {
public:
    /// The points must outlive it.
    Ledger(const std::vector<Point>& points, Criterion criterion);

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

}  // namespace hilt
