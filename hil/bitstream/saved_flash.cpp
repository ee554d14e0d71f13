#include "hil/bitstream/saved_flash.hpp"

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <sstream>
#include <system_error>

#include <fmt/chrono.h>
#include <fmt/format.h>

#include "hil/core/cache.hpp"
#include "hil/core/error.hpp"
#include "hil/core/sync.hpp"

namespace hilt {
namespace {

/// A serial number may hold anything.
std::string as_file_name(std::string_view label) {
    std::string name(label.substr(0, 100));
    std::ranges::replace_if(name, [](unsigned char c) { return std::isalnum(c) == 0 && c != '-' && c != '.'; }, '_');
    return name;
}

std::vector<fs::path> saved_files(std::string_view beginning, std::string_view ending) {
    std::vector<fs::path> files;
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(saved_flash_folder(), ignored)) {
        const std::string name = entry.path().filename();
        if (name.starts_with(beginning) && name.ends_with(ending) && entry.is_regular_file(ignored))
            files.push_back(entry.path());
    }
    std::ranges::sort(files);
    return files;
}

/// Empty if it cannot be read: another run may just have removed it.
std::string content_if_any(const fs::path& file) {
    std::ostringstream content;
    content << std::ifstream(file, std::ios::binary).rdbuf();
    return std::move(content).str();
}

/// Any of the folders above it may be new too.
void sync_with_folders(const fs::path& file) {
    std::vector<fs::path> paths;
    for (fs::path path = file; path.has_relative_path(); path = path.parent_path()) paths.push_back(path);
    sync_to_disk(paths);
}

fs::path file_of(const FlashWrite& write) {
    return saved_flash_folder() / (flash_id(write.copy + '\n' + write.port + '\n' + write.serial) + ".write");
}

/// A note's lines are its checksum, the id, the port, the serial number and the size of `before`. The bytes follow.
std::optional<FlashWrite> parse_note(const std::string& text) {
    const std::size_t start = text.find('\n');
    if (start == std::string::npos || text.substr(0, start) != flash_id(text.substr(start + 1))) return std::nullopt;
    std::istringstream lines(text.substr(start + 1));
    FlashWrite write;
    std::size_t size = 0;
    std::getline(std::getline(std::getline(lines, write.copy), write.port), write.serial) >> size;
    if (!lines.ignore()) return std::nullopt;
    const std::string_view bytes = lines.view().substr(static_cast<std::size_t>(lines.tellg()));
    write.before = bytes.substr(0, size);
    write.after = bytes.substr(write.before.size());
    return write;
}

}  // namespace

fs::path saved_flash_folder() {
    const auto variable = [](const char* name) {
        const char* value = std::getenv(name);
        return fs::path(value == nullptr ? "" : value);
    };
    if (const fs::path own = variable("HILT_DATA"); !own.empty()) return fs::absolute(own) / "flash";
    if (const fs::path xdg = variable("XDG_DATA_HOME"); xdg.is_absolute()) return xdg / "hilt/flash";
    if (const fs::path home = variable("HOME"); home.is_absolute()) return home / ".local/share/hilt/flash";
    throw tool_error("no-home"_name, "there is no folder in which to save a board's flash", "set HILT_DATA or HOME");
}

std::string flash_id(std::string_view bytes) {
    return sha256(bytes).substr(0, 16);
}

std::optional<FlashCopy> find_flash_copy(std::string_view id) {
    for (const fs::path& file : saved_files("", fmt::format("-{}.bin", id))) {
        if (std::string bytes = content_if_any(file); flash_id(bytes) == id) return FlashCopy{file, std::move(bytes)};
    }
    return std::nullopt;
}

fs::path save_flash_copy(std::string_view label, std::string_view bytes) {
    const std::string id = flash_id(bytes);
    const std::optional<FlashCopy> earlier = find_flash_copy(id);
    const std::string name =
        fmt::format("{}-{:%Y%m%dT%H%M%SZ}-{}.bin", as_file_name(label), fmt::gmtime(std::time(nullptr)), id);
    fs::path file = earlier ? earlier->file : saved_flash_folder() / name;
    if (!earlier) write_file(file, bytes);
    // The run that wrote an earlier one may have been killed before this.
    sync_with_folders(file);
    return file;
}

std::vector<fs::path> list_flash_copies(std::string_view label) {
    return saved_files(as_file_name(label), ".bin");
}

void note_flash_write(const FlashWrite& write) {
    const std::string text =
        fmt::format("{}\n{}\n{}\n{}\n", write.copy, write.port, write.serial, write.before.size()) + write.before +
        write.after;
    write_file(file_of(write), flash_id(text) + '\n' + text);
    sync_with_folders(file_of(write));
}

void forget_flash_write(const FlashWrite& write) {
    std::error_code ignored;
    fs::remove(file_of(write), ignored);
}

std::vector<FlashWrite> noted_flash_writes() {
    std::vector<FlashWrite> writes;
    for (const fs::path& file : saved_files("", ".write")) {
        if (auto write = parse_note(content_if_any(file))) writes.push_back(std::move(*write));
    }
    return writes;
}

}  // namespace hilt
