#include "host/frontend/testbench/shape.hpp"

#include <algorithm>
#include <cstdlib>

#include <fmt/format.h>
#include <slang/ast/symbols/BlockSymbols.h>
#include <slang/ast/symbols/CompilationUnitSymbols.h>
#include <slang/ast/symbols/InstanceSymbols.h>
#include <slang/ast/symbols/ParameterSymbols.h>
#include <slang/ast/symbols/VariableSymbols.h>
#include <slang/ast/types/AllTypes.h>
#include <slang/syntax/AllSyntax.h>

#include "host/frontend/verilog/elaborate/members.hpp"
#include "host/frontend/verilog/elaborate/queries.hpp"

namespace hilt::bench {
namespace {

class ShapeWalk {
public:
    explicit ShapeWalk(const Elaboration& design) : design_(design) {}

    void walk(const ast::Scope& scope, const std::string& prefix, bool is_there) {
        for (const ast::Symbol& symbol : scope.members()) {
            const auto* block = symbol.as_if<ast::GenerateBlockSymbol>();
            const bool exists = is_there && (block == nullptr || !block->isUninstantiated);
            const bool is_named = !symbol.name.empty() && !symbol.name.starts_with("genblk");
            const std::string path = prefix + std::string(symbol.name);
            if (is_named) (exists ? shape.present : shape.absent).insert(path);
            if (block != nullptr && (exists || !is_named)) walk(*block, is_named ? path + "." : prefix, exists);
            if (block != nullptr && !exists && is_named) walk(*block, path + ".", false);
            if (exists) note(symbol, is_named ? path : "", prefix);
        }
    }

    Shape shape;

private:
    void note(const ast::Symbol& symbol, const std::string& path, const std::string& prefix) {
        if (const auto* loop = symbol.as_if<ast::GenerateBlockArraySymbol>()) {
            if (!path.empty()) shape.arrays.insert(path);
            for (const ast::GenerateBlockSymbol* entry : loop->entries) {
                const slang::SVInt* index = entry->getArrayIndex();
                if (index == nullptr) continue;
                const std::string element = fmt::format("{}[{}]", path, index->as<std::int64_t>().value_or(0));
                shape.present.insert(element);
                walk(*entry, path.empty() ? prefix : element + ".", true);
            }
        }
        if (symbol.kind == ast::SymbolKind::InstanceArray) shape.arrays.insert(path);
        for (const ast::InstanceSymbol* instance : instances_in(symbol)) {
            const std::string full = design_.name_below_top(*instance);
            const std::string element = prefix + full.substr(full.rfind('.') + 1);
            shape.present.insert(element);
            if (!design_.black_boxes().contains(instance->getDefinition().name))
                walk(instance->body, element + ".", true);
        }
        const auto* parameter = symbol.as_if<ast::ParameterSymbol>();
        if (parameter != nullptr && parameter->getValue().isInteger() && !parameter->getValue().hasUnknown()) {
            shape.parameters[design_.name_below_top(symbol)] = digits_of(parameter->getValue().integer());
        } else if (symbol.isValue()) {
            const ast::Type& type = symbol.as<ast::ValueSymbol>().getType();
            std::size_t& width = shape.widths[path];
            width =
                type.isIntegral() && parameter == nullptr ? std::max<std::size_t>(width, type.getBitWidth()) : SIZE_MAX;
            // Verilator leaves out wide signals, and those whose names begin with an underscore.
            const ast::Symbol& parent = symbol.getParentScope()->asSymbol();
            if (parent.kind == ast::SymbolKind::GenerateBlock && width <= 256 &&
                ("." + path).find("._") == std::string::npos &&
                symbol.getHierarchicalPath().find("genblk") == std::string::npos)
                shape.blocks.insert(prefix.substr(0, prefix.size() - 1));
        }
    }

    const Elaboration& design_;
};

/// Adds those of a packed type that lies at `whole`.
void add_parts(const ast::Type& declared, const Part& whole, std::vector<Part>& parts) {
    const ast::Type& type = declared.getCanonicalType();
    const auto add = [&](const ast::Type& inner, const std::string& suffix, std::size_t offset) {
        const slang::ConstantRange range = inner.getFixedRange();
        const Part part{whole.suffix + suffix, whole.offset + offset, inner.getBitWidth(), range.left < range.right};
        parts.push_back(part);
        add_parts(inner, part, parts);
    };
    if (type.isStruct() || type.isPackedUnion()) {
        for (const ast::FieldSymbol& field : type.as<ast::Scope>().membersOfType<ast::FieldSymbol>()) {
            if (field.getType().isIntegral()) add(field.getType(), fmt::format(".{}", field.name), field.bitOffset);
        }
    } else if (const auto* array = type.as_if<ast::PackedArrayType>();
               array != nullptr && !array->elementType.isScalar()) {
        const std::size_t width = array->elementType.getBitWidth();
        for (std::int64_t i = array->range.lower(); i <= array->range.upper(); ++i) {
            const auto place = static_cast<std::size_t>(std::abs(i - array->range.right));
            add(array->elementType, fmt::format("[{}]", i), place * width);
        }
    }
}

/// Finds the vectors in a signal of any type.
void note_parts(const ast::Type& declared, const std::string& name, Shape& shape) {
    const ast::Type& type = declared.getCanonicalType();
    if (type.isIntegral()) {
        std::vector<Part> parts;
        add_parts(type, {}, parts);
        if (!parts.empty()) shape.parts.emplace(name, std::move(parts));
    } else if (const auto* array = type.as_if<ast::FixedSizeUnpackedArrayType>()) {
        for (std::int64_t i = array->range.lower(); i <= array->range.upper(); ++i)
            note_parts(array->elementType, fmt::format("{}[{}]", name, i), shape);
    } else if (const auto* record = type.as_if<ast::UnpackedStructType>()) {
        for (const ast::FieldSymbol* field : record->fields)
            note_parts(field->getType(), fmt::format("{}.{}", name, field->name), shape);
    }
}

void note_ports(const Elaboration& design, const std::set<std::string>& ports, Shape& shape) {
    const auto note = [&](const ast::Symbol& symbol) {
        if (symbol.kind != ast::SymbolKind::Net && symbol.kind != ast::SymbolKind::Variable) return;
        const std::string name = design.name_below_top(symbol);
        const auto begins_a_port = [&](const std::string& start) {
            const auto next = ports.lower_bound(start);
            return next != ports.end() && next->starts_with(start);
        };
        if (ports.contains(name) || begins_a_port(name + ".") || begins_a_port(name + "["))
            note_parts(symbol.as<ast::ValueSymbol>().getType(), name, shape);
    };
    for_each_member(design.top().body, note);
    for (const ast::InstanceSymbol* interface : design.interfaces()) for_each_member(interface->body, note);
}

}  // namespace

Shape shape_of(DesignOptions options, const std::set<std::string>& ports) {
    options.predicates.clear();
    const Elaboration design(options);
    ShapeWalk walk(design);
    walk.walk(design.top().body, "", true);
    note_ports(design, ports, walk.shape);
    std::erase_if(walk.shape.absent, [&](const std::string& path) { return walk.shape.present.contains(path); });
    // Simulators differ in how they number unnamed blocks.
    std::erase_if(walk.shape.parameters,
                  [](const auto& entry) { return entry.first.find("genblk") != std::string::npos; });
    return std::move(walk.shape);
}

}  // namespace hilt::bench
