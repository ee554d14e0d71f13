#include "host/frontend/verilog/elaborate/members.hpp"

#include <algorithm>

#include <slang/ast/symbols/BlockSymbols.h>
#include <slang/ast/symbols/InstanceSymbols.h>
#include <slang/ast/symbols/PortSymbols.h>

namespace hilt {

void for_each_member(const ast::Scope& scope, const std::function<void(const ast::Symbol&)>& visit,
                     const std::function<bool(const ast::Symbol&)>& skips) {
    for (const ast::Symbol& symbol : scope.members()) {
        const auto* block = symbol.as_if<ast::GenerateBlockSymbol>();
        const auto* instance = symbol.as_if<ast::InstanceSymbol>();
        if ((block != nullptr && block->isUninstantiated) || (instance != nullptr && is_bound(*instance))) continue;
        if (skips && skips(symbol)) continue;
        visit(symbol);
        if (instance != nullptr) {
            for_each_member(instance->body, visit, skips);
        } else if (block != nullptr || symbol.kind == ast::SymbolKind::GenerateBlockArray ||
                   symbol.kind == ast::SymbolKind::InstanceArray) {
            for_each_member(symbol.as<ast::Scope>(), visit, skips);
        }
    }
}

std::vector<const ast::InstanceSymbol*> instances_in(const ast::Symbol& symbol) {
    if (const auto* instance = symbol.as_if<ast::InstanceSymbol>()) return {instance};
    std::vector<const ast::InstanceSymbol*> instances;
    if (const auto* array = symbol.as_if<ast::InstanceArraySymbol>()) {
        for (const ast::Symbol* element : array->elements) {
            const std::vector<const ast::InstanceSymbol*> inner = instances_in(*element);
            instances.insert(array->range.left < array->range.right ? instances.end() : instances.begin(),
                             inner.begin(), inner.end());
        }
    }
    return instances;
}

const ast::PortSymbol* port_of(const ast::Symbol& signal) {
    const auto* body = signal.getParentScope()->asSymbol().as_if<ast::InstanceBodySymbol>();
    if (body == nullptr) return nullptr;
    for (const ast::Symbol* symbol : body->getPortList()) {
        const auto* port = symbol->as_if<ast::PortSymbol>();
        if (port != nullptr && port->internalSymbol == &signal) return port;
    }
    return nullptr;
}

bool is_bound(const ast::InstanceSymbol& instance) {
    return instance.getSyntax()->parent->parent->kind == syntax::SyntaxKind::BindDirective;
}

}  // namespace hilt
