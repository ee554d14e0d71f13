#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "hil/core/target.hpp"
#include "host/model/vectors/oracle.hpp"
#include "host/run/pipeline/cross_check.hpp"

namespace hilt {

/// What everyone said of a block. Each column has a packed vector for each step, as in Trace.
struct PlayedBlock {
    Block block;
    std::vector<std::size_t> opening_steps;  ///< By piece: how many of its first steps belong to an opening with reset.
    Prediction predicted;
    Played simulated;
    std::optional<Played> on_device;  ///< Its responses are then the ones to judge.
    Answers modelled;                 ///< Empty without a model.
    /// Of the outputs that the prediction leaves unknown: those that the solver has shown to have one value, and those
    /// that can differ. Both are empty unless it was asked.
    std::vector<std::uint64_t> solved;
    std::vector<std::uint64_t> differing;
    // For a source that knows better than the netlist what happened when its rows were recorded.
    bool has_compared_recorded = false;  ///< So the judge does not.
    std::vector<bool> in_doubt;          ///< By step, or empty. Such a step earns only what `confirm` leaves of it.
    std::function<Known(std::size_t step, const Evaluation& evaluation, Known known)> confirm;

    [[nodiscard]] const Played& response() const { return on_device ? *on_device : simulated; }
    [[nodiscard]] std::size_t output_words() const { return words_for(block.rows->output_width); }
    [[nodiscard]] bool is_in_doubt(std::size_t step) const { return !in_doubt.empty() && in_doubt[step]; }
    /// Sets `opening_steps` for the block.
    void find_openings(const Interface& interface);
    /// A copy of one piece, without the records.
    [[nodiscard]] PlayedBlock slice(std::size_t piece) const;

    /// Calls `visit(begin, end, label, is_open)` for each stretch of a piece's steps that have one label, and are
    /// either all in the opening or all after it.
    template <typename Visit>
    void for_each_stretch(std::size_t index, const Visit& visit) const {
        const Rows& rows = *block.rows;
        const Block::Piece& piece = block.pieces[index];
        const std::size_t open = piece.begin + opening_steps[index];
        const std::size_t end = piece.begin + piece.steps;
        auto next = std::ranges::upper_bound(rows.labels, piece.first_row, {}, &Rows::Label::begin);
        const Rows::Label* label = &rows.label(piece.first_row);
        std::size_t row = piece.first_row;
        std::uint64_t repeated = piece.first_repeat;
        for (std::size_t begin = piece.begin; begin < end; label = begin < end ? &*next++ : nullptr) {
            std::size_t stop = next == rows.labels.end() ? end : begin;
            for (; stop < end && row < next->begin; ++row)
                stop += std::min<std::uint64_t>(rows.repeat(row) - std::exchange(repeated, 0), end - stop);
            const std::size_t middle = std::clamp(open, begin, stop);
            if (begin < middle) visit(begin, middle, *label, false);
            if (middle < stop) visit(middle, stop, *label, true);
            begin = stop;
        }
    }
};

}  // namespace hilt
