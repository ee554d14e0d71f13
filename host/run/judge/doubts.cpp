// The part of Judge that settles what three-valued simulation leaves open in the pieces that it has held back.

#include <algorithm>

#include "host/run/judge/judge.hpp"
#include "host/run/oracle/unknown_inputs.hpp"

namespace hilt {
namespace {

std::uint64_t* words_at(Trace& trace, const PlayedBlock& piece) {
    return trace.words(0).data() + (piece.block.pieces.front().first_step * piece.output_words());
}

/// The steps of a whole test's trace that a piece has.
std::vector<std::uint64_t> part_of(Trace& trace, const PlayedBlock& piece) {
    const std::uint64_t* const first = words_at(trace, piece);
    return {first, first + piece.simulated.outputs.size()};
}

}  // namespace

Test Judge::held_test() const {
    const Block& first = held_.front().block;
    const std::uint64_t before = first.pieces.front().first_step;
    Test test = before == 0 ? Test{first.rows->name(first.pieces.front().test)} : recall(before);
    for (const PlayedBlock& held : held_) {
        const Block::Piece& piece = held.block.pieces.front();
        std::uint64_t repeated = piece.first_repeat;
        for (std::uint64_t left = piece.steps, index = piece.first_row; left != 0; ++index) {
            Row row = held.block.rows->row(index);
            left -= row.repeat = std::min(row.repeat - std::exchange(repeated, 0), left);
            test.append(std::move(row));
        }
    }
    return test;
}

void Judge::ask_for_any_inputs(const Test& test) {
    const Trace none(outputs.width(), test.steps());
    MaskedTrace simulated{none, none};
    for (const PlayedBlock& piece : held_) {
        std::ranges::copy(piece.simulated.outputs, words_at(simulated.value, piece));
        std::ranges::transform(piece.predicted.unknown_outputs, words_at(simulated.care, piece), std::bit_not());
    }
    MaskedTrace expected = expect_for_any_inputs(model(), test, simulated);
    for (PlayedBlock& piece : held_) piece.modelled = {part_of(expected.value, piece), part_of(expected.care, piece)};
    if (const std::uint64_t step = decided_steps(test); step != test.steps()) judged_.sampled_from = step;
}

void Judge::ask_solver(const Test& test) {
    Trace asked(outputs.width(), test.steps());
    for (const PlayedBlock& piece : held_) {
        expected_.look_at(piece, oracle_);
        std::uint64_t* const words = words_at(asked, piece);
        piece.for_each_stretch(0, [&](std::size_t begin, std::size_t end, const Rows::Label& label, bool is_open) {
            for (std::size_t i = begin * piece.output_words(); i < end * piece.output_words(); ++i)
                words[i] = expected_.at(i, label.origin == Origin::recorded, is_open).doubtful;
        });
    }
    Resolution resolution = solver_.resolve(test, std::move(asked), work);
    for (PlayedBlock& piece : held_) {
        piece.solved = part_of(resolution.known, piece);
        piece.differing = part_of(resolution.unknown, piece);
    }
    judged_.sources = std::move(resolution.sources);
}

}  // namespace hilt
