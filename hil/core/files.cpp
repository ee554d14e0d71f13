#include "hil/core/files.hpp"

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <optional>
#include <sstream>
#include <system_error>

#include <fmt/format.h>
#include <iconv.h>
#include <unistd.h>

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

std::optional<std::string> to_utf8(std::string bytes, const char* encoding) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if (reinterpret_cast<std::intptr_t>(converter) == -1) return std::nullopt;
    std::string text(bytes.size() * 3, '\0');
    char* from = bytes.data();
    char* to = text.data();
    std::size_t from_left = bytes.size();
    std::size_t to_left = text.size();
    iconv(converter, &from, &from_left, &to, &to_left);
    iconv_close(converter);
    if (from_left != 0) return std::nullopt;
    text.resize(text.size() - to_left);
    return text;
}

const char* encoding_of(std::string_view bytes) {
    using namespace std::string_view_literals;
    if (bytes.starts_with("\xff\xfe\0\0"sv)) return "UTF-32LE";
    if (bytes.starts_with("\0\0\xfe\xff"sv)) return "UTF-32BE";
    // Without a mark, UTF-16 shows by the zero byte in its first character.
    if (bytes.starts_with("\xff\xfe") || (bytes.size() >= 2 && bytes[1] == '\0')) return "UTF-16LE";
    if (bytes.starts_with("\xfe\xff") || bytes.starts_with('\0')) return "UTF-16BE";
    return "UTF-8";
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
    const std::string bytes = read_file(path);
    const char* encoding = encoding_of(bytes);
    std::optional<std::string> decoded = to_utf8(bytes, encoding);
    if (!decoded && std::string_view(encoding) == "UTF-8") {
        decoded = to_utf8(bytes, "WINDOWS-1252");
        if (!decoded) decoded = to_utf8(bytes, "ISO-8859-1");
    }
    if (!decoded) throw input_error({path.string()}, "this is not a text file", "save it as UTF-8 text");

    std::string_view rest = *decoded;
    while (rest.starts_with("\xef\xbb\xbf")) rest.remove_prefix(3);
    std::string text;
    text.reserve(rest.size());
    for (std::size_t i = 0; i < rest.size(); ++i) {
        if (rest[i] != '\r') {
            text += rest[i];
        } else if (i + 1 == rest.size() || rest[i + 1] != '\n') {
            text += '\n';
        }
    }
    return text;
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
