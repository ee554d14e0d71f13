#include "hil/board/block_player.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace hilt {
namespace {

/// How far the encoder runs ahead of the link.
constexpr std::size_t most_queued = std::size_t{64} << 10U;
/// Of the answers that wait for later blocks. Beyond that the board pauses.
constexpr std::size_t most_held_bytes = std::size_t{4} << 20U;

}  // namespace

void BlockPlayer::play(const Block& block, std::span<const Block::Piece> pieces, const OnPiece& on_piece) {
    rows_ = block.rows;
    std::span<const Block::Piece> unsent = pieces;
    for (const Block::Piece& piece : pieces) {
        if (const Rows::Part& part = rows_->part_of(piece.test); piece.first_step == part.first_step) {
            decoder_.emplace(*rows_, part, response_bits_, mark_);
            // The player takes each part for a test, and pauses between them.
            unbroken_ = part.first_step == 0 || (unbroken_ && piece.steps == 0);
        }
        await(piece, unsent);
        responses_.clear();
        decoder_.value().take(piece.steps, responses_);
        unbroken_ = unbroken_ && decoder_->unbroken();
        on_piece(piece, responses_, unbroken_);
    }
}

void BlockPlayer::send(std::span<const Block::Piece>& unsent) {
    for (; !unsent.empty() && stream_.backlog() < most_queued; unsent = unsent.subspan(1)) {
        const Rows::Part& part = rows_->part_of(unsent.front().test);
        if (unsent.front().first_step != part.first_step) continue;
        encoded_.clear();
        encode_part(*rows_, part, encoded_, mark_);
        stream_.write(encoded_);
    }
}

void BlockPlayer::await(const Block::Piece& piece, std::span<const Block::Piece>& unsent) {
    ResponseDecoder& decoder = decoder_.value();
    while (true) {
        used_ += decoder.feed(std::span(received_).subspan(used_));
        if (decoder.done() || (decoder.waiting() > piece.steps && decoder.held_bytes() > most_held_bytes)) return;
        send(unsent);
        received_.clear();
        used_ = 0;
        stream_.read(received_);
    }
}

void play_tests(Stream& stream, std::span<const Test> tests, std::size_t response_bits, const OnPlayed& on_played) {
    const auto first = std::ranges::find_if(tests, [](const Test& test) { return !test.rows.empty(); });
    const std::size_t input_width = first == tests.end() ? 0 : first->rows.front().inputs.width();
    const std::size_t output_width = first == tests.end() ? 0 : first->rows.front().expected.care.width();
    Block block;
    Cutter(tests, input_width, output_width, std::numeric_limits<std::size_t>::max()).next(block);
    const auto deliver = [&](const Block::Piece& piece, std::span<const std::uint64_t> responses, bool unbroken) {
        Trace trace(response_bits, piece.steps);
        if (piece.steps != 0) std::ranges::copy(responses, trace.words(0).data());
        on_played(piece.test, std::move(trace), unbroken);
    };
    BlockPlayer(stream, response_bits).play(block, block.pieces, deliver);
}

}  // namespace hilt
