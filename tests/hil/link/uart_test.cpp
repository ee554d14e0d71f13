#include <numeric>
#include <vector>

#include <VUart13.h>
#include <VUart4.h>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "hil/link/byte_link.hpp"

namespace hilt {
namespace {

using Levels = std::vector<int>;

template <typename Model>
struct Uart {
    Uart() {
        pins.rst_i = pins.rx_i = 1;
        pins.tx_valid_i = 0;
        for (int i = 0; i < 4; ++i) clock();
        pins.rst_i = 0;
    }

    void clock() {
        for (const int level : {0, 1}) {
            pins.clk_i = level;
            pins.eval();
        }
    }

    /// Holds each level for a time that need not be a whole number of clocks.
    Bytes receive(Levels levels, double clocks_per_level) {
        levels.insert(levels.end(), 200, 1);
        Bytes got;
        for (int now = 0; now / clocks_per_level < static_cast<double>(levels.size()); ++now) {
            pins.rx_i = levels[static_cast<std::size_t>(now / clocks_per_level)];
            clock();
            if (pins.rx_valid_o) got.push_back(pins.rx_data_o);
        }
        return got;
    }

    /// The line at each clock from the first start bit on.
    Levels send(const Bytes& bytes, std::size_t clocks) {
        Levels line;
        for (std::size_t sent = 0; line.size() < clocks;) {
            pins.tx_valid_i = sent < bytes.size();
            if (pins.tx_valid_i && pins.tx_ready_o) pins.tx_data_i = bytes[sent++];
            clock();
            if (!line.empty() || pins.tx_o == 0) line.push_back(pins.tx_o);
        }
        return line;
    }

    VerilatedContext context;
    Model pins{&context};
};

Bytes every_byte() {
    Bytes bytes(256);
    std::iota(bytes.begin(), bytes.end(), 0);
    return bytes;
}

Levels back_to_back(const Bytes& bytes, std::size_t repeat) {
    Levels levels;
    for (const std::uint8_t byte : bytes)
        for (int bit = 0; bit < 10; ++bit) levels.insert(levels.end(), repeat, (0x200 | byte << 1) >> bit & 1);
    return levels;
}

TEST_CASE("the UART sends with no gap, and then idles high") {
    const auto check = [](auto&& uart, std::size_t clocks_per_bit) {
        Levels expected = back_to_back(every_byte(), clocks_per_bit);
        expected.insert(expected.end(), 200, 1);
        CHECK((uart.send(every_byte(), expected.size()) == expected));
    };
    check(Uart<VUart4>(), 4);
    check(Uart<VUart13>(), 13);
}

TEST_CASE("the UART receives back to back with a baud error") {
    const double error = GENERATE(-0.02, -0.003, 0.0, 0.003, 0.02);
    CAPTURE(error);
    CHECK(Uart<VUart4>().receive(back_to_back(every_byte(), 1), 4 * (1 + error)) == every_byte());
    CHECK(Uart<VUart13>().receive(back_to_back(every_byte(), 1), 13 * (1 + 2 * error)) == every_byte());
}

TEST_CASE("the UART takes neither a glitch nor a missing stop bit for a byte") {
    Uart<VUart13> uart;
    CHECK(uart.receive({0, 0, 0}, 1).empty());
    CHECK(uart.receive(Levels(130, 0), 1).empty());
    CHECK(uart.receive(back_to_back({0x55}, 1), 13) == Bytes{0x55});
}

}  // namespace
}  // namespace hilt
