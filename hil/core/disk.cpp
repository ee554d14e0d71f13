#include "hil/core/disk.hpp"

#include <cerrno>
#include <system_error>

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

namespace hilt {

Error write_error(const fs::path& path, int cause) {
    return tool_error(fmt::format("cannot write '{}': {}", path.string(), std::generic_category().message(cause)),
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
