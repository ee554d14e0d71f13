#pragma once

// What the target measured, kept until it is known which tests have passed. Of a test it keeps only the evaluations
// that could give something which its earlier ones do not, so its size does not depend on the tests' length.

#include <array>
#include <functional>
#include <set>
#include <vector>

#include "host/model/coverage/results.hpp"

namespace hilt {

class Recorder {
public:
    /// The points must outlive it.
    Recorder(const std::vector<Point>& points, Criterion criterion);

    /// Under the observable criterion: whether flipping an evaluation changes a checked output. Until it is set, none
    /// does. An evaluation that is not observed is kept for its outcome alone.
    std::function<bool(PointId point, const Sighting& sighting)> is_observed;

    /// A test's evaluations come together, in the order of its steps.
    void add(PointId point, const Sighting& sighting, bool conditions_known);
    /// All that was kept. The recorder is then empty.
    std::vector<Measured> take();

private:
    struct Seen {
        std::size_t test = 0;
        bool is_used = false;
        std::array<bool, 2> outcomes{};
        std::vector<bool> halves;  ///< By Half::number().
        std::set<Bits> vectors;
    };

    bool is_new(PointId point, const Sighting& sighting);

    const std::vector<Point>& points_;
    Criterion criterion_;
    std::vector<Seen> seen_;
    std::vector<Measured> kept_;
};

}  // namespace hilt
