#pragma once

#include <string>

#include "hil/bitstream/board.hpp"

namespace hilt {

/// Reads and checks a board's TOML text. The board is named after `file`, which errors give as their place.
Board parse_board(const std::string& text, const std::string& file);

}  // namespace hilt
