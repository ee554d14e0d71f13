#pragma once

#include <span>
#include <string>

#include "hil/bitstream/board.hpp"

namespace hilt {

/// Reads and checks a board's TOML text. The board is named after `file`, which errors give as their place.
/// One that is wired as a `known` board is takes from that the USB names and the held pins that it does not give.
Board parse_board(const std::string& text, const std::string& file, std::span<const Board> known = {});

}  // namespace hilt
