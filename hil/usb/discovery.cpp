#include <algorithm>
#include <array>
#include <fstream>
#include <string_view>
#include <tuple>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "hil/usb/fx2.hpp"
#include "hil/usb/session.hpp"
#include "hil/usb/usb.hpp"

namespace hilt {
namespace {

std::string port_of(libusb_device* device) {
    std::array<std::uint8_t, 7> ports{};
    const int depth = std::max(libusb_get_port_numbers(device, ports.data(), static_cast<int>(ports.size())), 0);
    return fmt::format("{}-{}", libusb_get_bus_number(device), fmt::join(ports.begin(), ports.begin() + depth, "."));
}

/// The kernel's copy of a string descriptor. Asking the device would need permission to open it.
std::string attribute(const std::string& port, const std::string& name) {
    std::ifstream file(fmt::format("/sys/bus/usb/devices/{}/{}", port, name));
    std::string text;
    std::getline(file, text);
    return text;
}

std::string port_selector(const UsbDevice& device) {
    return "usb:" + device.port;
}

std::string listing(const std::vector<UsbDevice>& devices) {
    std::vector<std::string> lines;
    lines.reserve(devices.size());
    for (const UsbDevice& device : devices) {
        const UsbAddress& address = device.address;
        lines.push_back(fmt::format("  {}, {}{:?}, {}", port_selector(device), device.is_virtual ? "virtual " : "",
                                    device.name,
                                    address.serial.empty() ? "no serial number" : "serial " + address.serial));
    }
    return fmt::to_string(fmt::join(lines, "\n"));
}

/// Countless boards, cables and instruments keep the id that their FTDI chip came with.
bool has_stock_id(const UsbLink& usb) {
    constexpr std::array<std::uint16_t, 5> products{0x6001, 0x6010, 0x6011, 0x6014, 0x6015};
    return usb.vendor == 0x0403 && std::ranges::find(products, usb.product) != products.end();
}

/// The user may know better than a chip that still has a name of FTDI's, or than a board's file that gives no names.
bool can_be_vouched_for(const UsbDevice& device, const Board& board) {
    constexpr std::array<std::string_view, 6> stock{
        "", "Dual RS232-HS", "Single RS232-HS", "Quad RS232-HS", "USB <-> Serial Converter", "FT231X USB UART"};
    return board.usb.names.empty() || std::ranges::find(stock, device.name) != stock.end();
}

Error unidentified(const Board& board, const std::vector<UsbDevice>& devices) {
    const std::vector<std::string> names = board.usb.names.empty() ? std::vector{board.title + "*"} : board.usb.names;
    const auto unnamed = std::ranges::find_if(devices, [&](const auto& one) { return can_be_vouched_for(one, board); });
    return tool_error(
        "no-board"_name,
        fmt::format("no board found: '{}' calls itself {:?} on USB, and these devices do not", board.name,
                    fmt::join(names, " or ")),
        unnamed != devices.end()
            ? fmt::format("if you are sure that one is this board, name it, as in --serial {}", selector_of(*unnamed))
            : "check --board against 'hilt board list'; for a board with another name, copy its file and add that to "
              "'names' in [usb]",
        listing(devices));
}

}  // namespace

std::vector<UsbDevice> find_devices(const UsbLink& usb) {
    const UsbSession session;
    std::vector<UsbDevice> found;
    for (libusb_device* device : session.devices()) {
        libusb_device_descriptor descriptor{};
        libusb_get_device_descriptor(device, &descriptor);
        if (descriptor.idVendor != usb.vendor || descriptor.idProduct != usb.product) continue;
        const std::string port = port_of(device);
        const std::string product = attribute(port, "product");
        found.push_back({{libusb_get_bus_number(device), libusb_get_device_address(device), attribute(port, "serial")},
                         product,
                         product == virtual_product,
                         port,
                         descriptor.bcdDevice,
                         product == virtual_product ? attribute(port, "manufacturer") : product});
    }
    std::ranges::sort(found, {}, [](const UsbDevice& one) { return std::tuple(one.address.bus, one.address.device); });
    return found;
}

bool is_identified(const UsbDevice& device, const Board& board) {
    if (board.usb.names.empty()) return !has_stock_id(board.usb) || device.name.starts_with(board.title);
    return std::ranges::any_of(board.usb.names, [&](std::string_view name) {
        return name.ends_with('*') ? device.name.starts_with(name.substr(0, name.size() - 1)) : device.name == name;
    });
}

std::string selector_of(const UsbDevice& device) {
    return device.address.serial.empty() ? port_selector(device) : device.address.serial;
}

UsbDevice choose_device(const Board& board, const std::string& serial) {
    const std::vector<UsbDevice> attached = find_devices(board.usb);
    if (attached.empty()) {
        throw tool_error("no-board"_name,
                         fmt::format("no board found: no USB device has the id {:04x}:{:04x} of '{}'", board.usb.vendor,
                                     board.usb.product, board.name),
                         "plug it in, or run under 'hilt virtual-board' to use an emulated one");
    }
    std::vector<UsbDevice> selected = attached;
    std::erase_if(selected, [&](const UsbDevice& device) {
        return !serial.empty() && device.address.serial != serial && port_selector(device) != serial;
    });
    if (selected.empty()) {
        throw tool_error("no-board"_name, fmt::format("no board has the serial number '{}'", serial),
                         "give --serial the number or the port of one that is attached", listing(attached));
    }
    std::vector<UsbDevice> matches = selected;
    std::erase_if(matches, [&](const UsbDevice& device) {
        return !is_identified(device, board) && (serial.empty() || !can_be_vouched_for(device, board));
    });
    if (matches.empty()) throw unidentified(board, selected);
    if (matches.size() > 1) {
        throw tool_error("several-boards"_name,
                         fmt::format("{} boards are attached that may be '{}'", matches.size(), board.name),
                         serial.empty() ? "choose one with --serial, by its number or its port, or unplug the others"
                                        : "choose one by its port, as in --serial " + port_selector(matches.front()),
                         listing(matches));
    }
    if (board.usb.kind == LinkKind::fx2) require_glasgow(matches.front(), board.usb);
    return matches.front();
}

}  // namespace hilt
