#include "sim/virtual_board/usbredir/announcement.hpp"

#include <algorithm>
#include <iterator>

#include <fmt/format.h>
#include <linux/usb/ch9.h>

#include "hil/core/error.hpp"
#include "sim/virtual_board/model/usb_device.hpp"

namespace hilt::emulator {
namespace {

using Descriptor = std::span<const std::uint8_t>;

Error malformed(std::size_t offset) {
    return tool_error("bad-descriptors"_name, fmt::format("the device's descriptors are malformed at byte {}", offset),
                      "correct its model or its firmware");
}

std::size_t least_size(std::uint8_t type) {
    if (type == USB_DT_DEVICE) return USB_DT_DEVICE_SIZE;
    if (type == USB_DT_INTERFACE) return USB_DT_INTERFACE_SIZE;
    return type == USB_DT_ENDPOINT ? USB_DT_ENDPOINT_SIZE : 2;
}

/// The protocol's tables have the 16 OUT endpoints, then the 16 IN ones.
void add_endpoint(usb_redir_ep_info_header& table, std::uint8_t address, std::uint8_t type, std::uint16_t packet_size,
                  std::uint8_t interval, std::uint8_t interface) {
    const int index = ((address & USB_DIR_IN) != 0 ? 16 : 0) + (address & USB_ENDPOINT_NUMBER_MASK);
    table.type[index] = type;
    table.interval[index] = interval;
    table.interface[index] = interface;
    table.max_packet_size[index] = packet_size;
}

}  // namespace

Announcement announcement_of(const Bytes& descriptors, const AlternateSettings& settings) {
    if (descriptors.size() < USB_DT_DEVICE_SIZE || descriptors[1] != USB_DT_DEVICE) throw malformed(0);
    Announcement all;
    all.device = {usb_redir_speed_high,    descriptors[4],           descriptors[5],          descriptors[6],
                  word_at(descriptors, 8), word_at(descriptors, 10), word_at(descriptors, 12)};
    std::ranges::fill(all.endpoints.type, usb_redir_type_invalid);
    add_endpoint(all.endpoints, USB_DIR_OUT, usb_redir_type_control, descriptors[7], 0, 0);
    add_endpoint(all.endpoints, USB_DIR_IN, usb_redir_type_control, descriptors[7], 0, 0);

    std::uint8_t interface = 0;
    bool selected = false;
    for (std::size_t offset = 0; offset < descriptors.size(); offset += descriptors[offset]) {
        const Descriptor next = Descriptor(descriptors).subspan(offset);
        if (next.size() < 2 || next[0] > next.size() || next[0] < least_size(next[1])) throw malformed(offset);
        if (next[1] == USB_DT_INTERFACE) {
            interface = next[2];
            selected = next[3] == (settings.contains(interface) ? settings.at(interface) : 0);
            if (!selected) continue;
            const std::size_t index = all.interfaces.interface_count++;
            if (index == std::size(all.interfaces.interface)) throw malformed(offset);
            all.interfaces.interface[index] = interface;
            all.interfaces.interface_class[index] = next[5];
            all.interfaces.interface_subclass[index] = next[6];
            all.interfaces.interface_protocol[index] = next[7];
        } else if (next[1] == USB_DT_ENDPOINT && selected) {
            add_endpoint(all.endpoints, next[2], next[3] & USB_ENDPOINT_XFERTYPE_MASK, word_at(next, 4), next[6],
                         interface);
        }
    }
    return all;
}

}  // namespace hilt::emulator
