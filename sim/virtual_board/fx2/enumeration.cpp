#include "sim/virtual_board/fx2/enumeration.hpp"

#include <cstddef>

#include <linux/usb/ch9.h>

#include "sim/virtual_board/fx2/firmware_fault.hpp"
#include "sim/virtual_board/model/high_speed_bus.hpp"

namespace hilt::emulator::fx2 {
namespace {

using Ask = std::function<Reply(const Setup&)>;

Bytes read_descriptor(const Ask& ask, std::uint8_t type, std::uint8_t index, std::uint16_t length, std::size_t least,
                      std::uint16_t language = 0) {
    Reply reply =
        ask({USB_DIR_IN, USB_REQ_GET_DESCRIPTOR, static_cast<std::uint16_t>(type << 8 | index), language, length});
    if (reply.outcome != Outcome::done || reply.data.size() < least || reply.data[1] != type) {
        throw FirmwareFault("descriptor {} of type {} is missing, too short or of another type", index, type);
    }
    return std::move(reply.data);
}

std::string text(const Ask& ask, std::uint8_t index) {
    if (index == 0) return {};
    const std::uint16_t language = word_at(read_descriptor(ask, USB_DT_STRING, 0, 255, 4), 2);
    const Bytes bytes = read_descriptor(ask, USB_DT_STRING, index, 255, 2, language);
    if (bytes[0] != bytes.size())
        throw FirmwareFault("string {} has {} bytes, and says {}", index, bytes.size(), bytes[0]);
    std::string letters;
    for (std::size_t at = 2; at + 1 < bytes.size(); at += 2) {
        const std::uint16_t letter = word_at(bytes, at);
        letters += letter >= ' ' && letter <= '~' && letter != '\\' ? static_cast<char>(letter) : '?';
    }
    return letters;
}

void check_configuration(const Bytes& bytes) {
    for (std::size_t at = 0; at < bytes.size(); at += bytes[at]) {
        if (bytes[at] < 2 || at + bytes[at] > bytes.size()) {
            throw FirmwareFault("the descriptor at byte {} of the configuration has a wrong length", at);
        }
        if (bytes[at + 1] != USB_DT_ENDPOINT) continue;
        if (bytes[at] < USB_DT_ENDPOINT_SIZE ||
            (bytes[at + 3] & USB_ENDPOINT_XFERTYPE_MASK) != USB_ENDPOINT_XFER_BULK ||
            word_at(bytes, at + 4) != HighSpeedBus::packet_size) {
            throw FirmwareFault("the endpoint at byte {} of the configuration is not bulk with packets of 512", at);
        }
    }
}

}  // namespace

Identity enumerate(const Ask& ask) {
    // Linux first asks for more than there is, to learn the size of endpoint 0's packets.
    read_descriptor(ask, USB_DT_DEVICE, 0, 64, 8);
    const Bytes device = read_descriptor(ask, USB_DT_DEVICE, 0, USB_DT_DEVICE_SIZE, USB_DT_DEVICE_SIZE);
    if (device[0] != USB_DT_DEVICE_SIZE || device[7] != 64 || device[17] != 1) {
        throw FirmwareFault("the device descriptor must have 18 bytes, packets of 64 and one configuration");
    }
    const std::uint16_t total =
        word_at(read_descriptor(ask, USB_DT_CONFIG, 0, USB_DT_CONFIG_SIZE, USB_DT_CONFIG_SIZE), 2);
    const Bytes configuration =
        read_descriptor(ask, USB_DT_CONFIG, 0, total, std::max<std::size_t>(total, USB_DT_CONFIG_SIZE));
    check_configuration(configuration);

    Identity identity{device, text(ask, device[14]), text(ask, device[15]), text(ask, device[16])};
    identity.descriptors.insert(identity.descriptors.end(), configuration.begin(), configuration.end());
    if (ask({USB_DIR_OUT, USB_REQ_SET_CONFIGURATION, configuration[5]}).outcome != Outcome::done) {
        throw FirmwareFault("SET_CONFIGURATION is refused");
    }
    return identity;
}

}  // namespace hilt::emulator::fx2
