#include "hil/core/target.hpp"

#include <span>

namespace hilt {

Trace play_test(Target& target, const Interface& interface, const Test& test) {
    constexpr std::size_t block_steps = 4096;
    Trace outputs(interface.output_width(), test.steps());
    Cutter cutter(std::span(&test, 1), interface.input_width(), interface.output_width(), block_steps);
    Played played;
    for (Block block; cutter.next(block);) {
        if (block.steps == 0) break;
        target.play(block, nullptr, played);
        if (played.failure) throw Error(ExitStatus::tool_failed, *played.failure);
        std::ranges::copy(played.outputs, outputs.words(block.pieces.front().first_step).data());
    }
    return outputs;
}

}  // namespace hilt
