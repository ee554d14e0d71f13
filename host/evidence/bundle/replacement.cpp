#include "host/evidence/bundle/replacement.hpp"

#include <algorithm>
#include <iterator>
#include <set>
#include <sstream>
#include <system_error>
#include <utility>
#include <vector>

#include <unistd.h>

#include "hil/core/cache.hpp"
#include "hil/core/disk.hpp"
#include "hil/core/sync.hpp"

namespace hilt {
namespace {

constexpr const char* lock_name = ".hilt-lock";
constexpr const char* stage_name = ".hilt-stage";
constexpr const char* files_name = ".hilt-stage/files";
constexpr const char* journal_name = ".hilt-stage/journal";
constexpr const char* draft_name = ".hilt-stage/draft";

struct Change {
    bool removes = false;
    std::string name;
    std::string old_hash;  ///< Of what the change replaces or removes.
};

/// Each change is `+` or `-`, the name and the old hash. A name may hold any byte but the zero that ends it.
std::string to_journal(std::span<const Change> changes) {
    std::string text;
    for (const Change& change : changes)
        text += (change.removes ? '-' : '+') + change.name + '\0' + change.old_hash + '\0';
    return text;
}

/// A folder may come from anyone, so neither its journal nor its links may lead outside it.
bool stays_inside(const fs::path& folder, const fs::path& name) {
    if (name.empty() || name.is_absolute() || std::ranges::find(name, "..") != name.end()) return false;
    std::error_code ignored;
    for (fs::path part = name.parent_path(); !part.empty(); part = part.parent_path()) {
        if (fs::is_symlink(folder / part, ignored)) return false;
    }
    return true;
}

/// The journal's changes that are yet to be made, but for those to files that the user has changed since.
std::vector<Change> changes_left(const fs::path& folder) {
    std::vector<Change> changes;
    std::istringstream journal(read_file(folder / journal_name));
    std::error_code ignored;
    for (std::string action, hash; std::getline(journal, action, '\0') && std::getline(journal, hash, '\0');) {
        if (action.empty()) continue;
        const Change change{action.front() == '-', action.substr(1), hash};
        const fs::path staged = fs::path(files_name) / change.name;
        if (!stays_inside(folder, change.name) || !stays_inside(folder, staged)) continue;
        const bool is_due = change.removes ? !hash.empty() : fs::is_regular_file(folder / staged, ignored);
        const std::string found = hash_of(folder / change.name);
        if (is_due && (found == hash || !fs::exists(folder / change.name, ignored))) changes.push_back(change);
    }
    return changes;
}

/// `folder`, and each folder below it on the way to one of the changes.
std::vector<fs::path> folders_of(const fs::path& folder, std::span<const Change> changes) {
    std::set<fs::path> folders{folder};
    for (const Change& change : changes) {
        for (fs::path part = fs::path(change.name).parent_path(); !part.empty(); part = part.parent_path())
            folders.insert(folder / part);
    }
    return {folders.begin(), folders.end()};
}

/// The journal gets its name only when it is whole on the disk, with all the files that it lists.
void write_journal(const fs::path& folder, std::span<const Change> changes) {
    write_file(folder / draft_name, to_journal(changes));
    std::vector<fs::path> paths{folder / draft_name};
    for (const Change& change : changes) {
        if (!change.removes) paths.push_back(folder / files_name / change.name);
    }
    std::ranges::copy(folders_of(folder / files_name, changes), std::back_inserter(paths));
    paths.insert(paths.end(), {folder / stage_name, folder});
    sync_to_disk(paths);
    std::error_code code;
    fs::rename(folder / draft_name, folder / journal_name, code);
    if (code) throw write_error(folder / journal_name, code.value());
    sync_to_disk(folder / stage_name);
}

void make_changes(const fs::path& folder, std::span<const Change> changes) {
    for (const Change& change : changes) {
        const fs::path path = folder / change.name;
        std::error_code code;
        if (change.removes) {
            fs::remove(path, code);
            // A folder goes only if it is empty.
            for (fs::path parent = fs::path(change.name).parent_path(); !parent.empty(); parent = parent.parent_path())
                rmdir((folder / parent).c_str());
        } else {
            make_folders(path.parent_path());
            fs::rename(folder / files_name / change.name, path, code);
            if (code) throw write_error(path, code.value());
        }
    }
    sync_to_disk(folders_of(folder, changes));
    fs::remove(folder / journal_name);
}

bool has_journal(const fs::path& folder) {
    std::error_code ignored;
    return stays_inside(folder, journal_name) && fs::is_regular_file(folder / journal_name, ignored);
}

}  // namespace

std::string hash_of(const fs::path& path) {
    std::error_code ignored;
    return fs::is_regular_file(path, ignored) && access(path.c_str(), R_OK) == 0 ? sha256_of_file(path) : "";
}

Replacement::Replacement(fs::path folder) : folder_(std::move(folder)) {
    make_folders(folder_);
    lock_.emplace(folder_ / lock_name);
    if (has_journal(folder_)) make_changes(folder_, changes_left(folder_));
    std::error_code code;
    fs::remove_all(folder_ / stage_name, code);
    if (code) throw write_error(folder_ / stage_name, code.value());
    make_folders(stage());
}

Replacement::~Replacement() {
    std::error_code ignored;
    if (!has_journal(folder_)) fs::remove_all(folder_ / stage_name, ignored);
}

fs::path Replacement::stage() const {
    return folder_ / files_name;
}

void Replacement::commit(std::span<const std::string> staged, std::span<const std::string> obsolete,
                         const std::map<std::string, std::string>& hashes) const {
    const auto old_hash = [&](const std::string& name) {
        return hashes.contains(name) ? hashes.at(name) : hash_of(folder_ / name);
    };
    std::vector<Change> changes;
    for (const std::string& name : staged) {
        changes.push_back({false, name, old_hash(name)});
        // A folder takes space, which must not run out half-way.
        make_folders((folder_ / name).parent_path());
    }
    for (const std::string& name : obsolete) changes.push_back({true, name, old_hash(name)});
    require_room(folder_);
    write_journal(folder_, changes);
    make_changes(folder_, changes);
}

void finish_replacement(const fs::path& folder) {
    if (has_journal(folder)) const Replacement finishing(folder);
}

}  // namespace hilt
