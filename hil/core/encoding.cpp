#include "hil/core/encoding.hpp"

#include <cstdint>
#include <string_view>

#include <iconv.h>

namespace hilt {
namespace {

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

std::optional<std::string> as_text(const std::string& bytes) {
    unsigned all = 0;
    for (const char c : bytes) all |= static_cast<unsigned char>(c);
    const bool is_ascii = all < 0x80 && bytes.find('\0') == std::string::npos;
    if (is_ascii && bytes.find('\r') == std::string::npos) return bytes;
    const char* encoding = encoding_of(bytes);
    std::optional<std::string> decoded = is_ascii ? bytes : to_utf8(bytes, encoding);
    if (!decoded && std::string_view(encoding) == "UTF-8") {
        decoded = to_utf8(bytes, "WINDOWS-1252");
        if (!decoded) decoded = to_utf8(bytes, "ISO-8859-1");
    }
    if (!decoded) return std::nullopt;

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

}  // namespace hilt
