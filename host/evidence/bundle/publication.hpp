#pragma once

// Replaces one run's files by the next one's. The folder holds a list of the files that hilt wrote there, with their
// hashes. That tells hilt's own files, which it may replace or remove, from the user's, even when one of hilt's has
// been edited into a test of the user's own.

#include <map>
#include <set>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "host/evidence/bundle/replacement.hpp"
#include "host/evidence/report/report.hpp"

namespace hilt {

/// Hashes of a folder's files, by name, with the state that each file had before it was read.
using EarlyHashes = std::map<std::string, std::pair<std::string, std::string>>;

/// Hashes the large files that an earlier run has left in a folder, so that a publication need not wait for that.
/// It gives none once it is stopped.
EarlyHashes hash_early(const fs::path& folder, const std::stop_token& stop = {});

class Publication {
public:
    /// The files of `inputs` are never replaced or removed. Other runs wait for the folder until this ends.
    Publication(fs::path folder, std::vector<fs::path> inputs, const EarlyHashes& early = {});

    /// Stages a file under the first free name of STEM, STEM-2 and so on, and returns that name.
    std::string add(const std::string& stem, std::string_view extension, std::string_view content);
    /// The same for the file of a spool.
    std::string add(const std::string& stem, std::string_view extension, const Spool& spool);
    /// The same for a folder of files, each named by its stem.
    std::string add_folder(const std::string& stem, std::span<const Attachment> files);

    /// Of what was added under this name.
    [[nodiscard]] const std::string& hash(const std::string& name) const { return added_.at(name); }
    /// The user's files whose names were wanted.
    [[nodiscard]] const std::vector<std::string>& kept() const { return kept_; }

    /// Puts everything in place, and then these files, in order, whatever has their names.
    void commit(std::span<const Attachment> last);

private:
    void copy(const fs::path& original, const std::string& name) const;
    std::string choose_name(const std::string& stem, std::string_view extension, const std::string& hash);
    [[nodiscard]] bool is_own(const std::string& name) const;
    [[nodiscard]] bool can_hold(const std::string& name, const std::string& hash) const;
    /// Whether the file has yet to be staged.
    bool take(const std::string& name, const std::string& hash);

    fs::path folder_;
    std::vector<fs::path> inputs_;
    Replacement replacement_;
    std::map<std::string, std::string> earlier_;  ///< The listed files that are still as hilt wrote them.
    std::map<std::string, std::string> added_;
    std::set<std::string> staged_;
    std::set<std::string> used_;
    std::vector<std::string> kept_;
};

/// Whether anything has this name, even a link that leads nowhere.
bool is_taken(const fs::path& path);

}  // namespace hilt
