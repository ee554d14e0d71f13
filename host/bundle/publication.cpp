#include "host/bundle/publication.hpp"

#include <algorithm>
#include <sstream>
#include <system_error>

#include <fmt/format.h>
#include <unistd.h>

#include "hil/core/cache.hpp"
#include "hil/core/error.hpp"
#include "host/vectors/text.hpp"

namespace hilt {
namespace {

constexpr const char* list_name = ".hilt-files";

/// Empty for anything but a file that can be read.
std::string hash_of(const fs::path& path) {
    std::error_code ignored;
    return fs::is_regular_file(path, ignored) && access(path.c_str(), R_OK) == 0 ? sha256_of_file(path) : "";
}

std::map<std::string, std::string> own_files(const fs::path& folder) {
    std::map<std::string, std::string> files;
    if (hash_of(folder / list_name).empty()) return files;
    std::istringstream list(read_file(folder / list_name));
    for (std::string hash, name; list >> hash >> std::ws && std::getline(list, name);) {
        const fs::path path(name);
        const bool is_inside = path.is_relative() && std::ranges::find(path, "..") == path.end();
        if (is_inside && hash_of(folder / name) == hash) files.emplace(name, hash);
    }
    return files;
}

std::string numbered(const std::string& stem, std::size_t number) {
    return number == 1 ? stem : fmt::format("{}-{}", stem, number);
}

Error cannot_write(const fs::path& path, std::error_code code) {
    return tool_error(fmt::format("cannot write '{}': {}", path.string(), code.message()),
                      "check the free space and the folder's permissions, or choose another with --out");
}

}  // namespace

bool is_taken(const fs::path& path) {
    std::error_code ignored;
    return fs::exists(fs::symlink_status(path, ignored));
}

Publication::Publication(fs::path folder, std::vector<fs::path> inputs)
    : folder_(std::move(folder)), inputs_(std::move(inputs)), earlier_(own_files(folder_)), stage_(folder_) {}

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
    if (take(name, hash)) write_file(stage_.path() / name, content);
    return name;
}

std::string Publication::add_copy(const std::string& stem, std::string_view extension, const fs::path& original) {
    const std::string hash = sha256_of_file(original);
    std::string name = choose_name(stem, extension, hash);
    std::error_code code;
    if (take(name, hash) && !fs::copy_file(original, stage_.path() / name, code))
        throw cannot_write(folder_ / name, code);
    return name;
}

std::string Publication::add_folder(const std::string& stem, std::span<const Attachment> files) {
    for (std::size_t number = 1;; ++number) {
        std::string name = numbered(stem, number);
        const auto next_own = earlier_.lower_bound(name + "/");
        const bool was_own = next_own != earlier_.end() && next_own->first.starts_with(name + "/");
        const auto fits = [&](const Attachment& file) { return can_hold(name + "/" + file.stem, sha256(file.text)); };
        if ((is_taken(folder_ / name) && !was_own) || !std::ranges::all_of(files, fits)) {
            kept_.push_back(name);
            continue;
        }
        for (const Attachment& file : files) {
            if (take(name + "/" + file.stem, sha256(file.text)))
                write_file(stage_.path() / name / file.stem, file.text);
        }
        return name;
    }
}

void Publication::write_list(const FileList& files) const {
    std::string text;
    for (const auto& [name, hash] : files) text += fmt::format("{}  {}\n", hash, name);
    write_file(folder_ / list_name, text);
}

void Publication::move_into_place(const std::string& name) const {
    const fs::path path = folder_ / name;
    std::error_code code;
    fs::create_directories(path.parent_path(), code);
    if (!code) fs::rename(stage_.path() / name, path, code);
    if (code) throw cannot_write(path, code);
}

void Publication::commit(std::span<const Attachment> last) {
    for (const Attachment& file : last) write_file(stage_.path() / file.stem, file.text);
    FileList files(earlier_.begin(), earlier_.end());
    for (const std::string& name : staged_) files.emplace(name, added_.at(name));
    write_list(files);
    for (const std::string& name : staged_) move_into_place(name);
    for (const Attachment& file : last) move_into_place(file.stem);

    std::error_code code;
    for (const auto& [name, hash] : earlier_) {
        if (added_.contains(name)) {
            if (added_.at(name) != hash) files.erase({name, hash});
        } else if (is_own(name) && fs::remove(folder_ / name, code)) {
            files.erase({name, hash});
            // A folder goes only if it is empty.
            for (fs::path parent = fs::path(name).parent_path(); !parent.empty(); parent = parent.parent_path())
                rmdir((folder_ / parent).c_str());
        }
    }
    write_list(files);
}

}  // namespace hilt
