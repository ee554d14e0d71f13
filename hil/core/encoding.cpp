#include "hil/core/encoding.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <cstring>
#include <memory>
#include <utility>

#include <iconv.h>

#include "hil/core/disk.hpp"

namespace hilt {
namespace {

constexpr std::string_view windows_1252 = "WINDOWS-1252";

/// Windows reads the five bytes that its code page leaves undefined as the control characters with their numbers.
void keep_number(const char* byte, std::size_t /*size*/, void (*write)(const unsigned*, std::size_t, void*),
                 void* output, void* /*data*/) {
    const unsigned code = static_cast<unsigned char>(*byte);
    write(&code, 1, output);
}

bool is_plain_ascii(std::string_view bytes) {
    std::uint64_t all = 0;
    for (std::uint64_t word = 0; bytes.size() >= sizeof word; bytes.remove_prefix(sizeof word)) {
        std::memcpy(&word, bytes.data(), sizeof word);
        all |= word;
    }
    for (const char c : bytes) all |= static_cast<unsigned char>(c);
    return (all & 0x8080808080808080) == 0;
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

bool TextDecoder::convert(std::string_view bytes, bool is_last, std::string& text) {
    if ((encoding_ == "UTF-8" || encoding_ == windows_1252) && unfinished_.empty() && is_plain_ascii(bytes)) {
        text += bytes;
        return true;
    }
    const std::unique_ptr<void, int (*)(iconv_t)> converter(iconv_open("UTF-8", std::string(encoding_).c_str()),
                                                            iconv_close);
    iconv_fallbacks fallbacks{.mb_to_uc_fallback = encoding_ == windows_1252 ? keep_number : nullptr};
    iconvctl(converter.get(), ICONV_SET_FALLBACKS, &fallbacks);

    std::string input = unfinished_ + std::string(bytes);
    std::string output(input.size() * 3, '\0');
    char* from = input.data();
    char* to = output.data();
    std::size_t from_left = input.size();
    std::size_t to_left = output.size();
    iconv(converter.get(), &from, &from_left, &to, &to_left);
    if (from_left != 0 && (is_last || errno != EINVAL)) return false;
    unfinished_.assign(from, from_left);
    text.append(output.data(), to);
    return true;
}

bool TextDecoder::append(std::string_view bytes, bool is_last, std::string& text) {
    const bool is_first = encoding_.empty();
    if (is_first) encoding_ = encoding_of(bytes);
    const std::size_t start = text.size();
    while (!convert(bytes, is_last, text)) {
        if (encoding_ != "UTF-8") return false;
        encoding_ = windows_1252;
    }

    std::string_view rest = std::string_view(text).substr(start);
    while (is_first && rest.starts_with("\ufeff")) rest.remove_prefix(3);
    char* end = text.data() + start;
    while (!rest.empty()) {
        if (follows_return_ && rest.starts_with('\n')) rest.remove_prefix(1);
        const std::size_t size = std::min(rest.find('\r'), rest.size());
        end = std::char_traits<char>::move(end, std::to_address(rest.begin()), size) + size;
        follows_return_ = size < rest.size();
        if (follows_return_) *end++ = '\n';
        rest.remove_prefix(follows_return_ ? size + 1 : size);
    }
    text.resize(static_cast<std::size_t>(end - text.data()));
    return true;
}

std::optional<std::string> as_text(const std::string& bytes) {
    std::string text;
    if (!TextDecoder().append(bytes, true, text)) return std::nullopt;
    return text;
}

TextReader::TextReader(fs::path path, std::size_t piece)
    : path_(std::move(path)), file_(open_to_read(path_)), bytes_(std::max<std::size_t>(piece, 4), '\0') {}

bool TextReader::read(std::string& text) {
    const std::size_t before = text.size();
    while (file_ && text.size() == before) {
        file_.read(bytes_.data(), static_cast<std::streamsize>(bytes_.size()));
        if (file_.bad()) throw read_error(path_);
        if (!decoder_.append({bytes_.data(), static_cast<std::size_t>(file_.gcount())}, !file_, text))
            throw not_text_error(path_);
    }
    return text.size() != before;
}

}  // namespace hilt
