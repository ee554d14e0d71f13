#pragma once

// Binary AIGER, the format in which graphs go to ABC and come back.

#include <string>
#include <string_view>

#include "host/engine/graph/copier.hpp"

namespace hilt {

/// Every latch starts at 0 in the file: one that starts at 1 is stored inverted.
std::string to_aiger(const Circuit& circuit);

/// Throws a tool error unless `bytes` is a whole AIGER file whose latches start at 0.
Circuit from_aiger(std::string_view bytes);

}  // namespace hilt
