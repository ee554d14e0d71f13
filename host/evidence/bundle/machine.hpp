#pragma once

#include <string>
#include <utility>
#include <vector>

namespace hilt {

using Facts = std::vector<std::pair<std::string, std::string>>;

/// This computer's name, system and architecture.
Facts describe_host();

/// The version of each tool and library that a result rests on, with those for bitstreams if asked.
Facts tool_versions(bool with_board_tools);

}  // namespace hilt
