#include "hil/usb/fx2.hpp"

#include <algorithm>
#include <chrono>
#include <optional>
#include <thread>
#include <utility>

#include <fmt/format.h>

#include "firmware/fx2/requests.h"
#include "hil/usb/bulk_link.hpp"
#include "hil/usb/fx2_loader.hpp"

namespace hilt {
namespace {

using namespace std::chrono_literals;

/// The firmware stays off the bus for 250 ms. Then the kernel enumerates it, and udev gives the permission.
constexpr Deadline::Seconds return_limit(10);
/// An emulated FPGA compiles its design before it raises CDONE, and meanwhile the board does not answer.
constexpr Deadline::Seconds compile_limit(180);
/// The most that usbfs takes in one control transfer.
constexpr std::size_t bitstream_chunk = 4096;

/// The low byte of a Glasgow's bcdDevice, whatever firmware it runs: 0x31 is revision C1.
std::uint8_t revision_of(const UsbDevice& device) {
    return static_cast<std::uint8_t>(device.release);
}

bool is_marked(const UsbDevice& device) {
    return device.release >> 8 == fx2_release_mark;
}

std::unique_ptr<UsbConnection> claim(const UsbAddress& address) {
    auto connection = std::make_unique<UsbConnection>(address);
    connection->claim(fx2_interface);
    return connection;
}

void require_high_speed(const UsbConnection& connection) {
    if (connection.packet_size(fx2_in_endpoint) == fx2_packet_size) return;
    throw tool_error("slow-usb"_name, "the board is connected at full speed, 12 Mbit/s, but its link needs high speed",
                     "plug it into a USB 2.0 or later port, with no USB 1.1 hub or isolator on the way");
}

bool is_configured(const UsbConnection& connection) {
    const Bytes status = connection.read({fx2_get_status}, 1);
    return !status.empty() && (status[0] & fx2_status_configured) != 0;
}

/// The firmware's device at the port where `before` was. Its address is new, which tells it from an older build's.
std::optional<UsbDevice> successor_of(const UsbDevice& before, const UsbLink& usb) {
    for (UsbDevice& device : find_devices(usb)) {
        if (device.port != before.port || device.address.device == before.address.device || !is_marked(device))
            continue;
        device.address.serial = before.address.serial;
        device.is_virtual = device.is_virtual || before.is_virtual;
        return std::move(device);
    }
    return std::nullopt;
}

UsbDevice await_return(const UsbDevice& before, const UsbLink& usb) {
    const Deadline deadline(return_limit);
    for (;; std::this_thread::sleep_for(20ms)) {
        try {
            if (const auto device = successor_of(before, usb); device && runs_fx2_firmware(*device)) return *device;
        } catch (const Error&) {
            // A new device cannot be opened until the kernel has configured it and udev has applied its rules.
            if (deadline.expired()) throw;
            continue;
        }
        if (deadline.expired()) {
            throw tool_error("board-lost"_name,
                             fmt::format("the board at USB port {} did not come back within {} s of getting hilt's "
                                         "firmware",
                                         before.port, return_limit.count()),
                             "unplug it, plug it in again and try once more; in a virtual machine, pass the whole USB "
                             "port through, since the board leaves the bus for a moment");
        }
    }
}

}  // namespace

void require_glasgow(const UsbDevice& device, const UsbLink& usb) {
    if (usb.vendor != FX2_VENDOR || usb.product != FX2_PRODUCT) {
        throw tool_error("wrong-chip"_name,
                         fmt::format("hilt's FX2 firmware is for a Glasgow, {:04x}:{:04x}, and not for {:04x}:{:04x}",
                                     FX2_VENDOR, FX2_PRODUCT, usb.vendor, usb.product),
                         "check the USB id in the board's description");
    }
    const int letter = 'A' - 1 + (revision_of(device) >> 4);
    if (letter == 'C') return;
    if (letter < 'A') {
        throw tool_error("wrong-revision"_name,
                         "the Glasgow does not say which revision it is, and hilt can drive only revision C",
                         "if it is one, run 'glasgow flash' once, which records the revision");
    }
    throw tool_error("wrong-revision"_name,
                     fmt::format("the Glasgow is of revision {:c}{}, but hilt can drive only revision C", letter,
                                 revision_of(device) & 0xf),
                     "use a revision C board: the others have another FPGA and other pins");
}

bool runs_fx2_firmware(const UsbDevice& device) {
    if (!is_marked(device)) return false;
    // After a load that was cut short, the descriptors are still the last firmware's, but its CPU is stopped.
    return claim(device.address)->try_read({fx2_get_version}, fx2_revision_at) == fx2_firmware_version();
}

UsbDevice start_fx2_firmware(const UsbDevice& device, const UsbLink& usb) {
    require_glasgow(device, usb);
    {
        UsbConnection connection(device.address);
        // The board's own software may be using any of them.
        connection.claim_all();
        if (device.is_virtual) connection.set_timeout(configuration_limit(device.address, compile_limit));
        load_fx2_ram(connection, fx2_firmware_for(revision_of(device), device.address.serial));
    }
    return await_return(device, usb);
}

bool configure_through_fx2(const UsbAddress& address, std::span<const std::uint8_t> bitstream) {
    const auto connection = claim(address);
    connection->set_timeout(configuration_limit(address, compile_limit));
    connection->write({fx2_begin_configuration});
    for (std::size_t start = 0; start < bitstream.size(); start += bitstream_chunk) {
        connection->write({fx2_write_bitstream},
                          bitstream.subspan(start, std::min(bitstream_chunk, bitstream.size() - start)));
    }
    connection->write({fx2_end_configuration});
    return is_configured(*connection);
}

std::unique_ptr<ByteLink> open_fx2(const UsbDevice& device) {
    auto connection = claim(device.address);
    require_high_speed(*connection);
    if (!is_configured(*connection)) return nullptr;
    // A transfer that was cancelled may have left the two ends' data toggles apart.
    connection->select_setting(fx2_interface, 0);
    connection->write({fx2_reset_link});
    // The FPGA ends a transfer after about 1 KB, so that credits come back early. Together, the IN transfers hold more
    // than a window even if all are short.
    return open_bulk_link(std::move(connection), {.in = {fx2_in_endpoint, 4 * fx2_packet_size, 32},
                                                  .out = {fx2_out_endpoint, 8 * fx2_packet_size, 16},
                                                  .bytes_per_second = 20e6,
                                                  .waits_for_host = true});
}

}  // namespace hilt
