#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "hil/link/byte_link.hpp"

namespace hilt {

/// What the host tells the board. docs/internals/protocol.md explains the fields.
struct HostFrame {
    bool close = false;
    bool open = false;
    bool resend = false;  ///< Changes each time that the host goes back.
    bool rewind = false;  ///< Changes each time that the board is to go back.
    unsigned size_code = 0;
    std::uint8_t sequence = 0;
    std::uint64_t received = 0;  ///< In bytes.
    std::span<const std::uint8_t> payload;
};

/// What the board tells the host. Counts of bytes wrap at twice `buffer_size`.
struct BoardFrame {
    bool open = false;
    bool gap = false;
    bool resend = false;
    bool rewind = false;
    unsigned damaged = 0;
    std::uint8_t expected = 0;
    std::size_t consumed = 0;
    std::size_t offset = 0;
    std::size_t buffer_size = 0;
    std::span<const std::uint8_t> payload;
};

/// Appends the frame as it goes on the wire.
void append_frame(Bytes& wire, const HostFrame& frame);

/// Reads what a FrameDecoder found, unless it is too short to be a board's. The payload points into `frame`.
std::optional<BoardFrame> parse_board_frame(std::span<const std::uint8_t> frame);

}  // namespace hilt
