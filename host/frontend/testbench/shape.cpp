#include "host/frontend/testbench/shape.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <slang/ast/symbols/BlockSymbols.h>
#include <slang/ast/symbols/CompilationUnitSymbols.h>
#include <slang/ast/symbols/InstanceSymbols.h>
#include <slang/ast/symbols/ParameterSymbols.h>
#include <slang/ast/types/Type.h>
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

}  // namespace

Shape shape_of(DesignOptions options) {
    options.predicates.clear();
    const Elaboration design(options);
    ShapeWalk walk(design);
    walk.walk(design.top().body, "", true);
    std::erase_if(walk.shape.absent, [&](const std::string& path) { return walk.shape.present.contains(path); });
    // Simulators differ in how they number unnamed blocks.
    std::erase_if(walk.shape.parameters,
                  [](const auto& entry) { return entry.first.find("genblk") != std::string::npos; });
    return std::move(walk.shape);
}

}  // namespace hilt::bench
