#pragma once

#include <string>
#include <vector>

#include "hil/core/error.hpp"
#include "hil/core/files.hpp"

namespace hilt::cli {

struct Word {
    std::string text;
    Place place;
};

/// The words of a file list, without comments or quotes, and with environment variables filled in.
std::vector<Word> read_list_words(const fs::path& path);

}  // namespace hilt::cli
