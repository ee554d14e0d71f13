#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hil/core/error.hpp"
#include "hil/core/files.hpp"

namespace hilt::cli {

/// The state of something that hilt needs.
struct Check {
    std::string name;
    fs::path path;
    std::string version;                ///< As the tool itself gives it.
    std::optional<Diagnostic> problem;  ///< Absent if it works.
    bool is_optional = false;           ///< The Verilator target works without it.
};

/// Starts each tool, compiles and runs a small program, and writes to the cache.
std::vector<Check> check_health();

}  // namespace hilt::cli
