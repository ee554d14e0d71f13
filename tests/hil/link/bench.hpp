#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "hil/link/byte_link.hpp"

namespace hilt::testing {

/// What can befall the bytes of one direction.
struct Noise {
    double corrupt = 0;
    double drop = 0;
};

/// What stands in for the player.
enum class Player : std::uint8_t {
    echo,   ///< Writes what it reads.
    count,  ///< Reads everything, and writes `counted(0)`, `counted(1)` and so on without end.
};

/// The counting player's byte at an offset. It does not repeat with the size of any buffer.
inline std::uint8_t counted(std::size_t offset) {
    return static_cast<std::uint8_t>(offset * 0x9e37'79b9'7f4a'7c15 >> 56);
}

/// How a bench is built.
struct BenchOptions {
    int buffer_log2 = 10;  ///< 9, 10 or 12.
    Player player = Player::echo;
    double latency = 0;     ///< Seconds, each way.
    bool parallel = false;  ///< Bytes go straight to the link, as fast as it takes them, and not through the UART.
    unsigned seed = 1;
};

/// The Verilated UART and link at 48 MHz and 12 Mbaud, behind a ByteLink whose time passes only in `receive`.
class Bench : public ByteLink {
public:
    /// Resets the gateware, as configuring the FPGA does.
    virtual void reset() = 0;

    Noise to_board;
    Noise to_host;
    double stall = 0;     ///< The chance, at each clock, that a side of the player rests for up to 200 clocks.
    bool paused = false;  ///< The player neither reads nor writes.
    Bytes consumed;       ///< What the player has read since its last restart.
    int restarts = 0;
};

/// A bench just after its reset. The gateware's registers begin at random.
std::unique_ptr<Bench> make_bench(const BenchOptions& options);

}  // namespace hilt::testing
