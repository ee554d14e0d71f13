#include "sim/virtual_board/model/descriptors.hpp"

#include <array>
#include <utility>

#include <linux/usb/ch9.h>

#include "hil/usb/usb.hpp"

namespace hilt::emulator {
namespace {

std::optional<Bytes> numbered_string(const Identity& identity, std::size_t index) {
    if (index == 0) return Bytes{4, USB_DT_STRING, 0x09, 0x04};
    const std::array strings{identity.manufacturer, identity.product, identity.serial};
    if (index > strings.size()) return std::nullopt;
    return string_descriptor(strings[index - 1]);
}

std::optional<Bytes> descriptor(const Identity& identity, std::uint16_t which) {
    const auto configuration = identity.descriptors.begin() + USB_DT_DEVICE_SIZE;
    switch (which >> 8) {
        case USB_DT_DEVICE:
            return Bytes(identity.descriptors.begin(), configuration);
        case USB_DT_CONFIG:
            return Bytes(configuration, identity.descriptors.end());
        case USB_DT_STRING:
            return numbered_string(identity, which & 0xff);
        case USB_DT_DEVICE_QUALIFIER:
            return Bytes{10, USB_DT_DEVICE_QUALIFIER, 0x00, 0x02, 0, 0, 0, 64, 1, 0};
        default:
            return std::nullopt;
    }
}

}  // namespace

Bytes string_descriptor(std::string_view text) {
    Bytes bytes{static_cast<std::uint8_t>(2 + 2 * text.size()), USB_DT_STRING};
    for (const char letter : text) bytes.insert(bytes.end(), {static_cast<std::uint8_t>(letter), 0});
    return bytes;
}

Identity ftdi_identity(FtdiPart part, std::string serial, std::string name) {
    Bytes all;
    const auto add = [&](std::uint8_t type, const Bytes& fields) {
        all.push_back(static_cast<std::uint8_t>(fields.size() + 2));
        all.push_back(type);
        for (const std::uint8_t field : fields) all.push_back(field);
    };
    // USB 2.0, and vendor 0403.
    add(USB_DT_DEVICE, {0x00, 0x02, 0, 0, 0, 64, 0x03, 0x04, static_cast<std::uint8_t>(part.product),
                        static_cast<std::uint8_t>(part.product >> 8), 0x00, part.major_release, 1, 2, 3, 1});
    // An interface for each channel, and 500 mA from the bus.
    const int total = USB_DT_CONFIG_SIZE + part.channels * (USB_DT_INTERFACE_SIZE + 2 * USB_DT_ENDPOINT_SIZE);
    add(USB_DT_CONFIG, {static_cast<std::uint8_t>(total), 0, part.channels, 1, 0, 0x80, 250});
    for (std::uint8_t channel = 0; channel < part.channels; ++channel) {
        add(USB_DT_INTERFACE, {channel, 0, 2, 0xff, 0xff, 0xff, 2});
        for (const int endpoint : {0x81, 0x02}) {
            add(USB_DT_ENDPOINT, {static_cast<std::uint8_t>(endpoint + 2 * channel), USB_ENDPOINT_XFER_BULK, 0, 2, 0});
        }
    }
    return {std::move(all), std::move(name), std::string(virtual_product), std::move(serial)};
}

std::optional<Bytes> standard_reply(const Identity& identity, const Setup& setup) {
    switch (setup.request) {
        case USB_REQ_GET_DESCRIPTOR:
            return descriptor(identity, setup.value);
        case USB_REQ_GET_STATUS:
            return Bytes{0, 0};
        case USB_REQ_GET_CONFIGURATION:
            return Bytes{1};
        case USB_REQ_GET_INTERFACE:
            return Bytes{0};
        case USB_REQ_CLEAR_FEATURE:
        case USB_REQ_SET_CONFIGURATION:
        case USB_REQ_SET_INTERFACE:
            return Bytes{};
        default:
            return std::nullopt;
    }
}

}  // namespace hilt::emulator
