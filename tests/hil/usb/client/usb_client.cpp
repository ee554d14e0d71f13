// The driver as a program, for the tests to run under the emulator.
//
// usage: usb_client [fifo PRODUCT] ACTION
// actions: list | drivers | echo BAUD COUNT | first BAUD COUNT | flood COUNT | die COUNT | hold FILE | choose SERIAL

#include <csignal>

#include <fmt/format.h>
#include <unistd.h>

#include "hil/core/files.hpp"
#include "hil/usb/session.hpp"
#include "hil/usb/usb.hpp"
#include "tests/hil/usb/client/client_main.hpp"

namespace hilt {
namespace {

constexpr Deadline::Seconds forever = Deadline::Seconds::max();

std::uint8_t pattern(std::size_t index) {
    return static_cast<std::uint8_t>(index * 37 + index / 251);
}

void send_pattern(ByteLink& link, std::size_t from, std::size_t to) {
    Bytes bytes;
    for (std::size_t i = from; i < to; ++i) bytes.push_back(pattern(i));
    link.send(bytes);
}

/// Sends `count` bytes and checks the first `wanted` answers. No more is ever under way than the chip can hold, so a
/// busy machine loses nothing.
void echo(ByteLink& link, std::size_t count, std::size_t wanted) {
    Bytes received;
    for (std::size_t sent = 0; received.size() < wanted; link.receive(received, forever)) {
        const std::size_t end = std::min(count, received.size() + 4096);
        send_pattern(link, sent, end);
        sent = end;
    }
    std::size_t wrong = 0;
    for (std::size_t i = 0; i < wanted; ++i) wrong += (received[i] ^ pattern(i)) == 0xff ? 0 : 1;
    fmt::println("{}", wrong == 0 ? "intact" : "garbled");
}

void print_drivers() {
    const UsbSession session;
    libusb_device_handle* handle = nullptr;
    if (session.devices().empty() || libusb_open(session.devices().front(), &handle) != 0) return;
    fmt::println("A {}, B {}", libusb_kernel_driver_active(handle, 0), libusb_kernel_driver_active(handle, 1));
    libusb_close(handle);
}

void run(std::vector<std::string> words) {
    Board board{.name = "breadboard", .usb = {0x0403, 0x6010, 1, 12'000'000}};
    if (words.at(0) == "fifo") {
        board.usb = {0x0403, static_cast<std::uint16_t>(std::stoul(words.at(1))), 0, 0, LinkKind::ft245};
        words.erase(words.begin(), words.begin() + 2);
    }
    const auto open = [&] { return open_ftdi(choose_device(board, ""), board.usb); };
    const std::string& action = words.at(0);
    if (action == "list") {
        for (const UsbDevice& device : find_devices(board.usb)) {
            fmt::println("{} {} {} {}", device.address.device, device.address.serial, device.product,
                         device.is_virtual);
        }
    } else if (action == "choose") {
        fmt::println("{}", choose_device(board, words.at(1)).address.device);
    } else if (action == "identify") {
        board.title = "Title";
        board.usb.names.assign(words.begin() + 2, words.end());
        fmt::println("{}", choose_device(board, words.at(1)).address.device);
    } else if (action == "drivers") {
        print_drivers();
    } else if (action == "flood") {
        send_pattern(*open(), 0, std::stoul(words.at(1)));
    } else if (action == "die") {
        const auto link = open();
        send_pattern(*link, 0, std::stoul(words.at(1)));
        Bytes first;
        link->receive(first, forever);
        std::raise(SIGKILL);
    } else if (action == "hold") {
        const auto link = open();
        write_file(words.at(1), "");
        pause();
    } else {
        board.usb.baud = std::stoul(words.at(1));
        const std::size_t count = std::stoul(words.at(2));
        echo(*open(), count, action == "first" ? 16 : count);
    }
}

}  // namespace
}  // namespace hilt

int main(int argc, char** argv) {
    return hilt::testing::client_main(argc, argv, hilt::run);
}
