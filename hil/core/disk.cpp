#include "hil/core/disk.hpp"

#include <cerrno>
#include <system_error>

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

namespace hilt {

Error read_error(const fs::path& path) {
    return input_error("unreadable-file"_name, {path.string()},
                       "cannot read this file: " + std::generic_category().message(errno),
                       "check the path and its permissions");
}

Error not_text_error(const fs::path& path) {
    return input_error("not-text"_name, {path.string()}, "this is not a text file", "save it as UTF-8 text");
}

std::ifstream open_to_read(const fs::path& path) {
    if (std::error_code ignored; fs::is_directory(path, ignored))
        throw input_error("not-a-file"_name, {path.string()}, "this is a folder, not a file", "name the files in it");
    std::ifstream stream(path, std::ios::binary);
    if (!stream) throw read_error(path);
    return stream;
}

Error write_error(const fs::path& path, int cause) {
    return tool_error("cannot-write"_name,
                      fmt::format("cannot write '{}': {}", path.string(), std::generic_category().message(cause)),
                      "check the folder's permissions and the free disk space");
}

void make_folders(const fs::path& folder) {
    std::error_code code;
    fs::create_directories(folder, code);
    if (code) throw write_error(folder, code.value());
}

// Only a trial shows a quota. Where a file without a name cannot be made, the free space has to do.
void require_room(const fs::path& folder) {
    constexpr off_t small_file = 64 << 10;
    const int trial = open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600);
    int cause = trial < 0 ? errno : posix_fallocate(trial, 0, small_file);
    if (trial >= 0) close(trial);
    std::error_code ignored;
    if (cause == EOPNOTSUPP && fs::space(folder, ignored).available < small_file) cause = ENOSPC;
    if (cause == ENOSPC || cause == EDQUOT || cause == EFBIG) throw write_error(folder, cause);
}

}  // namespace hilt
