#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "hil/core/error.hpp"
#include "hil/core/files.hpp"

namespace hilt::assess {

/// Writes the cases into an empty folder, starts `program` there for each run of `answers`, and gives `show` a line for
/// each case as it is decided, then what differed, and at last the verdict. The status is `passed` if every case had
/// its answers, else `check_failed`.
ExitStatus run_assessment(const fs::path& program, std::string_view answers, const fs::path& folder,
                          const std::function<void(const std::string&)>& show);

}  // namespace hilt::assess
