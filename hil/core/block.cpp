#include "hil/core/block.hpp"

#include <algorithm>

namespace hilt {

const Block::Piece& Block::piece_at(std::size_t step) const {
    return *std::prev(std::ranges::upper_bound(pieces, step, {}, &Piece::begin));
}

bool Cutter::next(Block& block) {
    block.pieces.clear();
    block.inputs.clear();
    block.unknown.clear();
    block.steps = 0;
    block.test = [excerpt = excerpt_](std::size_t test) -> const Test& {
        return excerpt.tests[test - excerpt.first_test];
    };
    while (test_ < excerpt_.tests.size() && block.steps < most_steps_) {
        const std::vector<Row>& rows = excerpt_.tests[test_].rows;
        Block::Piece& piece = block.pieces.emplace_back(
            Block::Piece{excerpt_.first_test + test_, step_, block.steps, 0, false, row_, repeated_});
        for (; row_ < rows.size(); ++row_, repeated_ = 0) {
            const std::uint64_t count = std::min(rows[row_].repeat - repeated_, most_steps_ - block.steps);
            const std::uint64_t* const words = rows[row_].inputs.words().data();
            for (std::uint64_t i = 0; i < count; ++i) {
                for (std::size_t word = 0; word < input_words_; ++word) block.inputs.push_back(words[word]);
            }
            if (const Bits& unknown = rows[row_].unknown; unknown.width() != 0) {
                block.unknown.resize(block.steps * input_words_);
                for (std::uint64_t i = 0; i < count; ++i)
                    block.unknown.insert(block.unknown.end(), unknown.words().begin(), unknown.words().end());
            }
            block.steps += count;
            repeated_ += count;
            if (repeated_ < rows[row_].repeat) break;
        }
        piece.steps = block.steps - piece.begin;
        step_ += piece.steps;
        if (row_ < rows.size()) break;
        piece.ends_test = ++test_ < excerpt_.tests.size() || !excerpt_.goes_on;
        row_ = step_ = 0;
    }
    if (!block.unknown.empty()) block.unknown.resize(block.inputs.size());
    return !block.pieces.empty();
}

}  // namespace hilt
