#pragma once

// The edges of an event list, and what they say of the tests in their block.

#include <optional>
#include <vector>

#include "host/frontend/verilog/elaborate/elaboration.hpp"

namespace slang::ast {
class ProceduralBlockSymbol;
}  // namespace slang::ast

namespace slang::syntax {
struct SignalEventExpressionSyntax;
}  // namespace slang::syntax

namespace hilt {

/// An edge, as the level that a signal has after it.
struct EdgeLevel {
    const syntax::SignalEventExpressionSyntax* written = nullptr;
    const ast::Expression* signal = nullptr;
    bool level = true;
};
using EdgeLevels = std::vector<EdgeLevel>;

/// Those of the event list that the block begins with.
EdgeLevels edges_of(const ast::ProceduralBlockSymbol& block);

/// The edges, and then the levels that they imply for what their wires are made of.
EdgeLevels with_implied(const EdgeLevels& edges);

/// Appends those of `edges` whose signals the expression reads, itself or through one wire, unless `found` has them.
void find_edges(const ast::Expression& expression, const EdgeLevels& edges, EdgeLevels& found);

/// The outcome of a test, if these levels decide it.
std::optional<bool> truth_with(const Elaboration& design, const ast::Expression& test, const EdgeLevels& levels);

}  // namespace hilt
