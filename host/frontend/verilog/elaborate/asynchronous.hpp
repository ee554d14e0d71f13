#pragma once

// A block that waits for several edges has one clock, and the others are asynchronous controls. Only its tests say
// which is which, and what it does while a control stands.

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "host/frontend/verilog/elaborate/edge_levels.hpp"

namespace slang::syntax {
struct BlockStatementSyntax;
}  // namespace slang::syntax

namespace hilt {

/// What holds in all instances of such a block.
struct AsynchronousBlock {
    struct Outcomes {
        bool may_hold = false;
        bool may_fail = false;
    };
    /// Of an `if` or a `?:` that reads a control, and that is reached while one stands.
    struct Test {
        Outcomes loading;  ///< While a control stands.
        Outcomes clocked;  ///< While none does.
    };

    const syntax::SignalEventExpressionSyntax* clock = nullptr;
    std::vector<const syntax::SignalEventExpressionSyntax*> controls;
    /// The innermost of the blocks that hold all its statements, if there is one, and those statements.
    const syntax::BlockStatementSyntax* holder = nullptr;
    std::vector<const syntax::SyntaxNode*> statements;
    std::string load;                                 ///< The name of a wire that is true while a control stands.
    std::map<const syntax::SyntaxNode*, Test> tests;  ///< By predicate.
    std::set<std::string> data;                       ///< Verilog for each other signal that is read meanwhile.
    /// An assignment that no control selects or overrides, so that it is an asynchronous load by accident.
    std::optional<slang::SourceLocation> stray_load;
};

/// By the syntax of each.
using AsynchronousBlocks = std::map<const syntax::SyntaxNode*, AsynchronousBlock>;

/// The blocks of the design that wait for an edge, once for each instance.
std::vector<const ast::ProceduralBlockSymbol*> clocked_blocks(const Elaboration& design);

/// Throws an input error for a block whose tests do not make it registers with asynchronous controls.
AsynchronousBlocks asynchronous_blocks(const Elaboration& design);

}  // namespace hilt
