#include "host/model/text/lines.hpp"

#include <algorithm>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include "hil/core/error.hpp"

namespace hilt {

void check_line_lengths(std::string_view text, const std::string& file, std::size_t first_line) {
    // It leaps to the last line end within reach, so a file of short lines costs next to nothing.
    for (std::size_t start = 0; text.size() - start > longest_line;) {
        const std::size_t end = text.substr(start, longest_line + 1).rfind('\n');
        if (end == std::string_view::npos) {
            const auto above = static_cast<std::size_t>(std::ranges::count(text.substr(0, start), '\n'));
            throw input_error("line-too-long"_name, {file, first_line + above},
                              fmt::format("this line has more than {} MiB, which is the limit", longest_line >> 20U),
                              "check that this is the right file, and that it has kept its line ends");
        }
        start += end + 1;
    }
}

std::string read_lines(const fs::path& path) {
    std::string text = read_text(path);
    check_line_lengths(text, path.string());
    return text;
}

std::string with_plain_spaces(std::string text) {
    boost::replace_all(text, "\u00a0", " ");
    return text;
}

}  // namespace hilt
