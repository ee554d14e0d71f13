#pragma once

#include <string>
#include <vector>

#include "host/evidence/report/report.hpp"

namespace hilt {

/// What the summary says of a run on a board. Nothing for another target.
std::vector<Note> board_notes(const Report& report);

/// As in `12 MHz` or `62.5 kHz`.
std::string frequency_text(double hertz);

}  // namespace hilt
