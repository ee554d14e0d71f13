#pragma once

// Resolves the names in an expression.

#include <span>

#include "host/generate/relations/program.hpp"

namespace hilt::relations {

/// What a slot holds.
struct Binding {
    std::string name;
    Type type;
    bool is_implicit = false;  ///< Whether its properties can be named alone, as those of `self` can.
    bool is_response = false;
};

class Scope {
public:
    /// `features` are those that have been checked. A call of one must have its one slot as its operand.
    Scope(std::span<const Feature> features, std::vector<Binding> slots)
        : features_(features), slots_(std::move(slots)) {}

    /// The expression with its names resolved and its types set. Throws an input error.
    Expression checked(Expression expression);

private:
    [[nodiscard]] Expression slot(std::size_t index, const Expression& at) const;
    [[nodiscard]] std::optional<Expression> member(const Expression& object, const Expression& name) const;
    [[nodiscard]] std::vector<std::string> members(const Type& type) const;
    [[nodiscard]] Expression named(const Expression& name) const;
    Expression property(Expression expression);
    Expression method(Expression expression);
    Expression arrow(Expression expression);

    std::span<const Feature> features_;
    std::vector<Binding> slots_;
};

/// "did you mean ...?", or else the first of the names.
std::string hint_among(const std::string& name, const std::vector<std::string>& names);

}  // namespace hilt::relations
