#include "hil/link/frames.hpp"

#include <array>

#include "constants/hilt_link_protocol.hpp"
#include "hil/link/framing.hpp"

namespace hilt {

using namespace link_protocol;

void append_frame(Bytes& wire, const HostFrame& frame) {
    const auto bit = [](bool value, unsigned place) { return value ? 1U << place : 0U; };
    std::array<std::uint8_t, host_header_bytes> header{};
    header[host_control] = static_cast<std::uint8_t>(
        bit(frame.close, control_close) | bit(frame.open, control_open) | bit(frame.resend, control_resend) |
        bit(frame.rewind, control_rewind) | frame.size_code << control_size);
    header[host_sequence] = frame.sequence;
    header[host_received] = static_cast<std::uint8_t>(frame.received >> block_log2);
    append_frame(wire, header, frame.payload);
}

std::optional<BoardFrame> parse_board_frame(std::span<const std::uint8_t> frame) {
    if (frame.size() < board_header_bytes) return std::nullopt;
    const unsigned status = frame[board_status];
    const auto bit = [status](unsigned place) { return (status >> place & 1) != 0; };
    const unsigned position = frame[board_offset_low] | frame[board_offset_high] << 8;
    return BoardFrame{.open = bit(status_open),
                      .gap = bit(status_gap),
                      .resend = bit(status_resend),
                      .rewind = bit(status_rewind),
                      .damaged = (status >> status_damaged) % (1U << damaged_bits),
                      .expected = frame[board_expected],
                      .consumed = std::size_t{frame[board_consumed]} << block_log2,
                      .offset = position % (1U << offset_bits),
                      .buffer_size = std::size_t{1} << (min_buffer_log2 + (position >> offset_bits)),
                      .payload = frame.subspan(board_header_bytes)};
}

}  // namespace hilt
