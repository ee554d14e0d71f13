#include "hil/usb/ftdi.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <string>

#include <fmt/format.h>

#include "hil/core/error.hpp"

namespace hilt {
namespace {

// Divisors count in eighths, so these are eight times the top rates.
constexpr double fast_clock = 96e6;
constexpr double slow_clock = 24e6;
constexpr std::uint32_t largest_divisor = 0x1ffff;
constexpr std::uint32_t fast_clock_bit = 0x20000;

/// Below a divisor of 2 the chip has only 1 and 1.5.
std::uint32_t nearest_divisor(double wanted) {
    if (wanted < 10) return 8;
    if (wanted < 14) return 12;
    return static_cast<std::uint32_t>(std::lround(std::clamp<double>(wanted, 16, largest_divisor)));
}

std::uint32_t encode(std::uint32_t divisor) {
    constexpr std::array<std::uint32_t, 8> fraction_codes{0, 3, 2, 4, 1, 5, 6, 7};
    if (divisor < 16) return divisor == 8 ? 0 : 1;
    return divisor / 8 | fraction_codes[divisor % 8] << 14;
}

constexpr unsigned fifo_port = 1;

std::string port_type(unsigned code) {
    switch (code) {
        case 0:
            return "UART";
        case 2:
            return "fast serial";
        case 4:
            return "CPU FIFO";
        case 8:
            return "FT1248";
        default:
            return fmt::format("the unknown type {}", code);
    }
}

}  // namespace

std::optional<FtdiChip> ftdi_chip(std::uint16_t device_release) {
    if (device_release == 0x0700) return FtdiChip::ft2232h;
    if (device_release == 0x0900) return FtdiChip::ft232h;
    if (device_release == 0x1000) return FtdiChip::ft231x;
    return std::nullopt;
}

BaudSetting baud_setting(FtdiChip chip, int channel, std::uint32_t baud) {
    const double wanted = std::max<std::uint32_t>(baud, 1);
    const bool fast = chip != FtdiChip::ft231x && fast_clock / wanted <= largest_divisor;
    const double clock = fast ? fast_clock : slow_clock;
    const std::uint32_t divisor = nearest_divisor(clock / wanted);
    const double actual = clock / divisor;
    if (std::abs(actual - wanted) > 0.02 * wanted) {
        throw tool_error("bad-baud-rate"_name,
                         fmt::format("the board's FTDI chip cannot make {} baud; the nearest is {:.0f}", baud, actual),
                         "change the baud rate in the board's description");
    }
    const std::uint32_t code = encode(divisor) | (fast ? fast_clock_bit : 0);
    return {.value = static_cast<std::uint16_t>(code),
            .index = static_cast<std::uint16_t>((code >> 8 & 0xff00) | static_cast<std::uint32_t>(channel + 1)),
            .actual = actual};
}

void check_has_sync_fifo(std::uint16_t device_release, int channel) {
    const std::optional<FtdiChip> chip = ftdi_chip(device_release);
    if (chip != FtdiChip::ft232h && chip != FtdiChip::ft2232h) {
        throw tool_error(
            "wrong-chip"_name,
            fmt::format("the board's USB chip (release {:04x}) has no synchronous FIFO mode", device_release),
            "only an FT232H or an FT2232H has one: check the USB id in the board's description, or use a UART");
    }
    if (channel != 0) {
        throw tool_error("wrong-channel"_name, "only channel A of an FTDI chip can be a synchronous FIFO",
                         "wire the FIFO to channel A, and name that in the board's description");
    }
}

void check_eeprom_selects_fifo(FtdiChip chip, std::uint16_t first_word) {
    const bool dual = chip == FtdiChip::ft2232h;
    const std::string name = dual ? "FT2232H" : "FT232H";
    const std::string hint = fmt::format(
        "set {} to '245 FIFO' with FT_Prog or ftdi_eeprom, then plug the board in again; hilt never writes the EEPROM",
        dual ? "both ports" : "the port");
    if (first_word == 0xffff) {
        throw tool_error("bad-eeprom"_name,
                         fmt::format("the {}'s EEPROM is blank or missing, so the chip is a UART and no FIFO", name),
                         hint);
    }
    // FTDI asks for port B to be a FIFO too, but what a board can do without that is not for hilt to refuse. The
    // higher bits choose a driver for Windows.
    const unsigned type = first_word & (dual ? 0x7U : 0xfU);
    if (type != fifo_port) {
        throw tool_error("bad-eeprom"_name,
                         fmt::format("the {}'s EEPROM sets port A to {}, not to 245 FIFO", name, port_type(type)),
                         hint);
    }
}

void append_payload(Bytes& into, std::span<const std::uint8_t> transfer, std::size_t packet_size) {
    for (std::size_t start = 0; start + 2 < transfer.size(); start += packet_size) {
        const auto payload = transfer.subspan(start + 2, std::min(packet_size, transfer.size() - start) - 2);
        into.insert(into.end(), payload.begin(), payload.end());
    }
}

}  // namespace hilt
