#pragma once

// The design's clocks rise on one edge of the link's, but each has its own way to its registers. Data from an early
// clock must not overtake a late one. No slower step would cure that, and nextpnr does not check it.

#include <optional>
#include <string>

#include "hil/bitstream/sdf.hpp"

namespace hilt {

/// What a hold time must have to spare, in ns, since the delays are those of one speed of the chip.
inline constexpr double hold_margin = 0.25;

/// The shortest path to an input of one of the design's registers.
struct HoldPath {
    std::string from;  ///< The output that it starts at.
    std::string to;
    double skew = 0;   ///< How much later its end is clocked than its start, in ns.
    double slack = 0;  ///< In ns.
};

struct ClockCrossings {
    /// How long after the link's clock the last register gets the launch clock or one of the design's, in ns.
    double lateness = 0;
    std::optional<HoldPath> worst;  ///< The one with the least slack.

    [[nodiscard]] bool meets_hold() const { return !worst || worst->slack >= hold_margin; }
};

/// Follows the clocks from the buffers in firmware/boards/ice40/clocks.v.in. The next launch comes `link_ns` after the
/// design's edge.
ClockCrossings check_crossings(const Delays& delays, double link_ns);

}  // namespace hilt
