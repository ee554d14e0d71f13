#include "hil/core/source_set.hpp"

#include <charconv>

#include "hil/core/cache.hpp"

namespace hilt {

std::vector<std::string> SourceSet::write(const fs::path& folder) const {
    std::vector<std::string> names;
    for (const SourceFile& file : files) {
        write_file(folder / file.name, file.text);
        names.push_back(file.name);
    }
    return names;
}

std::string SourceSet::digest() const {
    std::string digests;
    for (const SourceFile& file : files) digests += sha256(file.text);
    return sha256(digests);
}

Place SourceSet::trace(std::string_view message) const {
    for (const SourceFile& file : files) {
        const std::size_t start = message.find(file.name + ":");
        if (start == std::string_view::npos) continue;
        const std::string_view digits = message.substr(start + file.name.size() + 1);
        std::size_t line = 0;
        std::from_chars(digits.data(), digits.data() + digits.size(), line);
        if (line >= 1 && line <= file.origins.size()) return file.origins[line - 1];
    }
    return top;
}

}  // namespace hilt
