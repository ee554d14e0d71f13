#include "host/frontend/verilog/rewrite/first_values.hpp"

#include <algorithm>
#include <regex>

#include <fmt/format.h>
#include <slang/ast/symbols/InstanceSymbols.h>
#include <slang/ast/symbols/VariableSymbols.h>
#include <slang/ast/types/Type.h>
#include <slang/syntax/AllSyntax.h>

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

/// Without what slang and Yosys write differently: escapes, and the numbers of unnamed blocks.
std::string comparable_path(const std::string& path) {
    static const std::regex differences(R"([\\ ]|\$\d+\.|genblk\d+)");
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

}  // namespace

std::map<std::string, bool> first_values_in(const Elaboration& design, Edits& edits) {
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
    for (const ast::ValueSymbol* variable : variables) {
        if (variable->kind != ast::SymbolKind::Variable) continue;
        const auto set = set_at_start.find(variable);
        const bool has_two_states = has_two_state_part(variable->getType());
        const bool is_static = variable->as<ast::VariableSymbol>().lifetime == ast::VariableLifetime::Static;
        bool is_written = variable->getInitializer() != nullptr || (set != set_at_start.end() && !has_two_states);
        if (!is_written && !(has_two_states && is_static)) continue;
        if (!is_written && set != set_at_start.end()) {
            // What never changes is a table of constants, and no register.
            is_written = !change.contains(variable) || (!set->second.empty() && !misses_bits(*variable, set->second)) ||
                         give_four_states(*variable, edits);
        }
        const std::string path = design.path(*variable);
        // Of two variables with one such path, the one that claims less decides.
        bool& entry = paths.try_emplace(comparable_path(path.substr(std::min(top, path.size()))), true).first->second;
        entry = entry && is_written;
    }
    if (std::ranges::all_of(paths, [](const auto& entry) { return entry.second; })) paths.clear();
    return paths;
}

std::optional<bool> find_first_value(const std::map<std::string, bool>& first_values, const std::string& name) {
    for (const std::string_view prefix : {std::string_view("dut."), outer_prefix}) {
        if (!name.starts_with(prefix)) continue;
        const auto found = first_values.find(comparable_path(name.substr(prefix.size())));
        if (found != first_values.end()) return found->second;
    }
    return std::nullopt;
}

}  // namespace hilt
