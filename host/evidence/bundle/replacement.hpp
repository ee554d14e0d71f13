#pragma once

// Changes several files of a folder as one. The new files are written to a stage inside it, and then a journal of the
// changes. Until the journal is there nothing has changed. Once it is, only renames and removals remain, and if the run
// is killed among them, the next one to use the folder does the rest. Each phase reaches the disk before the next.

#include <map>
#include <optional>
#include <span>
#include <string>

#include "hil/core/file_lock.hpp"

namespace hilt {

class Replacement {
public:
    /// Makes the folder, waits for any other run that is changing it, and clears up after one that was killed.
    explicit Replacement(fs::path folder);
    Replacement(const Replacement&) = delete;
    Replacement& operator=(const Replacement&) = delete;
    ~Replacement();

    /// Where to write the new files, under the names that they are to have.
    [[nodiscard]] fs::path stage() const;
    /// Moves the `staged` files into place, in order, and then removes the `obsolete` ones. `hashes` has those of the
    /// present files that the caller knows.
    void commit(std::span<const std::string> staged, std::span<const std::string> obsolete = {},
                const std::map<std::string, std::string>& hashes = {}) const;

private:
    fs::path folder_;
    std::optional<FileLock> lock_;
};

/// Completes the changes of a run that was killed while it made them. Any other folder is left untouched.
void finish_replacement(const fs::path& folder);

/// The SHA-256 hash of a file. Empty for anything but a file that can be read.
std::string hash_of(const fs::path& path);

}  // namespace hilt
