#pragma once

// What a stamp knows of names, types, constants and operators. Nothing here depends on how or where they are written.

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>

#include <slang/ast/Expression.h>

#include "host/frontend/verilog/elaborate/elaboration.hpp"
#include "host/frontend/verilog/stamps/graph.hpp"

namespace hilt {

class StampLabels {
public:
    StampLabels(const Elaboration& design, StampGraph& graph) : design_(design), graph_(graph) {}

    /// The path below the top module. Blocks of statements and generate blocks without a name are not in it.
    std::uint64_t name(const ast::Symbol& symbol);
    /// Its layout, whatever it is called.
    std::uint64_t type(const ast::Type& given);
    /// Its name, its type, and how it resolves its drivers.
    std::uint64_t signal(const ast::ValueSymbol& symbol);
    /// The value of a literal, a parameter or a question about a type. Nothing for any other expression.
    std::optional<std::uint64_t> constant(const ast::Expression& expression);
    /// All of an expression but for operands_of().
    std::uint64_t operation(const ast::Expression& expression);
    /// The content of the memory image that the expression names.
    std::uint64_t image(const ast::Expression& file_name);

private:
    const Elaboration& design_;
    StampGraph& graph_;
    std::unordered_map<const ast::Type*, std::uint64_t> types_;
    std::unordered_map<const ast::Symbol*, std::uint64_t> parameters_;
    std::unordered_map<std::string, std::uint64_t> images_;
};

/// Every bit of a constant.
std::string exact_text(const slang::ConstantValue& value);

}  // namespace hilt
