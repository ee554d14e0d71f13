#include "hil/core/block.hpp"

#include <algorithm>

namespace hilt {

const Block::Piece& Block::piece_at(std::size_t step) const {
    return *std::prev(std::ranges::upper_bound(pieces, step, {}, &Piece::begin));
}

bool Cutter::next(Block& block) {
    const Rows& rows = *rows_;
    block.rows = rows_;
    block.pieces.clear();
    std::size_t steps = 0;
    while (!has_ended() && steps < most_steps_) {
        const Rows::Part& part = rows.parts[part_];
        const std::size_t end = part.begin + part.count;
        Block::Piece piece{part.test, part.first_step + done_, steps, 0, false, row_, repeated_};
        if (rows.repeats.empty()) row_ += piece.steps = std::min(end - row_, most_steps_ - steps);
        while (row_ < end && steps + piece.steps < most_steps_) {
            const std::uint64_t count = std::min(rows.repeats[row_] - repeated_, most_steps_ - steps - piece.steps);
            piece.steps += count;
            repeated_ += count;
            if (repeated_ < rows.repeats[row_]) break;
            repeated_ = 0;
            ++row_;
        }
        steps += piece.steps;
        done_ += piece.steps;
        if (row_ == end) {
            piece.ends_test = part.ends_test;
            done_ = 0;
            ++part_;
        }
        if (piece.steps == 0 && !piece.ends_test) continue;
        block.pieces.push_back(piece);
        // Whoever goes on from the last block's state does so in the first step, which must not be another test's.
        if (piece.steps == 0 && piece.first_step != 0) break;
    }
    block.steps = steps;
    if (block.pieces.empty()) return false;
    expand(rows.inputs, rows.input_width, block, block.inputs);
    expand(rows.unknown, rows.input_width, block, block.unknown);
    expand(rows.expected, rows.output_width, block, block.expected);
    expand(rows.care, rows.output_width, block, block.care);
    return true;
}

void Cutter::expand(const std::vector<std::uint64_t>& column, std::size_t width, const Block& block,
                    std::vector<std::uint64_t>& into) const {
    const std::size_t words = column.empty() ? 0 : words_for(width);
    const std::uint64_t* from = column.data() + (block.pieces.front().first_row * words);
    if (words == 0 || rows_->repeats.empty()) {
        into.assign(from, from + (block.steps * words));
        return;
    }
    into.resize(block.steps * words);
    const std::uint64_t* repeat = &rows_->repeats[block.pieces.front().first_row];
    for (std::uint64_t step = 0, repeated = block.pieces.front().first_repeat; step < block.steps; ++step, ++repeated) {
        for (; repeated == *repeat; repeated = 0, ++repeat) from += words;
        for (std::size_t word = 0; word < words; ++word) into[(step * words) + word] = from[word];
    }
}

}  // namespace hilt
