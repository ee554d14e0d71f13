#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "hil/core/error.hpp"
#include "hil/core/files.hpp"

namespace hilt {

struct SourceFile {
    std::string name;  ///< Letters and dots only, so that it is safe in a tool's script.
    std::string text;
    std::vector<Place> origins;  ///< Where in the user's files each line came from.
};

/// Verilog that hilt made for a tool. Its top module is `hilt__top`.
struct SourceSet {
    std::vector<SourceFile> files;  ///< In the order in which they are to be read.
    Place top;                      ///< The user's top module, for text that has no origin of its own.

    /// Writes the files into a folder, and returns their names.
    std::vector<std::string> write(const fs::path& folder) const;  // NOLINT(modernize-use-nodiscard)
    /// A hash of the text.
    [[nodiscard]] std::string digest() const;
    /// The user's place for the first `NAME:LINE` in a tool's message.
    [[nodiscard]] Place trace(std::string_view message) const;
};

}  // namespace hilt
