#pragma once

#include <span>
#include <string_view>

namespace hilt {

/// A file of rtl/ or firmware/boards/ that is compiled into the program.
struct BuiltInFile {
    std::string_view path;  ///< From the root of the project.
    std::string_view text;
};

/// All of them, sorted by path.
std::span<const BuiltInFile> built_in_files();

/// The text of one, which must exist.
std::string_view built_in_text(std::string_view path);

}  // namespace hilt
