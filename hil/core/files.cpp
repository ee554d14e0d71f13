#include "hil/core/files.hpp"

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <optional>
#include <random>
#include <system_error>

#include <fmt/format.h>
#include <unistd.h>

#include "hil/core/disk.hpp"
#include "hil/core/encoding.hpp"
#include "hil/core/error.hpp"
#include "hil/core/sync.hpp"

namespace hilt {
namespace {

constexpr std::uintmax_t most_gibibytes = 4;

void check_size(const fs::path& path, std::uintmax_t bytes) {
    if (bytes <= most_gibibytes << 30U) return;
    throw input_error("too-large"_name, {path.string()},
                      fmt::format("this file has more than {} GiB, which is the limit", most_gibibytes),
                      "check that it is the right file, or split it");
}

}  // namespace

std::string read_file(const fs::path& path) {
    std::error_code code;
    std::ifstream stream = open_to_read(path);
    std::string content;
    // A pipe or a device has no size, and may have no end.
    if (const std::uintmax_t size = fs::file_size(path, code); !code) {
        check_size(path, size);
        content.reserve(size);
    }
    for (std::array<char, 16384> block{}; stream;) {
        stream.read(block.data(), block.size());
        const auto count = static_cast<std::size_t>(stream.gcount());
        check_size(path, content.size() + count);
        content.append(block.data(), count);
    }
    if (stream.bad()) throw read_error(path);
    return content;
}

std::string read_text(const fs::path& path) {
    std::optional<std::string> text = as_text(read_file(path));
    if (!text) throw not_text_error(path);
    return std::move(*text);
}

void write_file(const fs::path& path, std::string_view content) {
    if (path.has_parent_path()) make_folders(path.parent_path());

    // Runs on two machines, or in two containers, may have the same process id.
    const fs::path partial = fmt::format("{}.{:08x}.partial", path.string(), std::random_device()());
    std::ofstream stream(partial, std::ios::binary);
    stream.write(content.data(), static_cast<std::streamsize>(content.size()));
    stream.close();
    // Most files are new ones in scratch folders, where a power cut loses nothing and waiting would only cost time.
    const bool replaces = stream && access(path.c_str(), F_OK) == 0;
    try {
        if (replaces) sync_to_disk(partial);
        if (!stream || std::rename(partial.c_str(), path.c_str()) != 0) throw write_error(path, errno);
    } catch (const Error&) {
        unlink(partial.c_str());
        throw;
    }
    if (replaces) sync_to_disk(path.parent_path());
}

ScratchFolder::ScratchFolder(const fs::path& parent) {
    make_folders(parent);
    std::string name = fs::absolute(parent / "hilt-XXXXXX").string();
    if (mkdtemp(name.data()) == nullptr) throw write_error(parent, errno);
    path_ = name;
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

}  // namespace hilt
