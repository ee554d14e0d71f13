#include "hil/core/encoding.hpp"

#include <algorithm>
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

/// Steps through the ASCII characters of a file, which each of its encodings holds in one unit.
class AsciiCursor {
public:
    explicit AsciiCursor(std::string_view bytes) : bytes_(bytes) {
        const std::string_view encoding = encoding_of(bytes);
        width_ = encoding.starts_with("UTF-32") ? 4 : encoding.starts_with("UTF-16") ? 2 : 1;
        low_ = encoding.ends_with("BE") ? width_ - 1 : 0;
        skip_others();
    }

    [[nodiscard]] std::size_t position() const { return at_; }

    /// A line end counts as one character.
    void advance() {
        if (const std::string_view end = line_end(); !end.empty()) {
            last_line_end_ = end;
            at_ += end.size();
        } else {
            at_ += width_;
        }
        skip_others();
    }

    [[nodiscard]] std::string encoded(std::string_view text) const {
        const std::string_view nearest = line_end().empty() ? last_line_end_ : line_end();
        std::string bytes;
        for (const char c : text) bytes += c == '\n' && !nearest.empty() ? std::string(nearest) : unit(c);
        return bytes;
    }

private:
    [[nodiscard]] std::string unit(char c) const { return std::string(width_, '\0').replace(low_, 1, 1, c); }

    [[nodiscard]] std::string_view line_end() const {
        const std::string_view rest = bytes_.substr(at_);
        const std::size_t carriage = rest.starts_with(unit('\r')) ? width_ : 0;
        return rest.substr(0, carriage + (rest.substr(carriage).starts_with(unit('\n')) ? width_ : 0));
    }

    void skip_others() {
        while (at_ + width_ <= bytes_.size() &&
               !bytes_.substr(at_).starts_with(unit(static_cast<char>(bytes_[at_ + low_] & 0x7f))))
            at_ += width_;
        at_ = std::min(at_, bytes_.size());
    }

    std::string_view bytes_;
    std::size_t width_ = 1;
    std::size_t low_ = 0;  ///< The byte of a unit that holds an ASCII character.
    std::size_t at_ = 0;
    std::string_view last_line_end_;
};

}  // namespace

std::string with_edits(const std::string& bytes, std::span<const TextEdit> edits) {
    const std::string text = as_text(bytes).value_or("");
    AsciiCursor cursor(bytes);
    std::size_t passed = 0;
    const auto go_to = [&](std::size_t offset) {
        for (; passed < offset; ++passed) {
            if (static_cast<unsigned char>(text.at(passed)) < 0x80) cursor.advance();
        }
        return cursor.position();
    };
    std::string edited;
    std::size_t copied = 0;
    for (const TextEdit& edit : edits) {
        edited.append(bytes, copied, go_to(edit.begin) - copied);
        edited += cursor.encoded(edit.text);
        copied = go_to(edit.end);
    }
    return edited.append(bytes, copied);
}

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
