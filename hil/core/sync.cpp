#include "hil/core/sync.hpp"

#include <cerrno>
#include <cstddef>

#include <fcntl.h>
#include <unistd.h>

#include "hil/core/disk.hpp"
#include "hil/core/parallel.hpp"

namespace hilt {

void sync_to_disk(std::span<const fs::path> paths) {
    // The threads only wait, and the disk serves those that wait together with one flush.
    constexpr std::size_t threads = 16;
    parallel_for(paths.size(), threads, [&](std::size_t i) { sync_to_disk(paths[i]); });
}

void sync_to_disk(const fs::path& path) {
    const int descriptor = open(path.empty() ? "." : path.c_str(), O_RDONLY | O_CLOEXEC);
    const int cause = descriptor >= 0 && TEMP_FAILURE_RETRY(fsync(descriptor)) == 0 ? 0 : errno;
    if (descriptor >= 0) close(descriptor);
    const bool is_skipped = cause == ENOENT || cause == EACCES || cause == EINVAL || cause == ENOTSUP;
    if (cause != 0 && !is_skipped) throw write_error(path, cause);
}

}  // namespace hilt
