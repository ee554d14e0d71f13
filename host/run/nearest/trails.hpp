#pragma once

// A signal that was never true has operands, or a next state, that were never true either, unless they were true only
// at different times. Following those back leads to the branches that could have made it true.

#include <cstdint>
#include <map>
#include <vector>

#include "host/run/nearest/activity.hpp"
#include "host/run/nearest/needs.hpp"
#include "host/run/nearest/setters.hpp"

namespace hilt::nearest {

class Trails {
public:
    /// All must outlive it.
    Trails(const std::vector<Point>& points, const Needs& needs, const Activity& activity);

    /// The untaken branches of other points to which the missing signals of a stop lead first.
    std::vector<Branch> behind(const Stop& stop);

private:
    [[nodiscard]] std::vector<Turn> turns() const;
    void mark(const Turn& turn);
    /// The missing signals that the stop waits on.
    [[nodiscard]] Word awaited(const Stop& stop) const;
    /// Adds what lies behind a missing signal to `found`, or else to the queue.
    void follow(Lit lit, std::vector<Branch>& found);
    void enqueue(Lit lit);

    const std::vector<Point>& points_;
    const Needs& needs_;
    const Activity& activity_;
    std::map<PointId, std::vector<const Probe*>> probes_;
    Setters setters_;
    std::map<Lit, Branch> marks_;  ///< The signals that would take a branch which tests get to.
    Word queue_;
    std::vector<bool> is_queued_;  ///< By literal.
    std::uint64_t work_ = 0;
};

}  // namespace hilt::nearest
