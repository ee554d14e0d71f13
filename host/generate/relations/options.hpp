#pragma once

#include <cstddef>

#include "hil/core/files.hpp"

namespace hilt::relations {

struct Options {
    fs::path file;
    std::size_t cases = 200;  ///< Random sources for each relation, beside those that are enumerated.
};

}  // namespace hilt::relations
