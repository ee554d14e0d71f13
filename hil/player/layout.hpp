#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "hil/player/mark.hpp"

namespace hilt {

/// The shape of one of the player's buffers. A vector or response takes as many words as it needs.
struct BufferLayout {
    std::size_t word_bytes = 0;
    std::size_t depth = 0;  ///< In words.
};

/// How the player keeps vectors and responses in block RAM, and what follows from that.
struct PlayerLayout {
    BufferLayout vectors;
    BufferLayout responses;
    std::size_t least_divider = 0;  ///< The fewest link clocks that a step may take.
    std::size_t block_rams = 0;     ///< At most: synthesis drops those that hold only padding.
    std::size_t burst_steps = 0;    ///< How many distinct vectors surely play unbroken.

    /// The layout parameters of the Verilog module `hilt_player`.
    [[nodiscard]] std::vector<std::pair<std::string, std::size_t>> parameters() const;
};

/// The layout with the longest bursts, up to about 1,024 steps, that fits `block_rams` 4-kbit iCE40 RAMs and keeps up
/// with `divider`. If none keeps up, the one with the smallest `least_divider`; nothing if none fits.
/// A width of 0 counts as 1. The input bits include the mark, if there is one.
std::optional<PlayerLayout> choose_layout(std::size_t input_bits, std::size_t output_bits, std::size_t divider,
                                          std::size_t block_rams, Mark mark = Mark::none);

}  // namespace hilt
