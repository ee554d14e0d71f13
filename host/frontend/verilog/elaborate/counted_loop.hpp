#pragma once

#include <cstdint>
#include <optional>

#include <slang/ast/statements/LoopStatements.h>

#include "host/frontend/verilog/elaborate/elaboration.hpp"

namespace hilt {

/// A `for` loop whose one variable goes in equal steps from a constant to a constant.
struct CountedLoop {
    const ast::Symbol* variable = nullptr;
    std::int64_t first = 0;
    std::int64_t step = 0;
    std::int64_t rounds = 0;
};

/// Nothing for any other loop, or if the body can leave it or writes the variable.
std::optional<CountedLoop> counted_loop(const Elaboration& design, const ast::ForLoopStatement& loop);

/// The statement within blocks that hold nothing else.
const ast::Statement& sole_statement(const ast::Statement& statement);

}  // namespace hilt
