#include "hil/bitstream/flash_contents.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

namespace hilt {
namespace {

constexpr std::string_view mark_opening = "hilt replaced ";
constexpr std::size_t id_digits = 16;
constexpr std::size_t flash_page = 256;
/// The least that a flash erases.
constexpr std::size_t flash_sector = 4096;

bool is_erased(std::string_view bytes) {
    return bytes.find_first_not_of(erased_byte) == std::string_view::npos;
}

/// The mark's hash covers all before it, so one that has outlived its image counts for nothing.
bool find_mark(FlashContents& contents) {
    const std::string_view bytes = contents.bytes;
    for (std::size_t at = bytes.rfind(mark_opening); at != std::string_view::npos && at > 0;
         at = bytes.rfind(mark_opening, at - 1)) {
        const std::string_view id = bytes.substr(at + mark_opening.size(), id_digits);
        const std::string marked = with_flash_mark(bytes.substr(0, at), id);
        if (!bytes.starts_with(marked)) continue;
        contents.written = marked.size();
        contents.copy = id;
        return true;
    }
    return false;
}

/// Whether the write, stopped at some point, leaves these bytes: each is as it was, erased or written.
bool could_leave(const FlashWrite& write, std::string_view bytes) {
    if (write.before.empty()) return bytes.starts_with(write.after);
    if (bytes.size() < write.after.size() || write.before.size() < write.after.size()) return false;
    for (std::size_t i = 0; i < write.after.size(); ++i) {
        if (bytes[i] != write.before[i] && bytes[i] != erased_byte && bytes[i] != write.after[i]) return false;
    }
    return true;
}

/// A board without a serial number is known by its port, or elsewhere by the first page that it was given.
bool could_be_for(const FlashWrite& write, const UsbDevice& device, std::string_view bytes) {
    if (write.serial != device.address.serial) return false;
    const std::string_view first_page = std::string_view(write.after).substr(0, flash_page);
    return !write.serial.empty() || write.port == device.port ||
           (!is_erased(first_page) && bytes.starts_with(first_page));
}

}  // namespace

std::string with_flash_mark(std::string_view bitstream, std::string_view id) {
    const std::string marked = fmt::format("{}{}{} ", bitstream, mark_opening, id);
    return marked + flash_id(marked);
}

FlashContents examine_flash(std::string bytes, const UsbDevice& device) {
    FlashContents contents{.bytes = std::move(bytes)};
    const bool has_mark = find_mark(contents);
    for (FlashWrite& write : noted_flash_writes()) {
        if (has_mark && write.copy != contents.copy) continue;
        if (could_be_for(write, device, contents.bytes) && could_leave(write, contents.bytes))
            contents.notes.push_back(std::move(write));
    }
    if (has_mark || contents.notes.empty()) return contents;
    // Of several boards that were left in one state, this is most likely the one that was at this port.
    const auto here = std::ranges::find(contents.notes, device.port, &FlashWrite::port);
    contents.notes = {FlashWrite(here == contents.notes.end() ? contents.notes.front() : *here)};
    contents.written = contents.notes.front().after.size();
    contents.copy = contents.notes.front().copy;
    return contents;
}

std::string without_hilt(const FlashContents& contents, std::string saved) {
    const std::string_view bytes = contents.bytes;
    saved.resize(std::max(saved.size(), bytes.size()), erased_byte);
    for (std::size_t start = contents.written; start < bytes.size(); start += flash_sector - start % flash_sector) {
        // An erased sector may be one that went with hilt's own.
        const std::string_view sector = bytes.substr(start, flash_sector - start % flash_sector);
        if (!is_erased(sector)) saved.replace(start, sector.size(), sector);
    }
    return saved;
}

}  // namespace hilt
