#include "hil/link/framing.hpp"

#include <array>

#include <libdeflate.h>

#include "constants/hilt_link_protocol.hpp"

namespace hilt {
namespace {

using namespace link_protocol;

/// The CRC of what came before, and then these bytes.
std::uint32_t advance_crc(std::uint32_t crc, std::span<const std::uint8_t> bytes) {
    // An empty span may point nowhere, which the library takes for a request to start again.
    return bytes.empty() ? crc : libdeflate_crc32(crc, bytes.data(), bytes.size());
}

std::uint8_t* put_escaped(std::uint8_t* out, std::span<const std::uint8_t> bytes) {
    for (std::uint8_t byte : bytes) {
        if (byte == flag || byte == escape) {
            *out++ = escape;
            byte ^= escape_mask;
        }
        *out++ = byte;
    }
    return out;
}

}  // namespace

std::uint32_t crc32(std::span<const std::uint8_t> bytes) {
    return advance_crc(0, bytes);
}

void append_frame(Bytes& wire, std::span<const std::uint8_t> header, std::span<const std::uint8_t> payload) {
    const std::uint32_t crc = advance_crc(crc32(header), payload);
    std::array<std::uint8_t, crc_bytes> check{};
    for (std::size_t i = 0; i < check.size(); ++i) check[i] = static_cast<std::uint8_t>(crc >> (8 * i));

    const std::size_t start = wire.size();
    wire.resize(start + 2 * (header.size() + payload.size() + check.size()) + 1);
    std::uint8_t* end = put_escaped(put_escaped(put_escaped(&wire[start], header), payload), check);
    *end++ = flag;
    wire.resize(static_cast<std::size_t>(end - wire.data()));
}

FrameDecoder::Found FrameDecoder::take(std::span<const std::uint8_t>& wire) {
    // Copies in registers: the compiler must assume that storing a byte changes any member.
    const std::span<const std::uint8_t> input = wire;
    const std::span<std::uint8_t> room = bytes_;
    std::size_t size = size_;
    bool escaped = escaped_;
    for (std::size_t i = 0; i < input.size(); ++i) {
        const std::uint8_t byte = input[i];
        if (byte == flag && size > 0) {
            wire = input.subspan(i + 1);
            size_ = 0;
            escaped_ = false;
            const bool intact = size > crc_bytes && size < room.size() && ~crc32(room.first(size)) == crc_residue;
            frame_size_ = intact ? size - crc_bytes : 0;
            return intact ? Found::frame : Found::damage;
        }
        if (byte != flag && byte != escape && size < room.size()) room[size++] = escaped ? byte ^ escape_mask : byte;
        escaped = byte == escape;
    }
    wire = {};
    size_ = size;
    escaped_ = escaped;
    return Found::nothing;
}

}  // namespace hilt
