#pragma once

// What results say of a design's clocks, in words that every view of a report shares.

#include <string>
#include <vector>

#include "host/evidence/report/report.hpp"
#include "host/evidence/report/section.hpp"

namespace hilt {

/// Its name, its kind and any period, as "clk, rising edge, period 10". A lone pulsed clock needs no kind.
std::string describe(const Clock& clock, const Interface& interface);

/// How long a test opens with reset, as "3 steps".
std::string describe_opening(const Interface& interface);

/// What no proof about this design speaks of. Empty unless it has several clocks.
std::vector<std::string> outside_proofs(const Interface& interface);

/// What a reader must know of the clocks before trusting the results: that, their periods, and any races.
std::vector<Note> clock_notes(const Report& report);

}  // namespace hilt
