#include <chrono>
#include <thread>
#include <utility>

#include <fmt/format.h>

#include "hil/usb/bulk_link.hpp"
#include "hil/usb/ftdi.hpp"
#include "hil/usb/usb.hpp"

namespace hilt {
namespace {

enum class Request : std::uint8_t {
    reset = 0,
    flow = 2,
    baud = 3,
    format = 4,
    latency = 9,
    bit_mode = 11,
    read_eeprom = 0x90
};

// A bit mode has the mode in its high byte, and a mask of pins in its low one.
constexpr std::uint16_t eeprom_mode = 0x0000;
constexpr std::uint16_t sync_fifo_mode = 0x40ff;
constexpr std::uint16_t latency_ms = 1;
/// FTDI's data sheet gives 40 MB/s for both directions together.
constexpr double fifo_bytes_per_second = 20e6;

/// Sends FTDI's requests to one channel.
class Port {
public:
    Port(const UsbConnection& device, int channel) : device_(&device), index_(channel + 1) {}

    /// `high` is for the index's other byte.
    void set(Request request, std::uint16_t value, std::uint16_t high = 0) const {
        device_->write({static_cast<std::uint8_t>(request), value, static_cast<std::uint16_t>(high | index_)});
    }

    void purge() const {
        constexpr std::uint16_t to_board = 1;
        constexpr std::uint16_t to_host = 2;
        // In this order, what the board answers to the last stale bytes is purged too.
        set(Request::reset, to_board);
        set(Request::reset, to_host);
    }

private:
    const UsbConnection* device_;
    int index_;
};

FtdiChip identify(const UsbDevice& device, const UsbLink& usb) {
    const std::optional<FtdiChip> chip = ftdi_chip(device.release);
    if (usb.kind == LinkKind::ft245) check_has_sync_fifo(device.release, usb.channel);
    if (!chip) {
        throw tool_error(
            "wrong-chip"_name,
            fmt::format("the board's USB chip (release {:04x}) is not an FT2232H, FT232H or FT231X", device.release),
            "check the USB id in the board's description");
    }
    if (usb.channel != 0 && *chip != FtdiChip::ft2232h) {
        throw tool_error("wrong-channel"_name, "the board's FTDI chip has no channel B",
                         "name channel A in the board's description");
    }
    return *chip;
}

void start_uart(const Port& port, const BaudSetting& baud) {
    constexpr std::uint16_t eight_n_one = 8;
    port.set(Request::reset, 0);
    port.set(Request::bit_mode, eeprom_mode);
    port.set(Request::baud, baud.value, baud.index);
    port.set(Request::format, eight_n_one);
    port.set(Request::flow, 0);
    port.set(Request::latency, latency_ms);
    port.purge();
}

std::uint16_t first_eeprom_word(const UsbConnection& device) {
    const Bytes word = device.read({static_cast<std::uint8_t>(Request::read_eeprom), 0, 0}, 2);
    if (word.size() != 2) throw usb_error(LIBUSB_ERROR_IO, device.address());
    return static_cast<std::uint16_t>(word[0] | word[1] << 8);
}

/// Works from any state, since a killed run or a killed programmer leaves its mode and its bytes behind. The purge
/// comes while CLKOUT is stopped, so that it cuts no burst short.
void start_fifo(const Port& port) {
    constexpr std::uint16_t rts_cts = 0x0100;
    port.set(Request::reset, 0);
    port.set(Request::bit_mode, eeprom_mode);
    // Programs written for FTDI's own driver pause here, and ask for flow control although a FIFO has no such wires.
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
    port.purge();
    port.set(Request::bit_mode, sync_fifo_mode);
    port.set(Request::latency, latency_ms);
    port.set(Request::flow, 0, rts_cts);
}

/// An FT2232H's channel B is dead while A is a synchronous FIFO, and the programmer may need it.
void stop_fifo(const UsbConnection& device) {
    const Port port(device, 0);
    port.set(Request::bit_mode, eeprom_mode);
    port.purge();
}

}  // namespace

std::unique_ptr<ByteLink> open_ftdi(const UsbDevice& device, const UsbLink& usb) {
    auto connection = std::make_unique<UsbConnection>(device.address);
    const FtdiChip chip = identify(device, usb);
    const Port port(*connection, usb.channel);
    BulkSettings settings{.in = {static_cast<std::uint8_t>(0x81 + 2 * usb.channel), 512, 32},
                          .out = {static_cast<std::uint8_t>(0x02 + 2 * usb.channel), 4096, 8}};
    if (usb.kind == LinkKind::ft245) {
        connection->claim(usb.channel);
        check_eeprom_selects_fifo(chip, first_eeprom_word(*connection));
        start_fifo(port);
        settings.bytes_per_second = fifo_bytes_per_second;
        settings.waits_for_host = true;
        settings.farewell = stop_fifo;
    } else {
        const BaudSetting baud = baud_setting(chip, usb.channel, usb.baud);
        connection->claim(usb.channel);
        start_uart(port, baud);
        settings.bytes_per_second = baud.actual / 10;
    }
    settings.unwrap = [size = connection->packet_size(settings.in.endpoint)](Bytes& into, auto transfer) {
        append_payload(into, transfer, size);
    };
    return open_bulk_link(std::move(connection), std::move(settings));
}

}  // namespace hilt
