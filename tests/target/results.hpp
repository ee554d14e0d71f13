#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "hil/core/target.hpp"

namespace hilt::testing {

/// All that a target delivered.
struct Results {
    std::vector<Trace> responses;
    std::vector<std::vector<Evaluation>> steps;

    friend bool operator==(const Results&, const Results&) = default;
};

/// The evaluations of one step that are in no record.
inline std::vector<Evaluation> loose_in(const Played& played, std::size_t step) {
    std::vector<Evaluation> evaluations;
    for (const Played::Loose& loose : std::ranges::equal_range(played.loose, step, {}, &Played::Loose::step))
        evaluations.push_back(loose.evaluation);
    return evaluations;
}

/// Plays the tests in blocks of `block_steps`.
inline Results run(Target& target, const Interface& interface, const std::vector<Test>& tests, bool measure,
                   std::size_t block_steps = 1000) {
    const std::size_t width = interface.output_width();
    const RecordLayout all_loose;
    Results results;
    Cutter cutter(tests, interface.input_width(), width, block_steps);
    Played played;
    for (Block block; cutter.next(block);) {
        target.play(block, measure ? &all_loose : nullptr, played);
        if (played.failure) throw Error(ExitStatus::tool_failed, *played.failure);
        for (const Block::Piece& piece : block.pieces) {
            if (piece.first_step == 0) results.responses.emplace_back(width);
            for (std::size_t step = piece.begin; step < piece.begin + piece.steps; ++step) {
                results.responses.back().push_back(
                    Bits::from_words(width, std::span(played.outputs).subspan(step * words_for(width))));
                if (measure) results.steps.push_back(loose_in(played, step));
            }
        }
    }
    return results;
}

}  // namespace hilt::testing
