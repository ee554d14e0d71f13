#include "hil/usb/fx2_loader.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <string>

#include <fmt/format.h>

#include "firmware/fx2/image.hpp"
#include "firmware/fx2/requests.h"
#include "hil/core/cache.hpp"

namespace hilt {
namespace {

constexpr std::uint8_t ram_request = 0xa0;
constexpr std::uint16_t cpucs_address = 0xe600;
constexpr std::size_t chunk_size = 1024;
/// The chip may show an interrupt's vector in place of these bytes, so the firmware does not use them.
constexpr std::array<std::size_t, 2> autovector_addresses{0x45, 0x55};

std::span<std::uint8_t> identity_in(Bytes& image) {
    const auto mark = std::ranges::search(image, std::string_view(FX2_IDENTITY_MARK));
    if (image.end() - mark.begin() < fx2_identity_size) throw std::logic_error("the FX2's firmware has no identity");
    return {mark.begin(), fx2_identity_size};
}

void hold_cpu(const UsbConnection& device, bool held) {
    device.write({ram_request, cpucs_address}, std::array{static_cast<std::uint8_t>(held)});
}

void write_checked(const UsbConnection& device, std::uint16_t address, std::span<const std::uint8_t> bytes) {
    device.write({ram_request, address}, bytes);
    Bytes found = device.read({ram_request, address}, static_cast<std::uint16_t>(bytes.size()));
    for (const std::size_t at : autovector_addresses) {
        if (at >= address && at - address < found.size()) found[at - address] = bytes[at - address];
    }
    const auto wrong = std::ranges::mismatch(bytes, found).in1;
    if (wrong == bytes.end()) return;
    throw tool_error("firmware-lost"_name,
                     fmt::format("the board's FX2 did not keep hilt's firmware: it reads back wrongly at {:#06x}",
                                 address + (wrong - bytes.begin())),
                     "unplug the board, plug it in again with another cable, and try once more");
}

}  // namespace

Bytes fx2_firmware_for(std::uint8_t revision, std::string_view serial) {
    Bytes image(fx2_image().begin(), fx2_image().end());
    const std::string hash = sha256(std::string(image.begin(), image.end()));
    const std::span<std::uint8_t> identity = identity_in(image);
    std::copy_n(hash.begin(), fx2_revision_at - fx2_stamp_at, &identity[fx2_stamp_at]);
    identity[fx2_revision_at] = revision;
    std::ranges::transform(serial.substr(0, fx2_identity_size - fx2_serial_at - 1), &identity[fx2_serial_at],
                           [](char letter) { return letter >= ' ' && letter <= '~' ? letter : '?'; });
    return image;
}

Bytes fx2_firmware_version() {
    Bytes image = fx2_firmware_for(0, "");
    const auto version = identity_in(image).first(fx2_revision_at);
    return {version.begin(), version.end()};
}

void load_fx2_ram(const UsbConnection& device, std::span<const std::uint8_t> image) {
    hold_cpu(device, true);
    for (std::size_t start = 0; start < image.size(); start += chunk_size) {
        write_checked(device, static_cast<std::uint16_t>(start),
                      image.subspan(start, std::min(chunk_size, image.size() - start)));
    }
    hold_cpu(device, false);
}

}  // namespace hilt
