#pragma once

#include <concepts>

#include <slang/ast/ASTVisitor.h>

#include "host/frontend/verilog/elaborate/queries.hpp"

namespace hilt {

template <typename Node>
concept LoopNode = std::derived_from<Node, ast::Statement> && !std::same_as<Node, ast::BlockStatement> &&
                   requires(Node loop) { loop.body; };

/// slang's visitor, without the generate blocks that parameters switch off. If `Derived` has `note_write`, that gets
/// each target_of() before its expression is handled.
template <typename Derived>
// NOLINTNEXTLINE(bugprone-crtp-constructor-accessibility): some of its users are aggregates.
struct Visitor : ast::ASTVisitor<Derived, ast::VisitFlags::AllGood> {
    template <typename Node>
    void visit(const Node& node) {
        if constexpr (std::same_as<Node, ast::GenerateBlockSymbol>) {
            if (node.isUninstantiated) return;
        } else if constexpr (requires(Derived& own) { own.note_write(*target_of(node)); }) {
            if (!node.bad() && target_of(node) != nullptr) static_cast<Derived*>(this)->note_write(*target_of(node));
        }
        ast::ASTVisitor<Derived, ast::VisitFlags::AllGood>::visit(node);
    }
};

}  // namespace hilt
