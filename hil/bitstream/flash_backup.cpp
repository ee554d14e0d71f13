#include "hil/bitstream/flash_backup.hpp"

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "hil/bitstream/flash_contents.hpp"
#include "hil/bitstream/programmer.hpp"
#include "hil/bitstream/saved_flash.hpp"
#include "hil/core/error.hpp"

namespace hilt {
namespace {

/// The most that openFPGALoader erases at once.
constexpr std::size_t flash_block = 64 << 10;
/// It sends addresses of 24 bits, so anything longer would wrap around.
constexpr std::size_t largest_flash = 16 << 20;

std::size_t whole_blocks(std::size_t size) {
    return (size + flash_block - 1) / flash_block * flash_block;
}

/// What a write erases must follow from its length.
void require_plain_arguments(const Board& board) {
    const std::vector<std::string>& words = board.loader_arguments;
    for (std::size_t i = 0; i < words.size(); ++i) {
        std::string offset;
        if (words[i].starts_with("-o")) offset = words[i].substr(2);
        if (words[i].starts_with("--offset=")) offset = words[i].substr(words[i].find('=') + 1);
        if ((words[i] == "-o" || words[i] == "--offset") && i + 1 < words.size()) offset = words[i + 1];
        const int base = offset.starts_with("0x") ? 16 : 10;
        if (words[i] != "--bulk-erase" && std::strtoull(offset.c_str(), nullptr, base) % flash_block == 0) continue;
        throw input_error(
            "flash-at-risk"_name, {},
            fmt::format("with {:?}, openFPGALoader would erase more of the {}'s flash than hilt saves", words[i],
                        board.title),
            "in the board's file, leave it out of the loader's arguments; an offset may be a multiple of 65536");
    }
}

std::string read_for_flash(const fs::path& file) {
    std::string bytes = read_file(file);
    if (!bytes.empty() && bytes.size() <= largest_flash) return bytes;
    throw input_error("bad-flash-file"_name, {file.string()},
                      bytes.empty() ? "this file is empty" : "this file has more than 16 MiB, the most for a flash",
                      "check that it is the right file");
}

std::string listing_of(const std::vector<fs::path>& copies) {
    std::string text;
    for (const fs::path& copy : copies) text += (text.empty() ? "  " : "\n  ") + copy.string();
    return text;
}

std::size_t largest_of(const std::vector<fs::path>& copies) {
    std::size_t largest = 0;
    for (const fs::path& copy : copies) {
        std::error_code code;
        if (const std::size_t size = fs::file_size(copy, code); !code && size <= largest_flash)
            largest = std::max(largest, size);
    }
    return largest;
}

/// One board's flash as it is now, and the one write that follows.
class BoardFlash {
public:
    /// Reads at least `size` bytes, and enough to find the end of any earlier image.
    BoardFlash(const Board& board, const UsbDevice& device, std::size_t size) : board_(board), device_(device) {
        require_plain_arguments(board);
        read(std::max(size, largest_of(list_flash_copies(board.name + "-"))));
        if (copy_ && copy_->bytes.size() > contents_.bytes.size()) read(copy_->bytes.size());
    }

    [[nodiscard]] const FlashContents& contents() const { return contents_; }
    /// What hilt's bytes replaced, if there are any and this computer has it.
    [[nodiscard]] const std::optional<FlashCopy>& copy() const { return copy_; }
    [[nodiscard]] std::string users_bytes() const {
        return copy_ ? without_hilt(contents_, copy_->bytes) : contents_.bytes;
    }

    /// Makes sure that the disk has what is the user's, and returns its id.
    [[nodiscard]] std::string save(const Announce& announce) const {
        // Nothing here is the user's, so the board can still be restored by the computer that has the copy.
        if (!copy_ && contents_.written > 0 &&
            contents_.bytes.find_first_not_of(erased_byte, contents_.written) == std::string::npos)
            return contents_.copy;
        const std::string bytes = users_bytes();
        if (!find_flash_copy(flash_id(bytes)) && read_flash(board_, device_.address, bytes.size()) != contents_.bytes) {
            throw tool_error("flash-unreliable"_name, fmt::format("two reads of the {}'s flash differ", board_.title),
                             "check the cable and the jumpers, or add a lower --freq to the loader's arguments");
        }
        const std::string& serial = device_.address.serial;
        const fs::path file = save_flash_copy(board_.name + "-" + (serial.empty() ? device_.port : serial), bytes);
        announce(fmt::format("what the {}'s flash held is saved in {}; 'hilt board restore' puts it back", board_.title,
                             file.string()));
        return flash_id(bytes);
    }

    /// Notes that `bytes` are about to be written over what has the id `copy`.
    void begin(std::string copy, std::string bytes) {
        write_ = {std::move(copy), device_.port, device_.address.serial, contents_.bytes, std::move(bytes)};
        note_flash_write(write_);
    }

    void end() const {
        for (const FlashWrite& note : contents_.notes) forget_flash_write(note);
        forget_flash_write(write_);
    }

    /// For an image without a mark, which will be known only by what the flash now holds.
    void end_unmarked() const {
        const std::string bytes = read_flash(board_, device_.address, contents_.bytes.size());
        for (const FlashWrite& note : contents_.notes) forget_flash_write(note);
        note_flash_write({write_.copy, write_.port, write_.serial, "", bytes});
    }

private:
    void read(std::size_t size) {
        contents_ = examine_flash(read_flash(board_, device_.address, whole_blocks(size)), device_);
        copy_ = contents_.copy.empty() ? std::nullopt : find_flash_copy(contents_.copy);
    }

