#include "host/design/copy.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <slang/ast/symbols/InstanceSymbols.h>
#include <slang/ast/symbols/ParameterSymbols.h>
#include <slang/ast/symbols/PortSymbols.h>
#include <slang/ast/types/AllTypes.h>

#include "host/design/given_decisions.hpp"
#include "host/design/hierarchy.hpp"
#include "host/design/normalise.hpp"
#include "host/design/predicates.hpp"

namespace hilt {
namespace {

TopPort describe_port(const Elaboration& design, const ast::Symbol& symbol) {
    const auto refuse = [&](std::string_view what) {
        return design.error(symbol.location, fmt::format("port '{}' of the top module is {}", symbol.name, what),
                            "test it through a wrapper module whose ports are named inputs and outputs");
    };
    const auto* port = symbol.as_if<ast::PortSymbol>();
    if (port == nullptr)
        throw refuse(symbol.kind == ast::SymbolKind::InterfacePort ? "an interface" : "a list of nets");
    if (port->name.empty()) throw refuse("unnamed");
    if (port->direction != ast::ArgumentDirection::In && port->direction != ast::ArgumentDirection::Out) {
        throw refuse("bidirectional");
    }

    TopPort result{.name = std::string(port->name),
                   .code = identifier(port->name),
                   .place = design.place(port->location),
                   .is_input = port->direction == ast::ArgumentDirection::In};
    const ast::Type* type = &port->getType().getCanonicalType();
    std::vector<std::string> elements{""};
    for (; type->kind == ast::SymbolKind::FixedSizeUnpackedArrayType;
         type = &type->getArrayElementType()->getCanonicalType()) {
        const slang::ConstantRange range = type->getFixedRange();
        result.dimensions += fmt::format("[{}:{}]", range.left, range.right);
        for (const std::string& outer : std::exchange(elements, {})) {
            for (auto i = range.lower(); i <= range.upper(); ++i) elements.push_back(fmt::format("{}[{}]", outer, i));
        }
    }
    if (!type->isIntegral()) throw refuse(fmt::format("of type '{}', which is not a vector of bits", type->toString()));
    result.width = type->getBitWidth() * elements.size();
    result.ascends = type->getFixedRange().left < type->getFixedRange().right;
    if (result.dimensions.empty()) {
        result.is_signed = type->isSigned();
    } else {
        result.elements = elements;
        result.element_type = fmt::format("{} {}[{}:0]", type->isFourState() ? "logic" : "bit",
                                          type->isSigned() ? "signed " : "", type->getBitWidth() - 1);
    }
    return result;
}

/// The values come from slang, not from the option's text, so every tool gets the same ones.
std::string parameter_code(const Elaboration& design, const std::string& assignment) {
    const std::string name = assignment.substr(0, assignment.find('='));
    std::vector<std::string_view> known;
    for (const ast::ParameterSymbolBase* parameter : design.top().body.getParameters()) {
        const auto* value = parameter->symbol.as_if<ast::ParameterSymbol>();
        if (value == nullptr || parameter->isLocalParam()) continue;
        known.push_back(value->name);
        if (value->name != name) continue;
        slang::ConstantValue constant = value->getValue();
        if (constant.isString()) constant = constant.convertToInt();
        const std::string text =
            constant.isInteger() ? constant.integer().toString(slang::LiteralBase::Binary, true, slang::SVInt::MAX_BITS)
                                 : constant.toString(slang::SVInt::MAX_BITS, true, true);
        return fmt::format(".{}({})", identifier(name), text);
    }
    throw design.error(design.top().location,
                       fmt::format("module '{}' has no parameter '{}' to set", design.top().name, name),
                       known.empty() ? "leave out -G" : fmt::format("give -G one of: {}", fmt::join(known, ", ")));
}

}  // namespace

Copies make_copies(const DesignOptions& options, bool rising) {
    const Elaboration design(options);
    Copies copies{.top = std::string(design.top().name),
                  .top_code = identifier(design.top().name),
                  .top_place = design.place(design.top().location),
                  .files = design.files()};
    std::vector<std::string> parameters;
    parameters.reserve(options.parameters.size());
    for (const std::string& assignment : options.parameters) parameters.push_back(parameter_code(design, assignment));
    if (!parameters.empty()) copies.top_code += fmt::format(" #({})", fmt::join(parameters, ", "));
    for (const ast::Symbol* port : design.top().body.getPortList())
        copies.ports.push_back(describe_port(design, *port));

    Edits normal = normalise(design, copies);
    copies.plain = print_design(design, normal, {});
    Edits probes = options.decisions ? probe_given_decisions(design, options, copies)
                                     : instrument(design, copies, options.faults, normal);
    probe_predicates(design, options, rising, copies, probes);
    copies.instrumented = print_design(design, normal, probes);
    return copies;
}

}  // namespace hilt
