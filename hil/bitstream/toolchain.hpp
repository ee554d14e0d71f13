#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "hil/core/tools.hpp"

namespace hilt {

/// Throws a tool error that says how to install a tool for boards, if it is missing.
void require_tool(Tool tool);

/// Runs such a tool, or throws that error.
ProcessResult run_tool(Tool tool, std::vector<std::string> arguments, const fs::path& folder,
                       const Deadline& deadline = {});

/// The end of a tool's output, where its errors are, without progress bars.
std::string last_lines(std::string_view output);

/// The number in a file that Yosys's `select -count` wrote.
std::size_t read_count(const fs::path& file);

}  // namespace hilt
