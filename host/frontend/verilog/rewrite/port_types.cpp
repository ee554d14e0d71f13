#include "host/frontend/verilog/rewrite/port_types.hpp"

#include <fmt/format.h>
#include <slang/ast/symbols/VariableSymbols.h>
#include <slang/ast/types/AllTypes.h>

#include "host/frontend/verilog/rewrite/printer.hpp"

namespace hilt {
namespace {

using ast::SymbolKind;

struct Unpacked {
    const ast::Type* element;
    std::string dimensions;
    std::vector<std::string> subscripts{""};
};

Unpacked unpack(const ast::Type& type) {
    Unpacked array{&type};
    for (; array.element->getCanonicalType().kind == SymbolKind::FixedSizeUnpackedArrayType;
         array.element = array.element->getArrayElementType()) {
        const slang::ConstantRange range = array.element->getFixedRange();
        array.dimensions += fmt::format("[{}:{}]", range.left, range.right);
        for (const std::string& outer : std::exchange(array.subscripts, {})) {
            for (auto i = range.lower(); i <= range.upper(); ++i)
                array.subscripts.push_back(fmt::format("{}[{}]", outer, i));
        }
    }
    return array;
}

}  // namespace

std::vector<Leaf> leaves_of(const ast::Type& type) {
    const Unpacked array = unpack(type);
    const ast::Type& element = array.element->getCanonicalType();
    if (element.isIntegral()) {
        const bool is_array = !array.dimensions.empty();
        return {{{.is_signed = !is_array && element.isSigned(),
                  .width = element.getBitWidth() * array.subscripts.size(),
                  .elements = is_array ? array.subscripts : std::vector<std::string>(),
                  .ascends = element.getFixedRange().left < element.getFixedRange().right}}};
    }
    if (!element.isUnpackedStruct()) return {};
    std::vector<Leaf> leaves;
    for (const std::string& subscripts : array.subscripts) {
        for (const ast::FieldSymbol* field : element.as<ast::UnpackedStructType>().fields) {
            const std::vector<Leaf> inner = leaves_of(field->getType());
            if (inner.empty()) return {};
            for (Leaf leaf : inner) {
                leaf.port.name.insert(0, fmt::format("{}.{}", subscripts, field->name));
                leaf.code.insert(0, fmt::format("{}.{}", subscripts, identifier(field->name)));
                leaves.push_back(std::move(leaf));
            }
        }
    }
    return leaves;
}

std::optional<std::string> declaration_of(const ast::Type& type, const std::string& name) {
    const Unpacked array = unpack(type);
    const ast::Type* element = array.element;
    if (element->isIntegral() && (!element->isEnum() || array.dimensions.empty())) {
        return fmt::format("{} {}[{}:0] {} {}", element->isFourState() ? "logic" : "bit",
                           element->isSigned() ? "signed " : "", element->getBitWidth() - 1, name, array.dimensions);
    }
    for (; element->isAlias(); element = &element->as<ast::TypeAliasType>().targetType.getType()) {
        const ast::Scope* scope = element->getParentScope();
        const SymbolKind owner = scope != nullptr ? scope->asSymbol().kind : SymbolKind::Unknown;
        if (owner != SymbolKind::Package && owner != SymbolKind::CompilationUnit) continue;
        return fmt::format("{}{} {} {}", owner == SymbolKind::Package ? identifier(scope->asSymbol().name) + "::" : "",
                           identifier(element->name), name, array.dimensions);
    }
    return std::nullopt;
}

}  // namespace hilt
