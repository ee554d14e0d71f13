#pragma once

// Tests are run a block at a time, so that memory does not grow with their length, nor overhead with their number.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "hil/core/rows.hpp"

namespace hilt {

/// The steps of consecutive tests, end to end. The first may have begun in the block before, and the last may go on.
struct Block {
    struct Piece {
        std::size_t test = 0;
        std::uint64_t first_step = 0;  ///< In the test.
        std::size_t begin = 0;         ///< In the block.
        std::size_t steps = 0;
        bool ends_test = true;
        std::size_t first_row = 0;       ///< In `rows`.
        std::uint64_t first_repeat = 0;  ///< The steps of that row that came before.
    };

    /// What it was cut from. Blocks that follow each other cover all of one Rows before any of the next.
    std::shared_ptr<const Rows> rows;
    std::vector<Piece> pieces;
    std::size_t steps = 0;
    // As in Rows, for each step.
    std::vector<std::uint64_t> inputs;
    std::vector<std::uint64_t> unknown;
    std::vector<std::uint64_t> expected;
    std::vector<std::uint64_t> care;

    /// The piece that holds a step of the block.
    [[nodiscard]] const Piece& piece_at(std::size_t step) const;
};

/// Cuts rows into blocks.
class Cutter {
public:
    Cutter(std::shared_ptr<const Rows> rows, std::size_t most_steps)
        : rows_(std::move(rows)), most_steps_(most_steps) {}
    /// For whole tests.
    Cutter(std::span<const Test> tests, std::size_t input_width, std::size_t output_width, std::size_t most_steps)
        : Cutter(std::make_shared<Rows>(rows_of(tests, input_width, output_width)), most_steps) {}

    [[nodiscard]] bool has_ended() const { return part_ == rows_->parts.size(); }
    /// False if no test is left. A test without steps gets a piece too.
    bool next(Block& block);

private:
    void expand(const std::vector<std::uint64_t>& column, std::size_t width, const Block& block,
                std::vector<std::uint64_t>& into) const;

    std::shared_ptr<const Rows> rows_;
    std::size_t most_steps_;
    std::size_t part_ = 0;
    std::size_t row_ = 0;
    std::uint64_t repeated_ = 0;  ///< Steps of the row that earlier blocks have.
    std::uint64_t done_ = 0;      ///< The same, of the part.
};

}  // namespace hilt
