#include "host/frontend/verilog/rewrite/first_values.hpp"

#include <algorithm>
#include <regex>
#include <utility>

#include <fmt/format.h>
#include <slang/ast/symbols/InstanceSymbols.h>
#include <slang/ast/symbols/PortSymbols.h>
#include <slang/ast/symbols/VariableSymbols.h>
#include <slang/ast/types/Type.h>
#include <slang/syntax/AllSyntax.h>

#include "host/frontend/verilog/elaborate/members.hpp"
#include "host/frontend/verilog/elaborate/uses.hpp"
#include "host/frontend/verilog/rewrite/printer.hpp"
#include "host/model/design/boundary.hpp"

namespace hilt {
namespace {

bool has_two_state_part(const ast::Type& type) {
    const ast::Type& own = type.getCanonicalType();
    if (own.isUnpackedArray()) return has_two_state_part(*own.getArrayElementType());
    if (!own.isUnpackedStruct() && !own.isUnpackedUnion()) return !own.isFourState();
    return std::ranges::any_of(own.as<ast::Scope>().membersOfType<ast::FieldSymbol>(),
                               [](const ast::FieldSymbol& field) { return has_two_state_part(field.getType()); });
}

/// Without what slang and Yosys write differently: escapes, the numbers of unnamed blocks, and the mark of a twin.
std::string comparable_path(const std::string& path) {
    static const std::regex differences(R"([\\ ]|\$\d+\.|genblk\d+|hilt__)");
    return std::regex_replace(path, differences, "");
}

/// Returns false unless its type is written with a keyword.
bool give_four_states(const ast::ValueSymbol& variable, Edits& edits) {
    const syntax::DataTypeSyntax* written = variable.getDeclaredType()->getTypeSyntax();
    const auto* type = written != nullptr ? written->as_if<syntax::IntegerTypeSyntax>() : nullptr;
    if (type == nullptr) return false;
    const ast::Type* element = &variable.getType();
    while (element->isUnpackedArray()) element = element->getArrayElementType();
    edits[type->keyword].instead = "logic";
    if (type->kind == syntax::SyntaxKind::BitType) return true;
    edits[type->keyword].instead =
        fmt::format("logic {} [{}:0]", element->isSigned() ? "signed" : "", element->getBitWidth() - 1);
    if (type->signing) edits[type->signing].instead = "";
    return true;
}

/// Whether the statement is surely run with its block.
bool is_unconditional(const syntax::SyntaxNode& statement) {
    const syntax::SyntaxNode* outer = statement.parent;
    while (outer != nullptr && outer->kind == syntax::SyntaxKind::SequentialBlockStatement) outer = outer->parent;
    return outer != nullptr && outer->kind == syntax::SyntaxKind::InitialBlock;
}

/// Adds the static variables of modules and their subroutines, whether or not anything writes them.
void add_static_variables(const ast::Symbol& symbol, Signals& variables) {
    if (symbol.kind == ast::SymbolKind::Subroutine || symbol.kind == ast::SymbolKind::StatementBlock) {
        for (const ast::Symbol& member : symbol.as<ast::Scope>().members()) add_static_variables(member, variables);
    }
    if (symbol.kind != ast::SymbolKind::Variable) return;
    const auto& variable = symbol.as<ast::VariableSymbol>();
    if (variable.lifetime == ast::VariableLifetime::Static &&
        !variable.flags.has(ast::VariableFlags::CompilerGenerated))
        variables.insert(&variable);
}

bool has_initialiser(const ast::ValueSymbol& variable) {
    if (variable.getInitializer() != nullptr) return true;
    const ast::PortSymbol* port = port_of(variable);
    return port != nullptr && port->direction != ast::ArgumentDirection::In && port->getInitializer() != nullptr;
}

/// Those that no module writes: they are undriven, or a subroutine's own.
Signals other_variables(const Elaboration& design, const Signals& written) {
    Signals variables;
    const auto add = [&](const ast::Symbol& symbol) { add_static_variables(symbol, variables); };
    for_each_member(design.top().body, add);
    for (const ast::InstanceSymbol* interface : design.interfaces()) for_each_member(interface->body, add);
    std::erase_if(variables, [&](const ast::ValueSymbol* variable) {
        return written.contains(variable) || !(has_two_state_part(variable->getType()) || has_initialiser(*variable));
    });
    return variables;
}

}  // namespace

FirstValues first_values_in(const Elaboration& design, Edits& edits) {
    std::vector<Use> uses = uses_in(design, design.top());
    for (const ast::InstanceSymbol* interface : design.interfaces())
        std::ranges::move(uses_in(design, *interface), std::back_inserter(uses));
    Signals variables;
    Signals change;
    std::map<const ast::ValueSymbol*, std::vector<const ast::Expression*>> set_at_start;  // With the sure targets.
    for (const Use& use : uses) {
        variables.insert(use.written.begin(), use.written.end());
        if (!is_initial(use)) change.insert(use.written.begin(), use.written.end());
        for (const ast::ValueSymbol* signal : is_initial(use) ? use.written : Signals()) {
            std::vector<const ast::Expression*>& targets = set_at_start[signal];
            if (use.syntax != nullptr && is_unconditional(*use.syntax) && !use.loads_image)
                std::ranges::copy(use.targets, std::back_inserter(targets));
        }
    }
    const std::size_t top = design.path(design.top()).size() + 1;
    std::map<std::string, bool> paths;
    const auto note = [&](const ast::ValueSymbol& variable, bool is_written) {
        const std::string path = design.path(variable);
        // Of two variables with one such path, the one that claims less decides.
        bool& entry = paths.try_emplace(comparable_path(path.substr(std::min(top, path.size()))), true).first->second;
        entry = entry && is_written;
    };
    for (const ast::ValueSymbol* variable : variables) {
        if (variable->kind != ast::SymbolKind::Variable) continue;
        const auto set = set_at_start.find(variable);
        const bool has_two_states = has_two_state_part(variable->getType());
        const bool is_static = variable->as<ast::VariableSymbol>().lifetime == ast::VariableLifetime::Static;
        bool is_written = has_initialiser(*variable) || (set != set_at_start.end() && !has_two_states);
        if (!is_written && !(has_two_states && is_static)) continue;
        if (!is_written && set != set_at_start.end()) {
            // What never changes is a table of constants, and no register.
            is_written = !change.contains(variable) || (!set->second.empty() && !misses_bits(*variable, set->second)) ||
                         give_four_states(*variable, edits);
        }
        note(*variable, is_written);
    }
    const auto has_implied = [&] {
        return std::ranges::any_of(paths, [](const auto& entry) { return !entry.second; });
    };
    const bool of_registers = has_implied();
    for (const ast::ValueSymbol* variable : other_variables(design, variables))
        note(*variable, has_initialiser(*variable));
    if (!has_implied()) return {};
    return {std::move(paths), of_registers};
}

std::optional<bool> find_first_value(const FirstValues& first_values, const std::string& name) {
    if (first_values.are_written.empty()) return std::nullopt;
    for (const std::string_view prefix : {std::string_view("dut."), outer_prefix}) {
        if (!name.starts_with(prefix)) continue;
        const auto found = first_values.are_written.find(comparable_path(name.substr(prefix.size())));
        if (found != first_values.are_written.end()) return found->second;
    }
    return std::nullopt;
}

}  // namespace hilt
