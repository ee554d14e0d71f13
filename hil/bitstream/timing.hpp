#pragma once

// nextpnr constrains no path between two clocks, and a step has several. So hilt judges every path itself.

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "hil/bitstream/board.hpp"
#include "hil/bitstream/nextpnr_report.hpp"

namespace hilt {

/// One path, and the time that a step gives it.
struct PathCheck {
    std::string name;
    double nanoseconds = 0;
    double margin = 0;     ///< For the clock buffers, in ns.
    bool in_step = false;  ///< Whether a longer step gives it more time. If not, it has one link clock.
    std::size_t lost = 0;  ///< The link clocks of a step that it cannot use.
    bool on_bus = false;   ///< It has one clock of a FIFO's bus, and not of the link.
};

/// The paths of one placed and routed image.
class Timing {
public:
    /// `asynchronous_resets` tells whether the design has registers that a reset changes between clock edges.
    /// `lateness` is as in ClockCrossings.
    Timing(const Board& board, std::span<const TimedPath> paths, bool asynchronous_resets, double lateness = 0);

    /// The fastest link clock, in Hz, that the paths of a single link clock allow.
    [[nodiscard]] double link_fmax() const;
    /// The same for the clock of a FIFO link's bus, or 0 if there is none.
    [[nodiscard]] double bus_fmax() const;
    /// How fast the harness can run, as a share of what it must: the less of the two clocks' shares.
    [[nodiscard]] double harness_share() const;
    /// The fastest steps, in Hz, that the other paths allow with this divider. At most `link_fmax() / divider` is
    /// of use, which is the answer if there are none.
    [[nodiscard]] double design_fmax(std::size_t divider) const;
    /// The least divider with which those paths meet timing at the board's link clock.
    [[nodiscard]] std::size_t least_divider() const;
    /// One line for each path: what it takes, and what it may take.
    [[nodiscard]] std::string table(std::size_t divider) const;

private:
    double link_hz_;
    double bus_hz_;
    std::vector<PathCheck> checks_;
};

}  // namespace hilt
