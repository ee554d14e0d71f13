#include "hil/core/file_lock.hpp"

#include <cerrno>
#include <utility>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "hil/core/disk.hpp"

namespace hilt {
namespace {

bool still_names(const fs::path& path, int descriptor) {
    struct stat named{};
    struct stat opened{};
    return lstat(path.c_str(), &named) == 0 && fstat(descriptor, &opened) == 0 && named.st_ino == opened.st_ino;
}

}  // namespace

FileLock::FileLock(fs::path path, bool waits) : path_(std::move(path)) {
    // A holder removes the file as it leaves, so a lock that was waited for may be on a file without a name.
    for (;; close(descriptor_)) {
        descriptor_ = open(path_.c_str(), O_CREAT | O_RDWR | O_CLOEXEC | O_NOFOLLOW, 0666);
        if (descriptor_ < 0) throw write_error(path_, errno);
        is_held_ = TEMP_FAILURE_RETRY(flock(descriptor_, waits ? LOCK_EX : LOCK_EX | LOCK_NB)) == 0;
        if (!is_held_ || still_names(path_, descriptor_)) return;
    }
}

FileLock::~FileLock() {
    if (is_held_) unlink(path_.c_str());
    close(descriptor_);
}

}  // namespace hilt
