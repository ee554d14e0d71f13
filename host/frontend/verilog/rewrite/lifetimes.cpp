#include "host/frontend/verilog/rewrite/lifetimes.hpp"

#include <algorithm>
#include <set>
#include <string_view>

#include <slang/ast/symbols/BlockSymbols.h>
#include <slang/ast/symbols/InstanceSymbols.h>
#include <slang/ast/symbols/SubroutineSymbols.h>
#include <slang/syntax/AllSyntax.h>

#include "host/frontend/verilog/elaborate/footprint.hpp"
#include "host/frontend/verilog/elaborate/members.hpp"
#include "host/frontend/verilog/elaborate/queries.hpp"

namespace hilt {
namespace {

using syntax::SyntaxKind;

bool starts_unknown(const syntax::DataDeclarationSyntax* declaration) {
    const SyntaxKind type = declaration->type->kind;
    return (type == SyntaxKind::RegType || type == SyntaxKind::LogicType || type == SyntaxKind::IntegerType) &&
           std::ranges::none_of(declaration->declarators,
                                [](const auto* name) { return name->initializer != nullptr; });
}

/// `<=` may not write an automatic variable.
bool schedules_own_variable(const syntax::FunctionDeclarationSyntax& task) {
    std::set<std::string_view> own;
    for (const auto* variable : nodes_in<syntax::DeclaratorSyntax>(task)) own.insert(variable->name.valueText());
    return std::ranges::any_of(nodes_in<syntax::BinaryExpressionSyntax>(task), [&](const auto* assignment) {
        return assignment->kind == SyntaxKind::NonblockingAssignmentExpression &&
               own.contains(assignment->getFirstToken().valueText());
    });
}

std::set<const syntax::SyntaxNode*> shared_subroutines(const Elaboration& design) {
    std::set<const ast::SubroutineSymbol*> called;
    std::set<const syntax::SyntaxNode*> shared;
    for_each_member(design.top().body, [&](const ast::Symbol& symbol) {
        const auto* block = symbol.as_if<ast::ProceduralBlockSymbol>();
        if (block == nullptr || block->isFromAssertion || design.is_debug(*block->getSyntax()) ||
            block->procedureKind == ast::ProceduralBlockKind::Initial)
            return;
        for (const ast::SubroutineSymbol* subroutine : footprint_of(block->getBody()).called) {
            if (!called.insert(subroutine).second) shared.insert(subroutine->getSyntax());
        }
    });
    return shared;
}

}  // namespace

void make_automatic(const Elaboration& design, Edits& edits) {
    const std::set<const syntax::SyntaxNode*> shared = shared_subroutines(design);
    for (const syntax::SyntaxNode* declaration : design.declarations()) {
        for (const auto* subroutine : nodes_in<syntax::FunctionDeclarationSyntax>(*declaration)) {
            const bool is_task = subroutine->kind == SyntaxKind::TaskDeclaration;
            if (is_task && (!shared.contains(subroutine) || schedules_own_variable(*subroutine))) continue;
            const auto variables = nodes_in<syntax::DataDeclarationSyntax>(*subroutine);
            if (!subroutine->prototype->lifetime && !variables.empty() &&
                std::ranges::all_of(variables, starts_unknown))
                edits[subroutine->prototype->keyword].after = "automatic";
        }
    }
}

}  // namespace hilt
