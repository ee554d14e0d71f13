#include "host/frontend/verilog/elaborate/memory_image.hpp"

#include <algorithm>
#include <cctype>
#include <string_view>

namespace hilt {

fs::path memory_image_file(const Elaboration& design, slang::SourceLocation location, const fs::path& name) {
    const fs::path beside = fs::path(design.place(location).file).parent_path() / name;
    const fs::path here = design.folder() / name;
    return !fs::is_regular_file(here) && fs::is_regular_file(beside) ? beside : here;
}

std::string memory_image_words(const fs::path& file) {
    const std::string text = read_text(file) + "\n";
    std::string words = " ";
    for (std::string_view rest = text; !rest.empty();) {
        const std::string_view end = rest.starts_with("//") ? "\n" : rest.starts_with("/*") ? "*/" : "";
        const auto first = static_cast<unsigned char>(rest.front());
        const bool is_blank = !end.empty() || std::isspace(first) != 0;
        if (!is_blank || !words.ends_with(' ')) words += is_blank ? ' ' : static_cast<char>(std::tolower(first));
        rest.remove_prefix(end.empty() ? 1 : std::min(rest.find(end, 2), rest.size() - end.size()) + end.size());
    }
    return words;
}

}  // namespace hilt