    const Board& board_;
    const UsbDevice& device_;
    FlashContents contents_;
    std::optional<FlashCopy> copy_;
    FlashWrite write_;
};

/// Runs what must succeed before a write.
template <typename Work>
auto before_writing(const Work& work) {
    try {
        return work();
    } catch (const Error& error) {
        Diagnostic diagnostic = error.diagnostic();
        diagnostic.message += "; hilt overwrites no flash that it has not saved";
        if (diagnostic.name.text == "cannot-write") diagnostic.hint += ", or set HILT_DATA to another folder";
        throw Error(error.status(), std::move(diagnostic));
    }
}

/// The shortest write that turns `now` into `wanted`, given that it erases whole blocks.
std::string_view shortest_write(std::string_view now, std::string_view wanted) {
    const auto differing =
        static_cast<std::size_t>(wanted.rend() - std::mismatch(wanted.rbegin(), wanted.rend(), now.rbegin()).first);
    const std::size_t filled = wanted.substr(0, whole_blocks(differing)).find_last_not_of(erased_byte) + 1;
    return wanted.substr(0, std::max(differing, filled));
}

Error nothing_to_restore(const Board& board, std::string_view why) {
    return input_error(
        "no-saved-flash"_name, {}, fmt::format("there is nothing to put back on the {}: {}", board.title, why),
        "to write a certain copy, name it: hilt board restore FILE --board NAME", listing_of(list_flash_copies("")));
}

/// The copy that a flash holds whole, if there is one.
std::optional<fs::path> copy_held_in(std::string_view bytes) {
    for (std::size_t size = bytes.size(); size > 0; size -= flash_block) {
        if (const auto copy = find_flash_copy(flash_id(bytes.substr(0, size)))) return copy->file;
    }
    return std::nullopt;
}

/// Returns whether there was anything to write. `wanted` is as long as what was read.
bool put_back(const Board& board, const UsbDevice& device, BoardFlash& flash, const std::string& wanted,
              const std::function<std::string()>& save) {
    const std::string_view bytes = shortest_write(flash.contents().bytes, wanted);
    if (!bytes.empty()) {
        before_writing([&] { flash.begin(save(), std::string(bytes)); });
        write_flash(board, device.address, bytes);
        if (read_flash(board, device.address, wanted.size()) != wanted) {
            throw tool_error("flash-unreliable"_name,
                             fmt::format("the {}'s flash does not hold what was written to it", board.title),
                             "check the cable and the flash's write protection, then run this again");
        }
    }
    flash.end();
    return !bytes.empty();
}

}  // namespace

void save_and_program(const Board& board, const UsbDevice& device, const fs::path& bitstream,
                      const Announce& announce) {
    if (board.programs_sram) {
        program_board(board, device.address, bitstream);
        return;
    }
    std::string bytes = read_for_flash(bitstream);
    if (!board.is_ice40() && bitstream.extension() != ".bit" && bitstream.extension() != ".bin") {
        throw input_error("flash-at-risk"_name, {bitstream.string()},
                          "hilt cannot tell how much of the flash this file would overwrite",
                          "give a .bit or a .bin file");
    }
    BoardFlash flash = before_writing([&] {
        BoardFlash found(board, device, with_flash_mark(bytes, flash_id("")).size());
        const std::string copy = found.save(announce);
        if (board.is_ice40()) {
            bytes = with_flash_mark(bytes, copy);
            // The end of a longer image would later be taken for the user's.
            bytes.resize(std::max(bytes.size(), found.contents().written), erased_byte);
        }
        found.begin(copy, bytes);
        return found;
    });
    const ScratchFolder folder;
    const fs::path file = folder.path() / bitstream.filename();
    write_file(file, bytes);
    program_board(board, device.address, file);
    if (board.is_ice40()) {
        flash.end();
    } else {
        flash.end_unmarked();
    }
}

Restored restore_flash(const Board& board, const UsbDevice& device, const fs::path& file, const Announce& announce) {
    if (board.programs_sram) {
        throw input_error("no-flash"_name, {},
                          fmt::format("hilt loads the {} into its SRAM, and never writes its flash", board.title),
                          "unplug the board and plug it in again to get its own design back");
    }
    if (!file.empty()) {
        const std::string bytes = read_for_flash(file);
        BoardFlash flash = before_writing([&] { return BoardFlash(board, device, bytes.size()); });
        const std::string wanted = flash.users_bytes().replace(0, bytes.size(), bytes);
        return {file, put_back(board, device, flash, wanted, [&] { return flash.save(announce); })};
    }
    const std::size_t size = largest_of(list_flash_copies(""));
    if (size == 0) throw nothing_to_restore(board, fmt::format("{} has no copies", saved_flash_folder().string()));
    BoardFlash flash(board, device, size);
    const FlashContents& contents = flash.contents();
    if (const auto& copy = flash.copy()) {
        // What the user has added since may share a block with hilt's image, and is then erased for a moment.
        const std::string wanted = flash.users_bytes();
        const auto save = [&] { return wanted == copy->bytes ? contents.copy : flash.save(announce); };
        return {copy->file, put_back(board, device, flash, wanted, save)};
    }
    if (const auto held = copy_held_in(contents.bytes)) return {*held, false};
    throw nothing_to_restore(board, contents.copy.empty() ? "its flash holds no image of hilt's"
                                                          : fmt::format("the copy *-{}.bin is damaged, or not in {}",
                                                                        contents.copy, saved_flash_folder().string()));
}

}  // namespace hilt
