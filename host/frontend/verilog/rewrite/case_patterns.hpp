#pragma once

// What the constant labels of a `case` can match.

#include <optional>
#include <string>
#include <vector>

#include <slang/ast/statements/ConditionalStatements.h>

#include "host/frontend/verilog/elaborate/elaboration.hpp"

namespace hilt {

/// Labels as digits, from the most significant, with ? for a bit that is not compared.
using CasePatterns = std::vector<std::string>;

/// Nothing unless they are constants that `inside` would match in the same way.
std::optional<CasePatterns> case_patterns(const Elaboration& design, const ast::CaseStatement& node);

/// Whether some label matches, whatever the selector is. There must be one at least.
bool is_full_case(const ast::CaseStatement& node, const CasePatterns& patterns);

/// Whether some value matches the labels of two arms.
bool have_overlap(const ast::CaseStatement& node, const CasePatterns& patterns);

}  // namespace hilt
