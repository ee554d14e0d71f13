#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "hil/bitstream/board.hpp"
#include "hil/link/byte_link.hpp"

namespace hilt {

/// The USB product string of `hilt virtual-board`.
inline constexpr std::string_view virtual_product = "hilt virtual board";

/// How the serial number of a virtual board ends if that runs the programmed bytes themselves.
inline constexpr std::string_view bitstream_level_serial = "BITSTREAM1";

/// How long a board may take to configure its FPGA. At bitstream level, it first turns the bytes back into a design.
inline Deadline::Seconds configuration_limit(const UsbAddress& address, Deadline::Seconds usual) {
    return address.serial.ends_with(bitstream_level_serial) ? std::chrono::hours(1) : usual;
}

/// An attached device that may be a board.
struct UsbDevice {
    UsbAddress address;
    std::string product;        ///< Its USB product string.
    bool is_virtual = false;    ///< That string is `virtual_product`.
    std::string port;           ///< Where it is plugged in, as Linux names it: `1-4.2`.
    std::uint16_t release = 0;  ///< Its bcdDevice.
    /// What it calls itself: its product string. A virtual board gives its model's as that of its manufacturer.
    std::string name;
};

/// The attached devices with this vendor and product id, in bus order. It needs no permission to open them.
std::vector<UsbDevice> find_devices(const UsbLink& usb);

/// Whether a device with the board's USB id says that it is such a board. FTDI's own ids say nothing, so its name must
/// be one of the board's or, if the board has none, begin with its title.
bool is_identified(const UsbDevice& device, const Board& board);

/// What --serial takes for this device: its serial number, else `usb:` and its port.
std::string selector_of(const UsbDevice& device);

/// The one device that is identified as this board. A `serial` that is not empty selects by serial number or by port,
/// and vouches for a device whose name says nothing. No device is opened. Throws a tool error if there is none or more
/// than one, or if it is a revision that hilt cannot drive.
UsbDevice choose_device(const Board& board, const std::string& serial);

/// Whether the board's USB chip must be given hilt's firmware before anything else.
bool needs_firmware(const UsbDevice& device, const UsbLink& usb);

/// Claims the board's link, of any kind, with its buffers empty. Null if the board can tell that its FPGA is not
/// configured. Throws a tool error if there is no permission, or if the interface is busy.
std::unique_ptr<ByteLink> open_link(const UsbDevice& device, const UsbLink& usb);

/// Claims a channel of an FT2232H, FT232H or FT231X, and makes it a UART at `usb.baud` and 8N1 or a synchronous FIFO,
/// with its buffers empty. Throws a tool error if there is no permission, if the interface is busy, or if the chip
/// cannot do that.
std::unique_ptr<ByteLink> open_ftdi(const UsbDevice& device, const UsbLink& usb);

}  // namespace hilt
