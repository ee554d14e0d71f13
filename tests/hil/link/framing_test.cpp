#include "hil/link/framing.hpp"

#include <vector>

#include <catch2/catch_test_macros.hpp>

namespace hilt {
namespace {

/// The intact frames on a wire that arrives byte by byte.
std::vector<Bytes> frames_of(const Bytes& wire) {
    std::vector<Bytes> frames;
    FrameDecoder decoder;
    for (const std::uint8_t& byte : wire) {
        std::span<const std::uint8_t> portion(&byte, 1);
        if (decoder.take(portion) == FrameDecoder::Found::frame)
            frames.emplace_back(decoder.frame().begin(), decoder.frame().end());
    }
    return frames;
}

TEST_CASE("the CRC is the standard CRC-32") {
    CHECK(crc32(Bytes{'1', '2', '3', '4', '5', '6', '7', '8', '9'}) == 0xcbf43926);
}

TEST_CASE("a frame is its escaped bytes, their CRC and a flag") {
    Bytes wire;
    append_frame(wire, Bytes{'1', '2', '3'}, Bytes{'4', '5', '6', '7', '8', '9'});
    CHECK(wire == Bytes{'1', '2', '3', '4', '5', '6', '7', '8', '9', 0x26, 0x39, 0xf4, 0xcb, 0x7e});
    wire.clear();
    append_frame(wire, Bytes{0x7e}, Bytes{0x7d});
    CHECK(Bytes(wire.begin(), wire.begin() + 4) == Bytes{0x7d, 0x5e, 0x7d, 0x5d});
    CHECK(frames_of(wire) == std::vector<Bytes>{Bytes{0x7e, 0x7d}});
}

TEST_CASE("a lost or altered byte costs its own frame and no other") {
    const Bytes second{9, 8, 7};
    Bytes wire;
    append_frame(wire, Bytes{1, 0x7e, 2}, Bytes{0x7d, 0, 0});
    const auto flag = std::ssize(wire) - 1;
    append_frame(wire, second, {});
    for (std::ptrdiff_t place = 0; place < flag; ++place) {
        for (int change = 0; change < 256; ++change) {
            Bytes damaged = wire;
            damaged[place] ^= change;
            if (change == 0) damaged.erase(damaged.begin() + place);
            REQUIRE(frames_of(damaged) == std::vector<Bytes>{second});
        }
    }
}

TEST_CASE("an endless frame is dropped") {
    Bytes wire;
    append_frame(wire, Bytes(5000, 1), {});
    append_frame(wire, Bytes{2, 3}, {});
    CHECK(frames_of(wire) == std::vector<Bytes>{Bytes{2, 3}});
}

}  // namespace
}  // namespace hilt
