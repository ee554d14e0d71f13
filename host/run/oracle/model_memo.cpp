// Preprocessing a model can take longer than all its tests. Its result changes only if a file that was read changes,
// or if a new file comes earlier in the search for one. So a memo lists those files, and every folder in which such a
// new file could appear, with a digest of their status. That includes the change time, which no program can set back.
//
// A memo's lines are the entry's name, the digest, and the paths.

#include "host/run/oracle/model_memo.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <set>
#include <sstream>
#include <string_view>
#include <system_error>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/stat.h>

#include "hil/core/cache.hpp"
#include "hil/core/error.hpp"
#include "hil/core/seal.hpp"

namespace hilt {
namespace {

using Paths = std::set<std::string>;

/// Some file systems keep times no finer than this, so a file that is younger could change again unnoticed.
constexpr std::chrono::seconds settling_time{2};

struct Status {
    std::string digest;
    std::chrono::system_clock::time_point last_change;
};

Status status_of(const Paths& paths) {
    std::string text;
    time_t latest = 0;
    for (const std::string& path : paths) {
        struct stat status{};
        if (stat(path.c_str(), &status) != 0) status = {};
        text +=
            fmt::format("{} {} {} {}.{} {}.{}\n", status.st_dev, status.st_ino, status.st_size, status.st_mtim.tv_sec,
                        status.st_mtim.tv_nsec, status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
        latest = std::max(latest, status.st_ctim.tv_sec);
    }
    return {sha256(text), std::chrono::system_clock::from_time_t(latest)};
}

/// The folders that the compiler searches, and those that it would if they existed. None if the log is not understood.
Paths search_folders(const std::string& log) {
    constexpr std::string_view absent = "ignoring nonexistent directory \"";
    Paths folders;
    bool listing = false;
    std::istringstream lines(log);
    for (std::string line; std::getline(lines, line);) {
        if (line == "End of search list.") return folders;
        if (line.starts_with(absent)) folders.insert(line.substr(absent.size(), line.size() - absent.size() - 1));
        if (listing && line.starts_with(' ')) folders.insert(line.substr(1));
        listing = listing || line.ends_with("search starts here:");
    }
    return {};
}

struct Included {
    Paths all;
    Paths own;  ///< Those that are not the system's.
};

/// Reads the lines `# 1 "FILE" 1`, which go on with a 3 for a system header.
Included included_files(const std::string& preprocessed) {
    constexpr std::string_view start = "# 1 \"";
    Included files;
    std::istringstream lines(preprocessed);
    for (std::string line; std::getline(lines, line);) {
        if (!line.starts_with(start)) continue;
        const std::size_t end = line.rfind('"');
        const std::string name = line.substr(start.size(), end - start.size());
        const std::string flags = line.substr(end + 1);
        if (!flags.starts_with(" 1") || name.starts_with('<')) continue;
        files.all.insert(name);
        if (flags == " 1") files.own.insert(name);
    }
    return files;
}

/// Whether the file's meaning may depend on the time, or on a file that it does not include.
bool looks_elsewhere(const std::string& file) {
    const std::string text = read_file(file);
    return std::ranges::any_of(std::initializer_list<std::string_view>{"__has_include", "__DATE__", "__TIME", "#embed"},
                               [&](std::string_view word) { return text.find(word) != std::string::npos; });
}

std::string folder_of(const std::string& file) {
    const fs::path folder = fs::path(file).parent_path();
    return folder.empty() ? "." : folder.string();
}

/// A file that was found as `a/b.h` from one folder could be hidden by an `a/b.h` in any other.
Paths hiding_places(const Included& files, Paths roots) {
    for (const std::string& file : files.own) roots.insert(folder_of(file));
    Paths folders;
    for (const std::string& file : files.all) folders.insert(folder_of(file));
    Paths tails;
    for (const std::string& folder : folders) {
        for (const std::string& root : roots) {
            if (folder.starts_with(root + "/")) tails.insert(folder.substr(root.size()));
        }
        if (fs::path(folder).is_relative()) tails.insert("/" + folder);
    }
    for (const std::string& root : roots) {
        folders.insert(root);
        for (const std::string& tail : tails) folders.insert(root + tail);
    }
    return folders;
}

}  // namespace

ModelMemo::ModelMemo(fs::path source, const std::vector<std::string>& key) : source_(std::move(source)) {
    std::error_code ignored;
    std::string digests = sha256(source_.string());
    for (const std::string& part : key) digests += sha256(part);
    digests += sha256(fs::current_path(ignored).string());
    for (const char* name : {"CPATH", "CPLUS_INCLUDE_PATH", "GCC_EXEC_PREFIX", "COMPILER_PATH"}) {
        const char* const value = std::getenv(name);
        digests += sha256(value == nullptr ? "" : value);
    }
    file_ = cache_folder() / "model-memo" / sha256(digests).substr(0, 32);
}

std::optional<fs::path> ModelMemo::recall() const {
    std::ifstream lines(file_);
    std::string name;
    std::string digest;
    std::getline(std::getline(lines, name), digest);
    Paths paths;
    for (std::string path; std::getline(lines, path);) paths.insert(path);
    fs::path entry = cache_folder() / name;
    if (status_of(paths).digest != digest || !is_intact(entry)) return std::nullopt;
    return entry;
}

void ModelMemo::keep(const fs::path& entry, const std::string& preprocessed, const std::string& log) const {
    const Paths roots = search_folders(log);
    Included files = included_files(preprocessed);
    files.all.insert(source_);
    files.own.insert(source_);
    // The preprocessor writes these characters as escapes.
    const auto is_odd = [](const std::string& path) { return path.find_first_of("\\\n") != std::string::npos; };
    if (roots.empty() || std::ranges::any_of(files.all, is_odd)) return;
    try {
        if (std::ranges::any_of(files.own, looks_elsewhere)) return;
        Paths paths = hiding_places(files, roots);
        paths.merge(files.all);
        const Status status = status_of(paths);
        if (status.last_change + settling_time > began_) return;
        write_file(file_, fmt::format("{}\n{}\n{}\n", entry.lexically_relative(cache_folder()).string(), status.digest,
                                      fmt::join(paths, "\n")));
    } catch (const Error&) {
        return;  // A file has gone, or the cache is read-only. The next run preprocesses again.
    }
}

}  // namespace hilt
