#pragma once

#include "hil/core/source_set.hpp"
#include "host/frontend/synthesis/yosys.hpp"

namespace hilt {

/// Throws an input error, at the largest cell, if the cells would make too many gates. It makes none itself.
void limit_gates(const Cells& cells, const SourceSet& sources);

}  // namespace hilt
