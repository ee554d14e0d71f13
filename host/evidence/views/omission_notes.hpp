#pragma once

// What was left out of the count, in words that every view of a report shares.

#include <string>
#include <vector>

#include "host/evidence/report/section.hpp"
#include "host/model/design/omissions.hpp"

namespace hilt {

/// What a verdict must add, as "12 conditions and 8 branches were left out". Empty if nothing was.
std::string omission_caveat(const Omissions& omissions);

/// For the summary. They name at most `listed` instances of each kind.
std::vector<Note> omission_notes(const Omissions& omissions, std::size_t listed);

/// One line for each.
std::string to_text(const LeftOut& part);
std::string to_text(const BlackBox& box);

}  // namespace hilt
