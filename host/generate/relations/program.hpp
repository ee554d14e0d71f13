#pragma once

// An mrDSL file, as it is read and then checked.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hil/core/error.hpp"
#include "host/generate/relations/model.hpp"
#include "host/generate/relations/value.hpp"

namespace hilt::relations {

// clang-format off
enum class Op : std::uint8_t {
    name, method, arrow,  // Checking replaces these three.
    literal, slot, property, call, choice, is_undefined,
    negate, plus, minus, times, divide, modulo,
    equals, differs, less, at_most, greater, at_least,
    is_false, conjunction, disjunction, exclusion, implication,
    // These evaluate their second operand for each item of the first.
    select, reject, collect, for_all, exists, one, any, is_unique, sorted_by,
    size, is_empty, not_empty, first, last, get, sum, min, max, count, index_of,
    includes, excludes, includes_all, excludes_all,
    as_set, as_bag, as_list, distinct, flatten, reverse, sub_list, product,
    add, add_all, prepend, insert, remove, excluding, excluding_all, replace, replace_all,
};
// clang-format on

inline bool iterates(Op op) {
    return op >= Op::select && op <= Op::sorted_by;
}

/// A set of slots. In a feature, slot 0 is `self`. In a relation, the variables come first, and then the responses.
/// Each iterator takes the next slot.
using Slots = std::uint64_t;

inline Slots slot_bit(std::size_t slot) {
    return Slots{1} << slot;
}

struct Expression {
    Op op = Op::literal;
    Place place;
    std::string name;  ///< Of the variable, property, feature, operation or operator, as it is written.
    std::vector<Expression> operands;
    std::string iterator;  ///< The `s` in `select(s | ...)`.
    Value value;           ///< Of a literal.
    std::size_t height = 1;

    Type type;
    std::size_t index = 0;                   ///< Of the slot, of the property, or of the iterator's slot.
    const Expression* definition = nullptr;  ///< Of the feature that is called.
    Slots reads = 0;
};

/// How deep an expression may be, with the definitions of its features.
inline constexpr std::size_t most_nesting = 200;

struct Feature {
    Expression name;
    Expression context;  ///< With no name if there is none.
    Expression type;
    std::string metamodel;
    std::optional<bool> is_output;
    std::optional<Expression> definition;
    const Class* of = nullptr;  ///< What its `self` is.
};

struct Variable {
    std::string name;
    std::size_t input = 0;  ///< Its class, among the metamodel's inputs.
};

/// An output feature with its arguments.
struct OutputCall {
    std::string text;
    Expression call;
};

struct Relation {
    std::string name;
    Place place;
    Expression precondition;
    Expression expectation;

    std::vector<Variable> variables;             ///< Sources come before their follow-ups.
    std::vector<std::vector<std::size_t>> runs;  ///< The variables that give each response.
    std::vector<OutputCall> output_calls;
};

/// Calls point into `features`, so a checked program must not be copied.
struct Program {
    std::vector<std::string> declared;  ///< The variables that the header lists.
    std::vector<Feature> features;
    std::vector<Relation> relations;
};

/// Throws an input error for text that is not mrDSL. `file` is what places call it.
Program read_program(std::string_view text, const std::string& file);

/// Resolves every name and gives every expression its type, or throws an input error. The metamodel must outlive it.
void check_program(Program& program, const Metamodel& metamodel);

}  // namespace hilt::relations
