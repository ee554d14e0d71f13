#include "host/frontend/verilog/rewrite/presets.hpp"

#include <algorithm>
#include <optional>
#include <string>

#include <fmt/format.h>
#include <slang/ast/symbols/BlockSymbols.h>
#include <slang/ast/symbols/CompilationUnitSymbols.h>
#include <slang/ast/symbols/InstanceSymbols.h>
#include <slang/ast/symbols/VariableSymbols.h>
#include <slang/ast/types/Type.h>

#include "host/frontend/verilog/elaborate/uses.hpp"
#include "host/frontend/verilog/rewrite/printer.hpp"
#include "host/model/design/selection.hpp"

namespace hilt {
namespace {

/// What an instance or a generate block adds to a path. None if simulators need not agree on its name.
std::optional<std::string> step_into(const ast::Symbol& symbol) {
    if (const auto* body = symbol.as_if<ast::InstanceBodySymbol>()) {
        if (body->parentInstance->name.empty()) return std::nullopt;
        return "." + identifier(body->parentInstance->name);
    }
    if (const auto* block = symbol.as_if<ast::GenerateBlockSymbol>()) {
        if (const slang::SVInt* index = block->getArrayIndex())
            return fmt::format("[{}]", index->as<int>().value_or(0));
        if (block->isUnnamed) return std::nullopt;
    }
    if (const auto* array = symbol.as_if<ast::GenerateBlockArraySymbol>(); array != nullptr && array->isUnnamed)
        return std::nullopt;
    if (symbol.name.empty() || symbol.kind == ast::SymbolKind::Package) return std::nullopt;
    return "." + identifier(symbol.name);
}

/// Empty if no hierarchical name reaches it.
std::string reference_to(const Elaboration& design, const ast::ValueSymbol& variable) {
    std::string code = "." + identifier(variable.name);
    for (const ast::Symbol* around = &variable.getParentScope()->asSymbol(); around != &design.top().body;) {
        const std::optional<std::string> step = step_into(*around);
        const auto* body = around->as_if<ast::InstanceBodySymbol>();
        const ast::Scope* outer = body != nullptr ? body->parentInstance->getParentScope() : around->getParentScope();
        if (!step || outer == nullptr) return "";
        code.insert(0, *step);
        around = &outer->asSymbol();
    }
    return "dut" + code;
}

Signals stored_variables(const Elaboration& design) {
    Signals stored;
    Signals set_at_start;
    for (const Use& use : uses_in(design, design.top())) {
        const auto* block = use.member->as_if<ast::ProceduralBlockSymbol>();
        if (is_initial(use)) {
            set_at_start.insert(use.written.begin(), use.written.end());
        } else if (block != nullptr && block->procedureKind != ast::ProceduralBlockKind::AlwaysComb) {
            stored.insert(use.written.begin(), use.written.end());
        }
    }
    std::erase_if(stored, [&](const ast::ValueSymbol* signal) {
        const auto* variable = signal->as_if<ast::VariableSymbol>();
        return variable == nullptr || variable->lifetime == ast::VariableLifetime::Automatic ||
               variable->getParentScope()->asSymbol().kind == ast::SymbolKind::Subroutine ||
               design.is_added(variable->location) || !variable->getType().isFourState() ||
               variable->getInitializer() != nullptr ||
               (set_at_start.contains(signal) && !variable->getType().isUnpackedArray());
    });
    return stored;
}

}  // namespace

std::vector<Preset> presets_in(const Elaboration& design, const DesignOptions& options) {
    if (options.power_up != PowerUp::zero && options.zero_patterns.empty()) return {};
    const std::string top = design.path(design.top());
    std::vector<Preset> presets;
    for (const ast::ValueSymbol* variable : stored_variables(design)) {
        const std::string path = design.path(*variable);
        const std::string name = path.starts_with(top + ".") ? path.substr(top.size() + 1) : path;
        if (!zero_statement(options, std::string(design.top().getDefinition().name), name)) continue;
        Preset& preset = presets.emplace_back(name, reference_to(design, *variable));
        const ast::Type* type = &variable->getType();
        for (; type->isUnpackedArray() && type->hasFixedRange(); type = type->getArrayElementType())
            preset.ranges.emplace_back(type->getFixedRange().lower(), type->getFixedRange().upper());
        // A word of a memory cannot be forced, and an assignment to an enum needs the name of its type.
        if (!type->isIntegral() || (type->isEnum() && !preset.ranges.empty())) preset.code.clear();
    }
    std::ranges::sort(presets, {}, &Preset::name);
    return presets;
}

}  // namespace hilt
