#include "hil/link/framing.hpp"

#include <array>

#include "constants/hilt_link_protocol.hpp"

namespace hilt {
namespace {

using namespace link_protocol;

/// Table n holds the effect of a byte that n more bytes follow, so that eight look-ups need not wait for each other.
constexpr auto crc_tables = [] {
    std::array<std::array<std::uint32_t, 256>, 8> tables{};
    for (std::uint32_t byte = 0; byte < 256; ++byte) {
        std::uint32_t crc = byte;
        for (auto& table : tables) {
            for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1) ^ ((crc & 1) != 0 ? crc_polynomial : 0);
            table[byte] = crc;
        }
    }
    return tables;
}();

std::uint32_t advance_crc(std::uint32_t crc, std::span<const std::uint8_t> bytes) {
    for (; bytes.size() >= 8; bytes = bytes.subspan(8)) {
        std::uint32_t next = 0;
        for (std::size_t i = 0; i < 4; ++i)
            next ^= crc_tables[7 - i][(bytes[i] ^ (crc >> (8 * i))) & 0xff] ^ crc_tables[3 - i][bytes[4 + i]];
        crc = next;
    }
    for (const std::uint8_t byte : bytes) crc = (crc >> 8) ^ crc_tables[0][(crc ^ byte) & 0xff];
    return crc;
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
    return ~advance_crc(crc_initial, bytes);
}

void append_frame(Bytes& wire, std::span<const std::uint8_t> header, std::span<const std::uint8_t> payload) {
    const std::uint32_t crc = ~advance_crc(advance_crc(crc_initial, header), payload);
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
            const bool intact =
                size > crc_bytes && size < room.size() && advance_crc(crc_initial, room.first(size)) == crc_residue;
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
