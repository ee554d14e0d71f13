#include "host/run/pipeline/played_block.hpp"

#include "hil/core/opening.hpp"

namespace hilt {

void PlayedBlock::find_openings(const Interface& interface) {
    const Rows::Part* part = &block.rows->part_of(block.pieces.front().test);
    opening_steps.clear();
    for (const Block::Piece& piece : block.pieces) {
        const std::uint64_t length = part->first_step == 0 ? opening_length(*block.rows, *part, interface) : 0;
        opening_steps.push_back(
            piece.first_step < length ? std::min<std::uint64_t>(length - piece.first_step, piece.steps) : 0);
        ++part;
    }
}

PlayedBlock PlayedBlock::slice(std::size_t piece) const {
    Block::Piece own = block.pieces[piece];
    const std::size_t begin = std::exchange(own.begin, 0);
    const auto cut = [&](const std::vector<std::uint64_t>& column, std::size_t words) {
        if (column.empty()) return column;
        return std::vector(column.data() + (begin * words), column.data() + ((begin + own.steps) * words));
    };
    const auto inputs = [&](const auto& column) { return cut(column, words_for(block.rows->input_width)); };
    const auto outputs = [&](const auto& column) { return cut(column, output_words()); };
    const auto of_target = [&](const Played& played) {
        if (played.steps < begin + own.steps) return Played();
        return Played{.outputs = outputs(played.outputs),
                      .inherited_outputs = outputs(played.inherited_outputs),
                      .steps = own.steps};
    };
    return {{block.rows,
             {own},
             own.steps,
             inputs(block.inputs),
             inputs(block.unknown),
             outputs(block.expected),
             outputs(block.care)},
            {opening_steps[piece]},
            {outputs(predicted.outputs), outputs(predicted.unknown_outputs)},
            of_target(simulated),
            on_device ? std::optional(of_target(*on_device)) : std::nullopt,
            {outputs(modelled.value), outputs(modelled.care)},
            outputs(solved),
            outputs(differing),
            has_compared_recorded};
}

}  // namespace hilt
