#pragma once

// The judgements and words that several exports share.

#include <optional>
#include <string>
#include <string_view>

#include "host/evidence/report/totals.hpp"

namespace hilt {

/// What each export says of a run on a virtual board.
inline constexpr std::string_view virtual_board_caveat = "the board was virtual: an emulator ran the tests";

struct CheckOutcome {
    Checks checks = Checks::unchecked;
    std::string reason;
};

/// The verdict of the whole run. As in the summary, closure under the limit is a failure.
CheckOutcome run_verdict(const Report& report, std::optional<double> fail_under);

/// "step 2: count is 0x1, but 0x2 was expected (vectors)".
std::string describe(const Mismatch& mismatch);

/// Why something is not covered, with the assumptions on which that rests.
std::string describe(const Finding& finding);

/// "true", "false" or "arm".
std::string outcome_name(const Report& report, Objective branch);

}  // namespace hilt
