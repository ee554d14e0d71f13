#pragma once

#include <cstddef>

#include "hil/core/interface.hpp"
#include "hil/core/source_set.hpp"

namespace hilt {

/// The shared library that simulates the sources, from the cache or built with up to `jobs` compilers at once.
fs::path build_verilated(const SourceSet& sources, const Interface& interface, std::size_t jobs);

}  // namespace hilt
