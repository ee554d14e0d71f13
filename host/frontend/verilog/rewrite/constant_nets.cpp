#include "host/frontend/verilog/rewrite/constant_nets.hpp"

#include <map>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "host/frontend/verilog/elaborate/drivers.hpp"
#include "host/frontend/verilog/elaborate/queries.hpp"
#include "host/frontend/verilog/elaborate/visitor.hpp"

namespace hilt {
namespace {

struct NamesWithin : Visitor<NamesWithin> {
    void handle(const ast::NamedValueExpression& name) { names.push_back(&name); }
    std::vector<const ast::NamedValueExpression*> names;
};

/// Empty unless the driver gives all of the net a constant, whose text means the same at the place of the `name`.
std::string constant_of(const Elaboration& design, const Driver& driver, const ast::NamedValueExpression& name,
                        const ast::Scope& scope) {
    const bool is_whole = driver.target == nullptr || driver.target->kind == ast::ExpressionKind::NamedValue;
    if (driver.kind != Driver::Kind::assignment || !is_whole || !name.symbol.getType().isIntegral() ||
        bare(*driver.value).syntax == nullptr || !constant_value(design, *driver.value))
        return "";
    NamesWithin used;
    driver.value->visit(used);
    for (const ast::NamedValueExpression* parameter : used.names) {
        if (ast::Lookup::unqualified(scope, parameter->symbol.name) != &parameter->symbol) return "";
    }
    return fmt::format("{}(($bits({}))'({}))", name.symbol.getType().isSigned() ? "$signed" : "$unsigned",
                       identifier(name.symbol.name), print_code(*bare(*driver.value).syntax));
}

}  // namespace

void inline_constant_nets(const Elaboration& design, Edits& edits) {
    std::vector<std::pair<const ast::NamedValueExpression*, const ast::Scope*>> reads;
    for_each_member(design.top().body, [&](const ast::Symbol& symbol) {
        const auto* block = symbol.as_if<ast::ProceduralBlockSymbol>();
        if (block == nullptr || block->procedureKind != ast::ProceduralBlockKind::Initial) return;
        NamesWithin within;
        block->getBody().visit(within);
        for (const ast::NamedValueExpression* name : within.names) {
            if (name->symbol.kind == ast::SymbolKind::Net && name->syntax != nullptr &&
                without_parentheses(*name->syntax).kind == syntax::SyntaxKind::IdentifierName)
                reads.emplace_back(name, block->getParentScope());
        }
    });
    if (reads.empty()) return;
    const Drivers drivers(design);
    std::multimap<const ast::ValueSymbol*, const Driver*> by_net;
    for (const Driver& driver : drivers.all) {
        for (const ast::ValueSymbol* signal : driver.signals) by_net.emplace(signal, &driver);
    }
    // Instances share their text, so all must agree.
    std::map<const syntax::SyntaxNode*, std::string> codes;
    for (const auto& [name, scope] : reads) {
        const std::string code = by_net.count(&name->symbol) == 1
                                     ? constant_of(design, *by_net.find(&name->symbol)->second, *name, *scope)
                                     : "";
        std::string& agreed = codes.try_emplace(name->syntax, code).first->second;
        if (agreed != code) agreed.clear();
    }
    for (const auto& [written, code] : codes) {
        if (!code.empty()) edits[*written].instead = code;
    }
}

}  // namespace hilt
