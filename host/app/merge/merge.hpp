#pragma once

// A merged folder keeps each of its runs whole, and merging starts again from those. So the order and the grouping of
// merges make no difference, and nothing counts twice.

#include <span>

#include "host/evidence/report/report.hpp"

namespace hilt {

/// The union of the runs in these folders, without requirements or waivers applied; the files of those that the folders
/// have are among its inputs. Throws an input error unless all are whole, of one design, and under one criterion.
Report merge_folders(std::span<const fs::path> folders);

}  // namespace hilt
