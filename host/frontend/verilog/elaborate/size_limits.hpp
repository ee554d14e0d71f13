#pragma once

// A few lines of source can stand for more hardware than any machine holds. These checks refuse such a design before
// slang or Yosys starts to expand it.

#include <set>

#include "host/frontend/verilog/elaborate/elaboration.hpp"

namespace hilt {

/// Throws an input error for too many instances, or too large a variable. It elaborates no more than that takes, so
/// call it before anything visits the whole design.
void limit_hierarchy(const Elaboration& design);

/// Throws an input error for loops with too many rounds. Synthesis does not unroll those of `skipped`.
void limit_loops(const Elaboration& design, const std::set<const syntax::SyntaxNode*>& skipped);

}  // namespace hilt
