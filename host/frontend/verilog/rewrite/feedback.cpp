#include "host/frontend/verilog/rewrite/feedback.hpp"

#include <algorithm>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <slang/ast/EvalContext.h>
#include <slang/ast/ValuePath.h>
#include <slang/syntax/AllSyntax.h>

#include "host/frontend/verilog/elaborate/members.hpp"
#include "host/frontend/verilog/elaborate/queries.hpp"
#include "host/frontend/verilog/elaborate/uses.hpp"
#include "host/frontend/verilog/elaborate/visitor.hpp"

namespace hilt {
namespace {

/// The bits of a signal that a member of a module may touch through a name.
struct NamedBits {
    const ast::Symbol* member;
    const ast::Expression* name;
    std::pair<std::uint64_t, std::uint64_t> bounds;
};

using BitsBySignal = std::map<const ast::ValueSymbol*, std::vector<NamedBits>>;

/// Finds the parts that a member writes, and those that it reads after it has written some of the same signal.
class PartWalk : public Visitor<PartWalk> {
public:
    PartWalk(const ast::Symbol& member, BitsBySignal& writes, BitsBySignal& late_reads)
        : member_(member), writes_(writes), late_reads_(late_reads) {}

    void handle(const ast::Expression& node) {
        if (const auto* assignment = node.as_if<ast::AssignmentExpression>()) {
            handle(assignment->right());
            for (const ast::Expression* part : parts_of(assignment->left())) note(*part, true);
        } else if (ast::ValueExpressionBase::isKind(root_of(node).kind)) {
            note(node, false);
        } else {
            for (const ast::Expression* operand : operands_of(node)) handle(*operand);
            const auto* call = node.as_if<ast::CallExpression>();
            if (call != nullptr && !call->isSystemCall()) enter(*std::get<0>(call->subroutine));
        }
    }

    void handle(const ast::VariableDeclStatement& declaration) {
        if (const ast::Expression* value = declaration.symbol.getInitializer()) handle(*value);
    }

private:
    void enter(const ast::SubroutineSymbol& subroutine) {
        const bool is_own = subroutine.getContainingInstance() == member_.getParentScope()->getContainingInstance();
        if (is_own && entered_.emplace(&subroutine, written_.size()).second) subroutine.getBody().visit(*this);
    }

    void note(const ast::Expression& name, bool is_write) {
        for (const ast::Expression* part = &name; whole_of(*part) != nullptr; part = whole_of(*part)) {
            for (const ast::Expression* index : operands_of(*part)) {
                if (index != whole_of(*part)) handle(*index);
            }
        }
        const auto* root = root_of(name).as_if<ast::ValueExpressionBase>();
        const ast::ValueSymbol* signal = root != nullptr ? signal_behind(root->symbol) : nullptr;
        if (signal == nullptr || subroutine_around(*signal) != nullptr) return;
        // What is written as a whole, such as a counter that several blocks share, is never another's.
        if (is_write ? root == &name : !written_.contains(signal)) return;
        ast::EvalContext context(member_);
        (is_write ? writes_ : late_reads_)[signal].push_back(
            {&member_, &name, ast::ValuePath(name, context).lspBounds});
        written_.insert(signal);
    }

    const ast::Symbol& member_;
    BitsBySignal& writes_;
    BitsBySignal& late_reads_;
    Signals written_;
    std::set<std::pair<const ast::SubroutineSymbol*, std::size_t>> entered_;
};

bool is_combinational_block(const ast::Symbol& member) {
    using enum ast::ProceduralBlockKind;
    const auto* block = member.as_if<ast::ProceduralBlockSymbol>();
    if (block == nullptr) return false;
    const auto* timed = block->getBody().as_if<ast::TimedStatement>();
    if (block->procedureKind != Always || timed == nullptr)
        return block->procedureKind == AlwaysComb || block->procedureKind == AlwaysLatch;
    return std::ranges::all_of(events_in(timed->timing),
                               [](const auto* event) { return event->edge == ast::EdgeKind::None; });
}

/// The name without its selects.
std::string variable_code(const ast::Expression& name) {
    const auto& root = root_of(name).as<ast::ValueExpressionBase>();
    std::string own = identifier(root.symbol.name);
    if (root.kind == ast::ExpressionKind::NamedValue) return own;
    const std::string all = name.syntax != nullptr ? print_code(without_parentheses(*name.syntax)) + " " : "";
    const std::size_t at = all.find(". " + own + " ");
    return at == std::string::npos ? "" : all.substr(0, at + 2) + own;
}

}  // namespace

void expose_feedback(const Elaboration& design, Edits& edits) {
    BitsBySignal writes;
    BitsBySignal late_reads;
    const auto add = [&](const ast::Symbol& member) {
        if (member.getSyntax() == nullptr || design.is_debug(*member.getSyntax())) return;
        const auto* block = member.as_if<ast::ProceduralBlockSymbol>();
        PartWalk walk(member, writes, late_reads);
        if (const auto* instance = member.as_if<ast::InstanceSymbol>()) {
            instance->visitExprs(walk);
        } else if (block != nullptr
                       ? !block->isFromAssertion && block->procedureKind != ast::ProceduralBlockKind::Initial
                       : member.kind == ast::SymbolKind::ContinuousAssign) {
            member.visit(walk);
        }
    };
    for_each_member(design.top().body, add);
    for (const ast::InstanceSymbol* interface : design.interfaces()) for_each_member(interface->body, add);

    std::map<const syntax::SyntaxNode*, std::set<std::string>> variables;
    for (const auto& [signal, reads] : late_reads) {
        for (const NamedBits& read : reads) {
            const auto is_source = [&](const NamedBits& write) {
                return write.member != read.member && write.bounds.first <= read.bounds.second &&
                       read.bounds.first <= write.bounds.second;
            };
            if (is_combinational_block(*read.member) && std::ranges::any_of(writes[signal], is_source))
                variables[read.member->getSyntax()].insert(variable_code(*read.name));
        }
    }
    for (const auto& [block, names] : variables) {
        std::string opening = "begin";
        for (const std::string& name : names) {
            // Verilator would drop any read in Verilog that has no effect.
            if (!name.empty()) opening += fmt::format(R"x( `HILT__SIMULATED($c("(void)sizeof(", {}, ");");))x", name);
        }
        edits.wrap(*block->as<syntax::ProceduralBlockSyntax>().statement, opening, "end");
    }
}

}  // namespace hilt
