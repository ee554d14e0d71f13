#include "sim/virtual_board/model/ftdi_eeprom.hpp"

#include <algorithm>
#include <bit>
#include <cstddef>

#include <linux/usb/ch9.h>

namespace hilt::emulator {
namespace {

constexpr std::size_t eeprom_size = 256;
constexpr std::size_t ids_at = 0x02;
constexpr std::size_t power_at = 0x08;
constexpr std::size_t options_at = 0x0a;
constexpr std::size_t string_table_at = 0x0e;
constexpr std::size_t strings_at = 0xa0;
constexpr std::size_t checksum_at = eeprom_size - 2;
constexpr std::uint8_t has_serial_number = 0x08;

}  // namespace

Bytes ftdi_eeprom(const Identity& identity, FtdiPart part, PortType type) {
    Bytes image(eeprom_size);
    const auto copy = [&](std::size_t to, const Bytes& from, std::size_t first, std::size_t count) {
        std::copy_n(&from[first], count, &image[to]);
    };
    std::fill_n(image.begin(), part.channels, static_cast<std::uint8_t>(type));
    copy(ids_at, identity.descriptors, offsetof(usb_device_descriptor, idVendor), 6);
    copy(power_at, identity.descriptors, USB_DT_DEVICE_SIZE + offsetof(usb_config_descriptor, bmAttributes), 2);
    image[options_at] = has_serial_number;

    std::size_t next = strings_at;
    for (std::size_t i = 0; i < 3; ++i) {
        const auto which = static_cast<std::uint16_t>(USB_DT_STRING << 8 | (i + 1));
        const Bytes text = standard_reply(identity, {USB_DIR_IN, USB_REQ_GET_DESCRIPTOR, which}).value_or(Bytes());
        if (text.empty() || next + text.size() > checksum_at) break;
        image[string_table_at + 2 * i] = static_cast<std::uint8_t>(next);
        image[string_table_at + 2 * i + 1] = static_cast<std::uint8_t>(text.size());
        copy(next, text, 0, text.size());
        next += text.size();
    }

    std::uint16_t sum = 0xaaaa;
    for (std::size_t i = 0; i < checksum_at; i += 2) {
        sum = std::rotl(static_cast<std::uint16_t>(sum ^ word_at(image, i)), 1);
    }
    image[checksum_at] = static_cast<std::uint8_t>(sum);
    image[checksum_at + 1] = static_cast<std::uint8_t>(sum >> 8);
    return image;
}

}  // namespace hilt::emulator
