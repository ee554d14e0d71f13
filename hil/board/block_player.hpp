#pragma once

// The player on a board runs ahead of the blocks: it gets all the rows of a test that are at hand, and its answers wait
// here. So a long hold runs on consecutive cycles, however it is cut and however slowly its blocks come.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "hil/core/block.hpp"
#include "hil/link/stream.hpp"
#include "hil/player/codec.hpp"

namespace hilt {

class BlockPlayer {
public:
    /// The stream is open and past the identity, and must outlive it.
    BlockPlayer(Stream& stream, std::size_t response_bits, Mark mark = Mark::none)
        : stream_(stream), response_bits_(response_bits), mark_(mark) {}

    /// Takes a response for each step, as in Trace. If the piece ends its test, `unbroken` says whether that ran on
    /// consecutive cycles of the design's clock.
    using OnPiece = std::function<void(const Block::Piece&, std::span<const std::uint64_t> responses, bool unbroken)>;
    /// Plays consecutive pieces of a block back to back. A test that they leave unfinished must go on in the next call.
    /// After a tool error the stream must be opened again.
    void play(const Block& block, std::span<const Block::Piece> pieces, const OnPiece& on_piece);

private:
    /// Sends the parts that pieces begin, as far as the link's queue has room, and drops those pieces.
    void send(std::span<const Block::Piece>& unsent);
    void await(const Block::Piece& piece, std::span<const Block::Piece>& unsent);

    Stream& stream_;
    std::size_t response_bits_;
    Mark mark_;
    std::shared_ptr<const Rows> rows_;
    std::optional<ResponseDecoder> decoder_;
    bool unbroken_ = true;  ///< The latest test, so far.
    Bytes received_;
    std::size_t used_ = 0;  ///< Of those bytes.
    Bytes encoded_;
    std::vector<std::uint64_t> responses_;
};

/// Takes a finished test: its responses, and whether it ran on consecutive cycles of the design's clock.
using OnPlayed = std::function<void(std::size_t test, Trace response, bool unbroken)>;

/// The same for whole tests.
void play_tests(Stream& stream, std::span<const Test> tests, std::size_t response_bits, const OnPlayed& on_played);

}  // namespace hilt
