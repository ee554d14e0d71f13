#include "hil/bitstream/built_in.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <string>

namespace hilt {

std::span<const BuiltInFile> built_in_files() {
    static constexpr auto files = std::to_array<BuiltInFile>({
#include "embedded/built_in_files.inc"
    });
    return files;
}

std::string_view built_in_text(std::string_view path) {
    const auto files = built_in_files();
    const auto found = std::ranges::find(files, path, &BuiltInFile::path);
    if (found == files.end()) throw std::logic_error("no built-in file " + std::string(path));
    return found->text;
}

}  // namespace hilt
