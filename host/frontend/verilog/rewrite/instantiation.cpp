#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <slang/ast/symbols/CompilationUnitSymbols.h>
#include <slang/ast/symbols/InstanceSymbols.h>
#include <slang/ast/symbols/ParameterSymbols.h>

#include "host/frontend/verilog/rewrite/ports.hpp"
#include "host/model/design/boundary.hpp"

namespace hilt {
namespace {

/// The values come from slang, not from the option's text, so every tool gets the same ones.
std::string parameter_code(const Elaboration& design, const ast::InstanceSymbol& instance, const std::string& name) {
    std::vector<std::string_view> known;
    for (const ast::ParameterSymbolBase* parameter : instance.body.getParameters()) {
        const auto* value = parameter->symbol.as_if<ast::ParameterSymbol>();
        if (value == nullptr || parameter->isLocalParam()) continue;
        known.push_back(value->name);
        if (value->name != name) continue;
        return fmt::format(".{}({})", identifier(name), constant_code(value->getValue()));
    }
    const ast::DefinitionSymbol& module = instance.getDefinition();
    throw design.error("unknown-parameter"_name, module.location,
                       fmt::format("module '{}' has no parameter '{}' to set", module.name, name),
                       known.empty() ? "leave out -G" : fmt::format("give -G one of: {}", fmt::join(known, ", ")));
}

}  // namespace

std::string constant_code(slang::ConstantValue value) {
    if (value.isString()) value = value.convertToInt();
    if (value.isReal()) return fmt::format("{:.17e}", static_cast<double>(value.real()));
    return value.isInteger() ? value.integer().toString(slang::LiteralBase::Binary, true, slang::SVInt::MAX_BITS)
                             : value.toString(slang::SVInt::MAX_BITS, true, true);
}

std::string instantiation_code(const Elaboration& design, const ast::InstanceSymbol& instance,
                               const DesignOptions& options, std::string_view owner) {
    std::vector<std::string> values;
    for (const std::string& assignment : options.parameters) {
        const GivenParameter given = split_parameter(assignment);
        if (given.owner != owner) continue;
        const auto is_its_type = [&](const ast::ParameterSymbolBase* parameter) {
            return parameter->symbol.name == given.name && parameter->symbol.kind == ast::SymbolKind::TypeParameter;
        };
        const bool is_type = !owner.empty() && std::ranges::any_of(instance.body.getParameters(), is_its_type);
        values.push_back(is_type ? fmt::format(".{}({})", identifier(given.name), given.value)
                                 : parameter_code(design, instance, given.name));
    }
    const std::string module = identifier(instance.getDefinition().name);
    return values.empty() ? module : fmt::format("{} #({})", module, fmt::join(values, ", "));
}

}  // namespace hilt
