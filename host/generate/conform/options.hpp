#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "hil/core/files.hpp"
#include "host/generate/classes/options.hpp"

namespace hilt::conform {

struct Options {
    fs::path specification;
    std::vector<Assignment> symbols;    ///< `NAME: VALUES` or `NAME: class CLASS`, for the inputs.
    std::vector<Assignment> responses;  ///< `NAME: VALUES`, for the outputs.
    std::optional<Assignment> idle;     ///< The inputs between symbols, and those that a symbol leaves out.
    std::size_t extra_states = 0;
    std::size_t delay = 0;  ///< Steps by which the design's outputs follow the automaton's.
};

}  // namespace hilt::conform
