#pragma once

// Tells hilt's bytes in a flash from the user's. Boards may have no serial number or share one, and move between ports,
// so the flash itself is asked: an iCE40's image is followed by a mark that names the copy of what it replaced.

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "hil/bitstream/saved_flash.hpp"
#include "hil/usb/usb.hpp"

namespace hilt {

/// What an erased byte reads as.
inline constexpr char erased_byte = '\xff';

/// A bitstream with the mark for the copy `id` after it, where an iCE40 has stopped reading.
std::string with_flash_mark(std::string_view bitstream, std::string_view id);

struct FlashContents {
    std::string bytes;
    std::size_t written = 0;        ///< How many of them, from the start, hilt has written.
    std::string copy;               ///< The id of what those replaced. Empty if there are none.
    std::vector<FlashWrite> notes;  ///< The noted writes that could have left these bytes.
};

/// Finds what is hilt's in the bytes that were read from this device's flash.
FlashContents examine_flash(std::string bytes, const UsbDevice& device);

/// The flash as it would be without hilt: `saved`, and whatever the user has since put behind hilt's bytes.
std::string without_hilt(const FlashContents& contents, std::string saved);

}  // namespace hilt
