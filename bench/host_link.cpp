// Times the host's part of a board run with no board and no USB: it encodes and frames random tests, then unframes and
// decodes the responses, and judges them against the expected values and the simulation. The baseline is a bare CRC-32
// of the same bytes.
//
// usage: hilt-bench-host-link DESIGN

#include <chrono>
#include <exception>
#include <random>

#include <fmt/format.h>

#include "bench/recorded_link.hpp"
#include "constants/hilt_player_protocol.hpp"
#include "hil/board/block_player.hpp"
#include "hil/player/codec.hpp"
#include "host/frontend/load.hpp"
#include "host/model/vectors/traces.hpp"
#include "host/run/judge/judge.hpp"

namespace {

using namespace hilt;

constexpr std::size_t total_steps = 1 << 20;

template <typename Work>
double seconds_for(const Work& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return Deadline::Seconds(std::chrono::steady_clock::now() - start).count();
}

/// Random tests with their expected values, and the bytes that cross the link for them.
struct Workload {
    Workload(const Design& design, Predictor& predictor, std::size_t length) {
        std::mt19937 random(1);
        const std::size_t response_bytes = (design.interface.output_width() + 7) / 8;
        while (tests.size() < total_steps / length) {
            Test test{"random"};
            while (test.rows.size() < length) {
                Bits inputs(design.interface.input_width());
                for (std::size_t bit = 0; bit < inputs.width(); ++bit) inputs.set(bit, random() % 2 != 0);
                test.rows.push_back({inputs, Masked::unchecked(design.interface.output_width())});
            }
            const MaskedTrace outputs = predictor.outputs(test);
            const Rows rows = rows_of(std::span(&tests.emplace_back(with_expected(test, outputs)), 1),
                                      design.interface.input_width(), design.interface.output_width());
            encode_part(rows, rows.parts.front(), commands);
            for (std::size_t step = 0; step < length; ++step) {
                const auto* bytes = reinterpret_cast<const std::uint8_t*>(outputs.value.words(step).data());
                answers.insert(answers.end(), bytes, bytes + response_bytes);
            }
            answers.push_back(player_protocol::end_unbroken);
        }
        Cutter cutter(tests, design.interface.input_width(), design.interface.output_width(), predictor.block_steps());
        for (PlayedBlock played; cutter.next(played.block); blocks.push_back(played)) {
            played.find_openings(design.interface);
            predictor.predict(played.block, played.predicted);
            played.simulated.outputs = played.predicted.outputs;
        }
    }

    std::vector<Test> tests;
    std::vector<PlayedBlock> blocks;
    Bytes commands;
    Bytes answers;
};

/// The seconds from the first command to the last verdict.
double play(ByteLink& link, const Workload& load, const Design& design) {
    std::vector<PlayedBlock> blocks = load.blocks;
    std::uint64_t checked_bits = 0;
    Judge judge(design, nullptr, OracleKind::vectors);
    judge.on_test = [&](const Judged& judged) {
        checked_bits += judged.has_failed() ? 0 : judged.verdict.checked_bits;
        return true;
    };
    judge.recall = [](std::uint64_t) -> Test { throw std::logic_error("the design has unknown outputs"); };

    Stream stream(link, 1);
    if (!stream.open(Deadline::Seconds(1))) throw std::logic_error("the stream did not open");
    BlockPlayer player(stream, design.interface.output_width());
    const double seconds = seconds_for([&] {
        for (PlayedBlock& played : blocks) {
            std::vector<std::uint64_t>& outputs = played.on_device.emplace(Played{.steps = played.block.steps}).outputs;
            player.play(played.block, played.block.pieces, [&](const Block::Piece&, auto responses, bool) {
                outputs.insert(outputs.end(), responses.begin(), responses.end());
            });
            judge.take(played);
        }
    });
    if (checked_bits != total_steps * design.interface.output_width())
        throw std::logic_error("not every response was checked and found right");
    return seconds;
}

}  // namespace

int main(int argc, char** argv) try {
    if (argc != 2) return 2;
    const Design design = load_design({.files = {argv[1]}});
    Predictor predictor(design, false);

    fmt::println("| steps in a test | MB/s out | MB/s in | share of a bare CRC's rate |\n| --- | --- | --- | --- |");
    for (const std::size_t length : {total_steps, std::size_t{256}, std::size_t{4}}) {
        const Workload load(design, predictor, length);
        bench::RecordingBoard board(load.commands.size(), load.answers);
        play(board, load, design);

        double host = 1e9;
        double bare = 1e9;
        for (int run = 0; run < 5; ++run) {
            bench::ReplayedBoard replayed(board.recording);
            host = std::min(host, play(replayed, load, design));
            bare = std::min(bare, seconds_for([&] {
                                [[maybe_unused]] const volatile auto sum = crc32(load.commands) ^ crc32(load.answers);
                            }));
        }
        fmt::println("| {} | {:.0f} | {:.0f} | {:.2f} |", length,
                     static_cast<double>(load.commands.size()) / host / 1e6,
                     static_cast<double>(load.answers.size()) / host / 1e6, bare / host);
    }
    return 0;
} catch (const std::exception& error) {
    fmt::println(stderr, "{}", error.what());
    return 1;
}
