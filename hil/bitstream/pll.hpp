#pragma once

#include <optional>

#include "hil/bitstream/board.hpp"

namespace hilt {

/// A PLL's three dividers: it gives `oscillator / reference * feedback / output`.
struct PllSettings {
    unsigned reference = 1;
    unsigned feedback = 1;
    unsigned output = 1;
};

/// Settings within the family's limits that give exactly `link_hz`, if there are any.
std::optional<PllSettings> find_pll_settings(Family family, double clock_hz, double link_hz);

/// The FILTER_RANGE of an iCE40's PLL whose phase detector runs at `detector_hz`.
unsigned ice40_filter_range(double detector_hz);

}  // namespace hilt
