#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <vector>

#include "host/model/design/options.hpp"

namespace hilt {

struct Stamping {
    std::vector<std::string> lines;  ///< What was done to each waiver that had no valid stamp, or why nothing was.
    std::size_t stamped = 0;
    std::size_t renewed = 0;
    std::size_t kept = 0;  ///< Their stamps were right.
    std::size_t stale = 0;
    std::size_t left_out = 0;  ///< They are in black boxes.
};

/// Gives each waiver in the file that has no stamp the one of its decision. A stale stamp is replaced only by one of
/// `renewals`, so only for logic that a person has named. Throws an input error, and changes nothing, if a renewal is
/// the stamp of no waiver's decision.
Stamping stamp_waivers(const fs::path& file, DesignOptions design, const std::set<std::string>& renewals);

}  // namespace hilt
