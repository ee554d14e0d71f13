#include "host/frontend/testbench/parameters.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include <fmt/format.h>
#include <slang/ast/symbols/CompilationUnitSymbols.h>
#include <slang/ast/symbols/InstanceSymbols.h>
#include <slang/ast/symbols/ParameterSymbols.h>
#include <slang/ast/symbols/PortSymbols.h>
#include <slang/ast/types/Type.h>
#include <slang/syntax/AllSyntax.h>

#include "host/frontend/verilog/elaborate/members.hpp"
#include "host/model/design/boundary.hpp"

namespace hilt::bench {
namespace {

std::string shape_of(const ast::Type& type) {
    return fmt::format("{} {} {}", type.getBitstreamWidth(), type.isSigned(), type.isFloating());
}

/// Types of two compilations cannot be compared, so they go by their layout.
std::string layout_of(const ast::Type& type) {
    const ast::Type& own = type.getCanonicalType();
    std::string layout = fmt::format("{} {}", toString(own.kind), shape_of(own));
    if (own.isArray() && own.hasFixedRange())
        return fmt::format("{} {} {}", layout, own.getFixedRange().toString(), layout_of(*own.getArrayElementType()));
    if (!own.isScope()) return layout;
    for (const ast::Symbol& member : own.as<ast::Scope>().members()) {
        layout += fmt::format(" {}", member.name);
        if (member.kind == ast::SymbolKind::Field) layout += layout_of(member.as<ast::ValueSymbol>().getType());
    }
    return layout;
}

std::string identity_of(const ast::ParameterSymbolBase& parameter) {
    if (const auto* type = parameter.symbol.as_if<ast::TypeParameterSymbol>())
        return layout_of(type->targetType.getType());
    const auto& value = parameter.symbol.as<ast::ParameterSymbol>();
    return shape_of(value.getType()) + value.getValue().toString(slang::SVInt::MAX_BITS, true, true);
}

/// Whether the declaration gives it a width, so that any literal with its value will do.
bool is_sized(const ast::ParameterSymbol& parameter) {
    const syntax::DataTypeSyntax* type = parameter.getDeclaredType()->getTypeSyntax();
    const auto* implicit = type != nullptr ? type->as_if<syntax::ImplicitTypeSyntax>() : nullptr;
    return implicit == nullptr || !implicit->dimensions.empty();
}

/// As a user would write it, since runs merge only if they spell their parameters alike.
std::string literal_for(const ast::ParameterSymbol& parameter) {
    const slang::ConstantValue& value = parameter.getValue();
    if (!value.isInteger()) return value.toString(slang::SVInt::MAX_BITS, true, true);
    const slang::SVInt& number = value.integer();
    if (number.hasUnknown()) return number.toString(slang::LiteralBase::Binary, true, slang::SVInt::MAX_BITS);
    if (parameter.isImplicitString({})) {
        const std::string text = value.convertToStr().str();
        const auto is_plain = [](char letter) { return letter >= ' ' && letter != '"' && letter != '\\'; };
        if (std::ranges::all_of(text, is_plain) && text.size() * 8 == number.getBitWidth()) return '"' + text + '"';
    }
    const std::optional<std::int32_t> small = number.as<std::int32_t>();
    if (small && (is_sized(parameter) || (number.isSigned() && number.getBitWidth() == 32)))
        return std::to_string(*small);
    return number.toString(slang::LiteralBase::Hex, true, slang::SVInt::MAX_BITS);
}

bool are_equal_numbers(const slang::ConstantValue& left, const slang::ConstantValue& right) {
    return left.isInteger() && right.isInteger() && static_cast<bool>(left.integer() == right.integer());
}

auto find_given(std::vector<std::string>& given, std::string_view owner, std::string_view name) {
    const auto last = std::ranges::find_if(std::views::reverse(given), [&](const std::string& assignment) {
        const GivenParameter parameter = split_parameter(assignment);
        return parameter.owner == owner && parameter.name == name;
    });
    return last == given.rend() ? given.end() : std::prev(last.base());
}

/// A module cannot be the top one while a parameter has no value, and an interface's are not worth a search.
void adopt_outright(const ast::InstanceSymbol& instance, std::string_view owner, std::vector<std::string>& given) {
    for (const ast::ParameterSymbolBase* parameter : instance.body.getParameters()) {
        const auto* value = parameter->symbol.as_if<ast::ParameterSymbol>();
        if (value == nullptr || parameter->isLocalParam() || find_given(given, owner, value->name) != given.end())
            continue;
        const auto* declarator = value->getSyntax()->as_if<syntax::DeclaratorSyntax>();
        if (owner.empty() ? declarator != nullptr && declarator->initializer == nullptr : value->isOverridden())
            given.push_back(
                fmt::format("{}{}{}={}", owner, owner.empty() ? "" : ".", value->name, literal_for(*value)));
    }
}

}  // namespace

std::vector<const ast::InstanceSymbol*> interfaces_at(const ast::Symbol& port) {
    const auto* interface = port.as_if<ast::InterfacePortSymbol>();
    const ast::Symbol* connected = interface != nullptr ? interface->getConnection().first : nullptr;
    return connected != nullptr ? instances_in(*connected) : std::vector<const ast::InstanceSymbol*>();
}

const ast::ParameterSymbolBase* first_other_parameter(const ast::InstanceSymbol& left,
                                                      const ast::InstanceSymbol& right) {
    std::map<std::string_view, const ast::ParameterSymbolBase*> others;
    for (const ast::ParameterSymbolBase* other : right.body.getParameters()) others.emplace(other->symbol.name, other);
    for (const ast::ParameterSymbolBase* parameter : left.body.getParameters()) {
        const auto other = others.find(parameter->symbol.name);
        if (!parameter->isLocalParam() && other != others.end() &&
            identity_of(*parameter) != identity_of(*other->second))
            return parameter;
    }
    return nullptr;
}

std::vector<std::string> adopt_parameters(const Simulation& simulation, const ast::InstanceSymbol& instance,
                                          std::vector<std::string> given) {
    adopt_outright(instance, "", given);
    for (const ast::Symbol* port : instance.body.getPortList()) {
        for (const ast::InstanceSymbol* interface : interfaces_at(*port)) adopt_outright(*interface, port->name, given);
    }
    // One at a time, since a parameter's default may follow from those before it.
    const std::string top(instance.getDefinition().name);
    for (std::set<std::string_view> adopted;;) {
        std::vector<std::string> own = given;
        std::erase_if(own, [](const std::string& assignment) { return !split_parameter(assignment).owner.empty(); });
        const std::unique_ptr<ast::Compilation> alone = simulation.compile(top, own);
        const auto tops = alone->getRoot().topInstances;
        const ast::ParameterSymbolBase* other = tops.empty() ? nullptr : first_other_parameter(instance, *tops.front());
        const auto* wanted = other != nullptr ? other->symbol.as_if<ast::ParameterSymbol>() : nullptr;
        if (wanted == nullptr || !adopted.insert(wanted->name).second) return given;
        const std::string assignment = fmt::format("{}={}", wanted->name, literal_for(*wanted));
        const auto earlier = find_given(given, "", wanted->name);
        if (earlier == given.end()) {
            given.push_back(assignment);
        } else if (are_equal_numbers(wanted->getValue(),
                                     tops.front()->body.find<ast::ParameterSymbol>(wanted->name).getValue())) {
            *earlier = assignment;
        } else {
            throw simulation.error("parameter-conflict"_name, instance.location,
                                   fmt::format("-G {} contradicts the testbench, which runs {}", *earlier, assignment),
                                   "leave out that -G: hilt takes the parameters from the testbench");
        }
    }
}

}  // namespace hilt::bench
