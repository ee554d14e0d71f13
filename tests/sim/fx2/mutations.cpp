#include "tests/sim/fx2/mutations.hpp"

#include <algorithm>

#include <catch2/catch_test_macros.hpp>

#include "firmware/fx2/image.hpp"

namespace hilt::testing {
namespace {

// clang-format off
const std::vector<Mutation> all_mutations{
    {"IFCONFIG: ports",               0xe601, 0xe3, 0xe0, "timed out"},
    {"IFCONFIG: GPIF",                0xe601, 0xe3, 0xe2, "GPIF"},
    {"IFCONFIG: asynchronous",        0xe601, 0xe3, 0xeb, "asynchronous"},
    {"IFCONFIG: inverted clock",      0xe601, 0xe3, 0xf3, "inverts"},
    {"IFCONFIG: no clock out",        0xe601, 0xe3, 0xc3, "timed out"},
    {"IFCONFIG: 30 MHz",              0xe601, 0xe3, 0xa3, "30 MHz"},
    {"IFCONFIG: external clock",      0xe601, 0xe3, 0x63, "from outside"},
    {"IFCONFIG: FIFOs too soon",      0xe601, 0xe0, 0xe3, "WORDWIDE"},
    {"REVCTL: no ENH_PKT",            0xe60b, 0x03, 0x02, "ENH_PKT"},
    {"EP2CFG: not valid",             0xe612, 0xa0, 0x20, ""},
    {"EP2CFG: IN",                    0xe612, 0xa0, 0xe0, "no OUT buffer"},
    {"EP2CFG: isochronous",           0xe612, 0xa0, 0x90, "not a bulk"},
    {"EP2CFG: two buffers",           0xe612, 0xa0, 0xa2, "no OUT buffer"},
    {"EP2CFG: 1024 bytes",            0xe612, 0xa0, 0xa8, "512 bytes"},
    {"EP4CFG: valid",                 0xe613, 0x20, 0xa0, "EP2 has its buffers"},
    {"EP6CFG: not valid",             0xe614, 0xe0, 0x60, ""},
    {"EP6CFG: OUT",                   0xe614, 0xe0, 0xa0, ""},
    {"EP6CFG: interrupt",             0xe614, 0xe0, 0xf0, "not a bulk"},
    {"EP6CFG: two buffers",           0xe614, 0xe0, 0xe2, "timed out", true},
    {"EP8CFG: valid",                 0xe615, 0x60, 0xe0, "EP6 has its buffers"},
    {"EP2FIFOCFG: no AUTOOUT",        0xe618, 0x10, 0x00, "without AUTOOUT"},
    {"EP2FIFOCFG: AUTOOUT too soon",  0xe618, 0x00, 0x10, "0 of EP2's 4 buffers"},
    {"EP2FIFOCFG: WORDWIDE",          0xe618, 0x10, 0x11, "WORDWIDE"},
    {"EP2FIFOCFG: OEP1",              0xe618, 0x10, 0x30, ""},
    {"EP4FIFOCFG: WORDWIDE",          0xe619, 0x00, 0x01, "WORDWIDE"},
    {"EP6FIFOCFG: no AUTOIN",         0xe61a, 0x0c, 0x04, "timed out"},
    {"EP6FIFOCFG: AUTOIN too soon",   0xe61a, 0x00, 0x08, "automatic mode"},
    {"EP6FIFOCFG: no ZEROLENIN",      0xe61a, 0x0c, 0x08, "timed out", true},
    {"EP6FIFOCFG: WORDWIDE",          0xe61a, 0x0c, 0x0d, "WORDWIDE"},
    {"EP8FIFOCFG: WORDWIDE",          0xe61b, 0x00, 0x01, "WORDWIDE"},
    {"EP6AUTOINLEN: 256",             0xe624, 0x02, 0x01, "another echo", true},
    {"EP6AUTOINLEN: 0",               0xe624, 0x02, 0x00, "AUTOINLEN"},
    {"EP6AUTOINLEN: 513",             0xe625, 0x00, 0x01, "AUTOINLEN"},
    {"FIFOPINPOLAR: full",            0xe609, 0x00, 0x01, "timed out"},
    {"FIFOPINPOLAR: empty",           0xe609, 0x00, 0x02, ""},
    {"FIFOPINPOLAR: SLWR",            0xe609, 0x00, 0x04, "broke a rule"},
    {"FIFOPINPOLAR: SLRD",            0xe609, 0x00, 0x08, "broke a rule"},
    {"FIFOPINPOLAR: SLOE",            0xe609, 0x00, 0x10, "broke a rule"},
    {"FIFOPINPOLAR: PKTEND",          0xe609, 0x00, 0x20, "broke a rule"},
    {"PINFLAGSAB: EP4's empty flag",  0xe602, 0xa8, 0xa9, "timed out"},
    {"PINFLAGSAB: EP2's full flag",   0xe602, 0xa8, 0xac, ""},
    {"PINFLAGSAB: as at power-up",    0xe602, 0xa8, 0x00, "FLAGA is a programmable"},
    {"PINFLAGSCD: EP8's full flag",   0xe603, 0x0e, 0x0f, "FIFO is full", true},
    {"PINFLAGSCD: EP6's empty flag",  0xe603, 0x0e, 0x0a, "timed out"},
    {"PORTACFG: FLAGD",               0xe670, 0x00, 0x80, "FLAGD is a programmable"},
    {"PORTACFG: SLCS",                0xe670, 0x00, 0x40, "SLCS"},
    {"FIFORESET: no NAKALL",          0xe604, 0x80, 0x00, "without NAKALL"},
    {"FIFORESET: NAKALL stays",       0xe604, 0x00, 0x80, "timed out"},
    {"FIFORESET: not EP2",            0xe604, 0x82, 0x84, "no OUT buffer", true},
    {"FIFORESET: not EP6",            0xe604, 0x86, 0x88, "another echo", true},
    {"OUTPKTEND: no SKIP",            0xe649, 0x82, 0x02, "SKIP"},
    {"OUTPKTEND: EP4",                0xe649, 0x82, 0x84, "no OUT buffer"},
};
// clang-format on

}  // namespace

const std::vector<Mutation>& mutations() {
    return all_mutations;
}

// Each such write becomes a call, since the instructions for a zero have no byte to change.
Bytes patched(const Mutation& mutation, std::uint8_t value) {
    Bytes image(fx2_image().begin(), fx2_image().end());
    const auto high = static_cast<std::uint8_t>(mutation.address >> 8);
    const auto low = static_cast<std::uint8_t>(mutation.address);
    // MOV DPTR, #address; CLR A or MOV A, #right; MOVX @DPTR, A
    const Bytes write =
        mutation.right == 0 ? Bytes{0x90, high, low, 0xe4, 0xf0} : Bytes{0x90, high, low, 0x74, mutation.right, 0xf0};
    Bytes call{0x12, static_cast<std::uint8_t>(image.size() >> 8), static_cast<std::uint8_t>(image.size())};
    call.resize(write.size());
    REQUIRE(!std::ranges::search(image, write).empty());
    while (const auto found = std::ranges::search(image, write)) std::ranges::copy(call, found.begin());
    image.insert(image.end(), {0x90, high, low, 0x74, value, 0xf0, 0x74, mutation.right, 0x22});
    return image;
}

}  // namespace hilt::testing
