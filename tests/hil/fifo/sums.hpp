#pragma once

// A run of the 64-bit accumulator of tests/hil/bitstream/designs.hpp, as a whole image.

#include <random>
#include <utility>

#include "hil/bitstream/sources.hpp"
#include "hil/board/block_player.hpp"

namespace hilt::testing {

/// Writes a plan's sources to `folder`, where the emulator can load them without a bitstream.
inline BuiltImage exported(const ImagePlan& plan, const fs::path& folder) {
    export_image(plan, folder);
    return {folder, verilog_names(plan), plan.input_width, plan.output_width, plan.probe_width, plan.board.usb.kind};
}

/// Plays random inputs from power-up, and says whether every response is the sum that is worked out here.
inline bool gives_right_sums(Stream& stream, std::size_t steps) {
    std::mt19937_64 random(1);
    Test test;
    Trace sums(64, steps);
    for (std::uint64_t step = 0, sum = 0; step < steps; ++step) {
        const std::uint64_t input = random();
        test.rows.push_back({.inputs = Bits(64, input)});
        sums.words(step)[0] = sum;
        sum += input;
    }
    Trace responses;
    play_tests(stream, std::span(&test, 1), 64, [&](std::size_t, Trace given, bool) { responses = std::move(given); });
    return responses == sums;
}

}  // namespace hilt::testing
