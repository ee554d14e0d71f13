#include "hil/core/files.hpp"

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <optional>
#include <sstream>
#include <system_error>

#include <fmt/format.h>
#include <unistd.h>

#include "hil/core/encoding.hpp"
#include "hil/core/error.hpp"

namespace hilt {
namespace {

std::string last_system_error() {
    return std::generic_category().message(errno);
}

Error write_error(const fs::path& path, const std::string& cause) {
    return tool_error(fmt::format("cannot write '{}': {}", path.string(), cause),
                      "check the folder's permissions and the free disk space");
}

}  // namespace

std::string read_file(const fs::path& path) {
    std::error_code ignored;
    if (fs::is_directory(path, ignored)) {
        throw input_error({path.string()}, "this is a folder, not a file", "name the files in it");
    }
    const std::ifstream stream(path, std::ios::binary);
    if (!stream) {
        throw input_error({path.string()}, "cannot read this file: " + last_system_error(),
                          "check the path and its permissions");
    }
    std::ostringstream content;
    content << stream.rdbuf();
    return std::move(content).str();
}

std::string read_text(const fs::path& path) {
    std::optional<std::string> text = as_text(read_file(path));
    if (!text) throw input_error({path.string()}, "this is not a text file", "save it as UTF-8 text");
    return std::move(*text);
}

void write_file(const fs::path& path, std::string_view content) {
    std::error_code code;
    if (path.has_parent_path()) fs::create_directories(path.parent_path(), code);
    if (code) throw write_error(path, code.message());

    const fs::path partial = fmt::format("{}.{}.partial", path.string(), gettid());
    std::ofstream stream(partial, std::ios::binary);
    stream.write(content.data(), static_cast<std::streamsize>(content.size()));
    stream.close();
    if (stream) fs::rename(partial, path, code);
    if (!stream || code) {
        const std::string cause = code ? code.message() : last_system_error();
        fs::remove(partial, code);
        throw write_error(path, cause);
    }
}

ScratchFolder::ScratchFolder(const fs::path& parent) {
    std::error_code code;
    fs::create_directories(parent, code);
    if (code) throw write_error(parent, code.message());
    std::string name = fs::absolute(parent / "hilt-XXXXXX").string();
    if (mkdtemp(name.data()) == nullptr) throw write_error(parent, last_system_error());
    path_ = name;
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

}  // namespace hilt
