#pragma once

#include <string>
#include <vector>

#include "hil/core/files.hpp"

namespace hilt::automata {

/// The words that a user asks to run, as they were typed.
struct GivenWords {
    std::vector<std::string> words;
    fs::path file;  ///< Empty for none.

    [[nodiscard]] bool empty() const { return words.empty() && file.empty(); }
};

}  // namespace hilt::automata
