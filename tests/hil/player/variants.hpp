#pragma once

#include <cstddef>
#include <cstdint>

#include <PlainPlayer.h>
#include <PlainPlayer___024root.h>
#include <TinyPlayer.h>
#include <TinyPlayer___024root.h>
#include <WidePlayer.h>
#include <WidePlayer___024root.h>

#include "hil/player/mark.hpp"

namespace hilt::testing {

/// The parameters with which CMakeLists.txt verilates a player.
struct Variant {
    std::size_t input_bits;
    std::size_t output_bits;
    std::uint64_t idle_inputs;
    std::uint64_t divider;
    std::size_t burst_steps;
    Mark mark = Mark::none;
    unsigned clocks = 1;
};

inline constexpr std::uint64_t image_id = 0x0123456789abcdef;

/// The fastest step, with as many words to a vector as that allows.
struct Plain {
    using Model = PlainPlayer;
    static constexpr Variant variant{32, 32, 5, 4, 255};
};

/// Less than a byte each way, and clocks to spare.
struct Tiny {
    using Model = TinyPlayer;
    static constexpr Variant variant{1, 3, 0, 7, 255};
};

/// Several words to a record, the last partly used, and no clock to spare on either side. Its top input is a mark,
/// and it has three clocks.
struct Wide {
    using Model = WidePlayer;
    static constexpr Variant variant{105, 203, 0, 9, 35, Mark::rest, 3};
};

}  // namespace hilt::testing
