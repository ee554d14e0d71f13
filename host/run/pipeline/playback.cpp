#include "host/run/pipeline/playback.hpp"

#include <algorithm>

#include "hil/core/parallel.hpp"

namespace hilt {

void Playback::run(const Excerpt& excerpt, Meter* meter, Oracle* model,
                   const std::function<void(const PlayedBlock&)>& on_block) const {
    constexpr std::size_t worth_a_thread = 4096;
    Forecaster& forecast = predictor.forecaster(meter != nullptr);
    Questioner questioner(model);
    Rows rows = rows_of(excerpt.tests, design.interface.input_width(), design.interface.output_width());
    for (Rows::Part& part : rows.parts) part.test += excerpt.first_test;
    if (rows.parts.empty()) return;
    rows.parts.front().first_step = excerpt.first_step;
    rows.parts.back().ends_test = !excerpt.goes_on;
    Cutter cutter(std::make_shared<Rows>(std::move(rows)), forecast.block_steps());
    const bool measures_apart = meter != nullptr && rig.judged;
    Played responded;
    Played measured;
    for (Block block; cutter.next(block);) {
        questioner.ask(block, [&] {
            const auto netlist = in_background(block.steps < worth_a_thread ? 1 : jobs, [&] { forecast.run(block); });
            if (measures_apart) rig.measuring->play(block, &forecast.layout(), measured);
            rig.responder().play(block, meter != nullptr && !measures_apart ? &forecast.layout() : nullptr, responded);
            netlist.get();
        });
        if (meter != nullptr) meter->take(block, forecast, measures_apart ? measured : responded);
        if (measures_apart) check_response(design, block, forecast, measured.outputs);
        check_response(design, block, forecast, responded.outputs);
        on_block({block, forecast, responded.outputs, questioner.answers()});
    }
}

void Playback::respond(std::span<const Test> tests, Meter* meter, const OnResponse& on_response) const {
    const std::size_t width = design.interface.output_width();
    Trace actual;
    MaskedTrace predicted{Trace(), Trace()};
    run({tests}, meter, nullptr, [&](const PlayedBlock& played) {
        for (const Block::Piece& piece : played.block.pieces) {
            if (piece.first_step == 0) {
                actual = Trace(width, piece.ends_test ? piece.steps : tests[piece.test].steps());
                predicted = {actual, actual};
            }
            played.forecast.copy_outputs(piece, predicted);
            if (piece.steps != 0) {
                std::ranges::copy(played.actual.subspan(piece.begin * words_for(width), piece.steps * words_for(width)),
                                  actual.words(piece.first_step).data());
            }
            if (piece.ends_test)
                on_response(piece.test, std::exchange(actual, Trace()), std::exchange(predicted, {Trace(), Trace()}));
        }
    });
}

void check_response(const Design& design, const Block& block, const Forecaster& forecast,
                    std::span<const std::uint64_t> actual) {
    const std::size_t width = design.interface.output_width();
    const std::uint64_t* const ones = forecast.outputs(0);
    const std::uint64_t* const unknown = forecast.unknown_outputs(0);
    for (std::size_t i = 0; i < actual.size(); ++i) {
        if (((ones[i] ^ actual[i]) & ~unknown[i]) == 0) continue;
        const std::size_t at = i / words_for(width);
        const Block::Piece& piece = block.piece_at(at);
        check_response(design, block.rows->name(piece.test), piece.first_step + at - piece.begin,
                       forecast.known_outputs(at), Bits::from_words(width, actual.subspan(at * words_for(width))));
    }
}

}  // namespace hilt
