#include "host/evidence/bundle/publication.hpp"

#include <algorithm>
#include <sstream>
#include <system_error>

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include "hil/core/cache.hpp"
#include "hil/core/disk.hpp"
#include "host/model/text/names.hpp"

namespace hilt {
namespace {

constexpr const char* list_name = ".hilt-files";

/// The hashes that the folder lists, by name.
std::map<std::string, std::string> listed_files(const fs::path& folder) {
    std::map<std::string, std::string> files;
    if (hash_of(folder / list_name).empty()) return files;
    std::istringstream list(read_file(folder / list_name));
    for (std::string hash, name; list >> hash >> std::ws && std::getline(list, name);) {
        const fs::path path(name);
        const bool is_inside = path.is_relative() && std::ranges::find(path, "..") == path.end();
        if (is_inside) files.emplace(name, hash);
    }
    return files;
}

/// It changes with any write to the file. Empty unless that is a large one.
std::string state_of(const fs::path& path) {
    constexpr off_t large = 1 << 22;
    struct stat file{};
    if (stat(path.c_str(), &file) != 0 || file.st_size < large) return "";
    return fmt::format("{} {} {} {} {}", file.st_dev, file.st_ino, file.st_size, file.st_ctim.tv_sec,
                       file.st_ctim.tv_nsec);
}

/// Those that nobody has edited.
std::map<std::string, std::string> own_files(const fs::path& folder, const EarlyHashes& early) {
    std::map<std::string, std::string> files = listed_files(folder);
    std::erase_if(files, [&](const auto& file) {
        const auto known = early.find(file.first);
        const bool holds = known != early.end() && known->second.first == state_of(folder / file.first);
        return file.second != (holds ? known->second.second : hash_of(folder / file.first));
    });
    return files;
}

std::string numbered(const std::string& stem, std::size_t number) {
    return number == 1 ? stem : fmt::format("{}-{}", stem, number);
}

}  // namespace

EarlyHashes hash_early(const fs::path& folder, const std::stop_token& stop) try {
    EarlyHashes hashes;
    std::error_code ignored;
    for (const auto& [name, listed] : listed_files(folder)) {
        if (std::string state = state_of(folder / name); !state.empty() && fs::is_regular_file(folder / name, ignored))
            hashes[name] = {std::move(state), sha256_of_file(folder / name, stop)};
    }
    return stop.stop_requested() ? EarlyHashes() : hashes;
} catch (const Error&) {
    return {};  // The folder is not locked yet, so another run may have replaced a file.
}

bool is_taken(const fs::path& path) {
    std::error_code ignored;
    return fs::exists(fs::symlink_status(path, ignored));
}

Publication::Publication(fs::path folder, std::vector<fs::path> inputs, const EarlyHashes& early)
    : folder_(std::move(folder)),
      inputs_(std::move(inputs)),
      replacement_(folder_),
      earlier_(own_files(folder_, early)) {}

bool Publication::is_own(const std::string& name) const {
    std::error_code ignored;
    return earlier_.contains(name) && std::ranges::none_of(inputs_, [&](const auto& input) {
               return fs::equivalent(folder_ / name, input, ignored);
           });
}

bool Publication::can_hold(const std::string& name, const std::string& hash) const {
    return !is_taken(folder_ / name) || is_own(name) || hash_of(folder_ / name) == hash;
}

bool Publication::take(const std::string& name, const std::string& hash) {
    added_.emplace(name, hash);
    return (!is_taken(folder_ / name) || is_own(name)) && staged_.insert(name).second;
}

std::string Publication::choose_name(const std::string& stem, std::string_view extension, const std::string& hash) {
    for (std::size_t number = 1;; ++number) {
        std::string name = numbered(stem, number) + std::string(extension);
        // Names must differ in more than letter case to survive a copy to other file systems.
        if (!used_.insert(lower_case(name)).second) continue;
        if (can_hold(name, hash)) return name;
        kept_.push_back(name);
    }
}

std::string Publication::add(const std::string& stem, std::string_view extension, std::string_view content) {
    const std::string hash = sha256(content);
    std::string name = choose_name(stem, extension, hash);
    if (take(name, hash)) write_file(replacement_.stage() / name, content);
    return name;
}

void Publication::copy(const fs::path& original, const std::string& name) const {
    std::error_code code;
    make_folders((replacement_.stage() / name).parent_path());
    if (!fs::copy_file(original, replacement_.stage() / name, code)) throw write_error(folder_ / name, code.value());
}

std::string Publication::add(const std::string& stem, std::string_view extension, const Spool& spool) {
    std::string name = choose_name(stem, extension, spool.sha256);
    if (!take(name, spool.sha256)) return name;
    // No link leads to another file system. And two folders must not share a file, which the user may edit.
    std::error_code code;
    if (fs::hard_link_count(spool.vectors(), code) != 1 ||
        link(spool.vectors().c_str(), (replacement_.stage() / name).c_str()) != 0)
        copy(spool.vectors(), name);
    return name;
}

std::string Publication::add_folder(const std::string& stem, std::span<const Attachment> files) {
    std::map<std::string, std::string> hashes;
    for (const Attachment& file : files)
        hashes[file.stem] = file.original.empty() ? sha256(file.text) : sha256_of_file(file.original);
    for (std::size_t number = 1;; ++number) {
        std::string name = numbered(stem, number);
        const auto next_own = earlier_.lower_bound(name + "/");
        const bool was_own = next_own != earlier_.end() && next_own->first.starts_with(name + "/");
        const auto fits = [&](const Attachment& file) { return can_hold(name + "/" + file.stem, hashes[file.stem]); };
        if ((is_taken(folder_ / name) && !was_own) || !std::ranges::all_of(files, fits)) {
            kept_.push_back(name);
            continue;
        }
        for (const Attachment& file : files) {
            if (!take(name + "/" + file.stem, hashes[file.stem])) continue;
            if (file.original.empty()) {
                write_file(replacement_.stage() / name / file.stem, file.text);
            } else {
                copy(file.original, name + "/" + file.stem);
            }
        }
        return name;
    }
}

void Publication::commit(std::span<const Attachment> last) {
    std::map<std::string, std::string> listed;
    std::vector<std::string> obsolete;
    for (const auto& [name, hash] : earlier_) {
        if (!added_.contains(name) && is_own(name)) {
            obsolete.push_back(name);
        } else {
            listed.emplace(name, hash);
        }
    }
    for (const std::string& name : staged_) listed[name] = added_.at(name);
    std::string list;
    for (const auto& [name, hash] : listed) list += fmt::format("{}  {}\n", hash, name);
    write_file(replacement_.stage() / list_name, list);

    std::vector<std::string> names(staged_.begin(), staged_.end());
    names.emplace_back(list_name);
    for (const Attachment& file : last) {
        write_file(replacement_.stage() / file.stem, file.text);
        names.push_back(file.stem);
    }
    replacement_.commit(names, obsolete, earlier_);
}

}  // namespace hilt
