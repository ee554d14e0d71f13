#include "host/model/vectors/stream.hpp"

#include <system_error>

#include "hil/core/encoding.hpp"

namespace hilt {

bool can_stream(const fs::path& path) {
    if (std::error_code ignored; !fs::is_regular_file(path, ignored)) return false;
    std::ifstream file(path, std::ios::binary);
    for (std::string block(std::size_t{1} << 18U, '\n'); file;) {
        file.read(block.data(), static_cast<std::streamsize>(block.size()));
        const std::string_view text(block.data(), static_cast<std::size_t>(file.gcount()));
        unsigned all = 0;
        for (const char c : text) all |= static_cast<unsigned char>(c);
        const auto has = [&](char c) { return text.find(c) != std::string_view::npos; };
        if (all >= 0x80 || has('"') || has('\0') || has('\x1a') || (file && !has('\n'))) return false;
    }
    return file.eof() && !file.bad();
}

std::string vectors::next_lines(std::ifstream& file, const fs::path& path, std::size_t bytes) {
    std::string text(bytes, '\0');
    file.read(text.data(), static_cast<std::streamsize>(bytes));
    text.resize(static_cast<std::size_t>(file.gcount()));
    if (std::string rest; std::getline(file, rest)) text += rest + '\n';
    std::optional<std::string> lines = as_text(text);
    if (file.bad() || !file.is_open() || !lines)
        throw input_error({path.string()}, "cannot read this file", "check that nothing changes it while hilt runs");
    return std::move(*lines);
}

}  // namespace hilt
