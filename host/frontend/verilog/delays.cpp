#include "host/frontend/verilog/delays.hpp"

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <vector>

#include <slang/syntax/SyntaxNode.h>
#include <slang/syntax/SyntaxTree.h>
#include <slang/text/SourceManager.h>

namespace hilt {
namespace {

using SyntaxNodes = std::vector<const slang::syntax::SyntaxNode*>;

SyntaxNodes outermost_of_kinds(const slang::syntax::SyntaxNode& root,
                               std::initializer_list<slang::syntax::SyntaxKind> kinds) {
    SyntaxNodes found;
    for (SyntaxNodes pending{&root}; !pending.empty();) {
        const slang::syntax::SyntaxNode* node = pending.back();
        pending.pop_back();
        if (std::ranges::find(kinds, node->kind) != kinds.end()) {
            found.push_back(node);
            continue;
        }
        for (std::size_t i = 0; i < node->getChildCount(); ++i) {
            if (const slang::syntax::SyntaxNode* child = node->childNode(i)) pending.push_back(child);
        }
    }
    return found;
}

bool waits_for_an_edge(const slang::syntax::SyntaxNode& block) {
    using TokenType = slang::parsing::TokenKind;
    return std::ranges::any_of(outermost_of_kinds(block, {slang::syntax::SyntaxKind::SignalEventExpression}),
                               [](const slang::syntax::SyntaxNode* event) {
                                   const TokenType first = event->getFirstToken().kind;
                                   return first == TokenType::PosEdgeKeyword || first == TokenType::NegEdgeKeyword ||
                                          first == TokenType::EdgeKeyword;
                               });
}

}  // namespace

std::set<std::string> delayed_names(const SourceSet& sources) {
    using enum slang::syntax::SyntaxKind;
    std::string text;
    for (const SourceFile& file : sources.files) text += file.text + '\n';
    slang::SourceManager manager;
    const auto tree = slang::syntax::SyntaxTree::fromFileInMemory(text, manager);
    std::set<std::string> names;
    for (const auto* block : outermost_of_kinds(tree->root(), {AlwaysBlock, AlwaysCombBlock, AlwaysLatchBlock})) {
        if (waits_for_an_edge(*block)) continue;
        for (const auto* assignment : outermost_of_kinds(*block, {NonblockingAssignmentExpression})) {
            for (const auto* name :
                 outermost_of_kinds(*assignment->childNode(0), {IdentifierName, IdentifierSelectName}))
                names.emplace(name->getFirstToken().valueText());
        }
    }
    return names;
}

}  // namespace hilt
