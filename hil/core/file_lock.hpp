#pragma once

#include "hil/core/files.hpp"

namespace hilt {

/// Keeps other threads and processes out until it ends, or its process does. The file exists only meanwhile, unless
/// that process is killed.
class FileLock {
public:
    /// Waits for the lock if `waits`. Throws a tool error if the file cannot be made.
    explicit FileLock(fs::path path, bool waits = true);
    FileLock(const FileLock&) = delete;
    FileLock& operator=(const FileLock&) = delete;
    ~FileLock();

    /// False if another holds it, or if the file system has no locks.
    [[nodiscard]] bool is_held() const { return is_held_; }

private:
    fs::path path_;
    int descriptor_ = -1;
    bool is_held_ = false;
};

}  // namespace hilt
