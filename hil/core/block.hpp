#pragma once

// Tests are run a block at a time, so that memory does not grow with their length, nor overhead with their number.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "hil/core/test.hpp"

namespace hilt {

/// The steps of consecutive tests, end to end. The first may have begun in the block before, and the last may go on.
struct Block {
    struct Piece {
        std::size_t test = 0;
        std::uint64_t first_step = 0;  ///< In the test.
        std::size_t begin = 0;         ///< In the block.
        std::size_t steps = 0;
        bool ends_test = true;
        std::size_t first_row = 0;       ///< Among those that `test` gives.
        std::uint64_t first_repeat = 0;  ///< The steps of that row that came before.
    };

    std::vector<Piece> pieces;
    std::size_t steps = 0;
    std::vector<std::uint64_t> inputs;  ///< A packed vector for each step, as in Trace.
    /// Like `inputs`, the bits that Row::unknown has. Empty if no step has any.
    std::vector<std::uint64_t> unknown;
    /// A piece's test, or as much of it as its excerpt has. It may be slow, and its result lasts until the next call.
    std::function<const Test&(std::size_t test)> test;

    /// The piece that holds a step of the block.
    [[nodiscard]] const Piece& piece_at(std::size_t step) const;
};

/// Some consecutive tests out of more. The first may lack rows at its start, and the last at its end.
struct Excerpt {
    std::span<const Test> tests;
    std::size_t first_test = 0;
    std::uint64_t first_step = 0;
    bool goes_on = false;  ///< The last test does.
};

/// Cuts tests into blocks.
class Cutter {
public:
    /// The tests must outlive it, and its blocks.
    Cutter(const Excerpt& excerpt, std::size_t input_width, std::size_t most_steps)
        : excerpt_(excerpt), input_words_(words_for(input_width)), most_steps_(most_steps), step_(excerpt.first_step) {}

    /// False if no test is left. A test without steps gets a piece too.
    bool next(Block& block);

private:
    Excerpt excerpt_;
    std::size_t input_words_;
    std::size_t most_steps_;
    std::size_t test_ = 0;
    std::size_t row_ = 0;
    std::uint64_t repeated_ = 0;  ///< Steps of the row that earlier blocks have.
    std::uint64_t step_;
};

}  // namespace hilt
