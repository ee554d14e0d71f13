#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "hil/link/byte_link.hpp"

namespace hilt {

/// The CRC-32 that Ethernet and zlib use.
std::uint32_t crc32(std::span<const std::uint8_t> bytes);

/// Appends one frame as it goes on the wire: header, payload and CRC, all escaped, and then a flag.
void append_frame(Bytes& wire, std::span<const std::uint8_t> header, std::span<const std::uint8_t> payload);

/// Finds frames in bytes that arrive in any portions. Its memory is bounded whatever arrives.
class FrameDecoder {
public:
    enum class Found : std::uint8_t { nothing, frame, damage };
    /// More than any frame holds. Whatever reaches it is damage.
    static constexpr std::size_t capacity = 1024;

    /// Takes bytes off the front of `wire`, up to the end of the first frame. `nothing` means that it took them all.
    Found take(std::span<const std::uint8_t>& wire);
    /// The header and payload of the frame just found, until the next `take`.
    [[nodiscard]] std::span<const std::uint8_t> frame() const { return {bytes_.data(), frame_size_}; }

private:
    Bytes bytes_ = Bytes(capacity);
    std::size_t size_ = 0;
    std::size_t frame_size_ = 0;
    bool escaped_ = false;
};

}  // namespace hilt
