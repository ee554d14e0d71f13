#include "host/frontend/testbench/additions.hpp"

#include <algorithm>
#include <vector>

#include <slang/syntax/AllSyntax.h>
#include <slang/syntax/SyntaxFacts.h>

#include "host/frontend/verilog/elaborate/queries.hpp"

namespace hilt::bench {
namespace {

using syntax::SyntaxKind;
using syntax::SyntaxNode;

/// A node, or else a token.
struct Child {
    const SyntaxNode* node = nullptr;
    slang::parsing::Token token;
};

bool is_delay(const SyntaxNode& node) {
    return node.kind == SyntaxKind::DelayControl || node.kind == SyntaxKind::Delay3;
}

/// Without what is no logic: attributes, delays and empty items.
std::vector<Child> children_of(const SyntaxNode& parent) {
    std::vector<Child> children;
    for (std::size_t i = 0; i < parent.getChildCount(); ++i) {
        const SyntaxNode* node = parent.childNode(i);
        if (node == nullptr) {
            if (parent.childToken(i)) children.push_back({nullptr, parent.childToken(i)});
            continue;
        }
        const auto* timed = node->as_if<syntax::TimingControlExpressionSyntax>();
        if (timed != nullptr && is_delay(*timed->timing)) node = timed->expr;
        if (node->kind != SyntaxKind::AttributeInstance && node->kind != SyntaxKind::EmptyMember &&
            node->kind != SyntaxKind::EmptyStatement && !is_delay(*node))
            children.push_back({node});
    }
    return children;
}

bool can_be_added(const Child& child) {
    if (child.node == nullptr) return false;
    const SyntaxKind kind = child.node->kind;
    return syntax::MemberSyntax::isKind(kind) || syntax::StatementSyntax::isKind(kind) ||
           kind == SyntaxKind::ElseClause || kind == SyntaxKind::DefaultCaseItem;
}

/// Whether it only checks or prints, under whatever conditions, and so is no logic.
bool only_watches(const SyntaxNode& node) {
    using enum SyntaxKind;
    if (is_simulation_only(node)) return true;
    const bool is_item = syntax::MemberSyntax::isKind(node.kind) || syntax::StatementSyntax::isKind(node.kind);
    const auto frames = {AlwaysBlock,
                         AlwaysCombBlock,
                         AlwaysFFBlock,
                         InitialBlock,
                         FinalBlock,
                         ConcurrentAssertionMember,
                         ImmediateAssertionMember,
                         PropertyDeclaration,
                         SequenceDeclaration,
                         TimingControlStatement,
                         SequentialBlockStatement,
                         ConditionalStatement,
                         CaseStatement};
    if (is_item ? std::ranges::find(frames, node.kind) == frames.end()
                : syntax::SyntaxFacts::isAssignmentOperator(node.kind) || node.kind == PostincrementExpression ||
                      node.kind == PostdecrementExpression || node.kind == UnaryPreincrementExpression ||
                      node.kind == UnaryPredecrementExpression)
        return false;
    return std::ranges::all_of(children_of(node),
                               [](const Child& child) { return child.node == nullptr || only_watches(*child.node); });
}

class Matcher {
public:
    /// `done` counts the tokens of `synthesised` and before it that have found their like.
    bool match(const SyntaxNode& synthesised, const SyntaxNode& simulated, std::size_t& done) {
        if (is_simulation_only(synthesised) && is_simulation_only(simulated)) return true;
        if (synthesised.kind != simulated.kind) return miss(synthesised.getFirstToken(), done);
        const std::vector<Child> offered = children_of(simulated);
        auto next = offered.begin();
        for (const Child& wanted : children_of(synthesised)) {
            const bool is_listed = synthesised.kind == SyntaxKind::SequentialBlockStatement ||
                                   (can_be_added(wanted) && syntax::MemberSyntax::isKind(wanted.node->kind));
            // The simulator need not see a check. One that it sees in another form counts as an addition.
            if (is_listed && can_be_added(wanted) && only_watches(*wanted.node) &&
                (next == offered.end() || next->node == nullptr || !next->node->isEquivalentTo(*wanted.node)))
                continue;
            for (; next != offered.end() && !match(wanted, *next, done); ++next) {
                if (!can_be_added(*next)) return false;
                added.push_back(next->node);
            }
            if (next == offered.end())
                return miss(wanted.node != nullptr ? wanted.node->getFirstToken() : wanted.token, done);
            ++next;
        }
        for (; next != offered.end(); ++next) {
            if (!can_be_added(*next)) return miss(synthesised.getLastToken(), done);
            added.push_back(next->node);
        }
        return true;
    }

    std::vector<const SyntaxNode*> added;
    slang::SourceLocation furthest_miss;

private:
    /// Leaves nothing behind if it fails.
    bool match(const Child& wanted, const Child& offered, std::size_t& done) {
        if (wanted.node == nullptr) {
            if (offered.node != nullptr || wanted.token.valueText() != offered.token.valueText())
                return miss(wanted.token, done);
            ++done;
            return true;
        }
        if (offered.node == nullptr) return miss(wanted.node->getFirstToken(), done);
        const std::size_t added_before = added.size();
        const std::size_t done_before = done;
        if (match(*wanted.node, *offered.node, done)) return true;
        added.resize(added_before);
        done = done_before;
        return false;
    }

    bool miss(slang::parsing::Token token, std::size_t done) {
        if (done >= most_done_) {
            most_done_ = done;
            furthest_miss = token.location();
        }
        return false;
    }

    std::size_t most_done_ = 0;
};

const SyntaxNode* jump_in(const SyntaxNode& node, bool in_loop) {
    using enum SyntaxKind;
    if (node.kind == ReturnStatement || node.kind == DisableStatement || (node.kind == JumpStatement && !in_loop))
        return &node;
    for (const SyntaxKind loop :
         {DoWhileStatement, ForLoopStatement, ForeachLoopStatement, ForeverStatement, LoopStatement})
        in_loop = in_loop || node.kind == loop;
    for (const Child& child : children_of(node)) {
        if (const SyntaxNode* found = child.node != nullptr ? jump_in(*child.node, in_loop) : nullptr) return found;
    }
    return nullptr;
}

}  // namespace

std::optional<slang::SourceLocation> Additions::compare(const SyntaxNode& synthesised, const SyntaxNode& simulated) {
    Matcher matcher;
    if (std::size_t done = 0; !matcher.match(synthesised, simulated, done)) return matcher.furthest_miss;
    nodes_.insert(matcher.added.begin(), matcher.added.end());
    return std::nullopt;
}

bool Additions::has(const SyntaxNode* node) const {
    while (node != nullptr && !nodes_.contains(node)) node = node->parent;
    return node != nullptr;
}

const SyntaxNode* Additions::jump() const {
    for (const SyntaxNode* node : nodes_) {
        if (syntax::MemberSyntax::isKind(node->kind)) continue;
        if (const SyntaxNode* found = jump_in(*node, false)) return found;
    }
    return nullptr;
}

}  // namespace hilt::bench
