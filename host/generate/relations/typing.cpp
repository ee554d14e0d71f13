#include "host/generate/relations/typing.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/generate/relations/parser.hpp"
#include "host/model/text/names.hpp"

namespace hilt::relations {
namespace {

using Kind = Type::Kind;

struct Operation {
    std::string_view name;
    Op op;
    /// A letter for each: a condition, any value, or an ordered one, of each item; an index, an item, a collection.
    std::string_view arguments;
};

// clang-format off
constexpr auto operations = std::to_array<Operation>({
    {"select", Op::select, "c"}, {"reject", Op::reject, "c"}, {"forAll", Op::for_all, "c"}, {"exists", Op::exists, "c"},
    {"one", Op::one, "c"}, {"any", Op::any, "c"}, {"collect", Op::collect, "v"}, {"collectNested", Op::collect, "v"},
    {"isUnique", Op::is_unique, "v"}, {"sortedBy", Op::sorted_by, "o"},
    {"size", Op::size, ""}, {"isEmpty", Op::is_empty, ""}, {"notEmpty", Op::not_empty, ""}, {"first", Op::first, ""},
    {"last", Op::last, ""}, {"get", Op::get, "n"}, {"sum", Op::sum, ""}, {"min", Op::min, ""}, {"max", Op::max, ""},
    {"count", Op::count, "i"}, {"indexOf", Op::index_of, "i"}, {"equals", Op::equals, "s"},
    {"includes", Op::includes, "i"}, {"includesAll", Op::includes_all, "s"},
    {"excludes", Op::excludes, "i"}, {"excludesAll", Op::excludes_all, "s"},
    {"asSet", Op::as_set, ""}, {"asBag", Op::as_bag, ""}, {"shuffle", Op::as_bag, ""}, {"asSequence", Op::as_list, ""},
    {"asOrderedSet", Op::distinct, ""}, {"distinct", Op::distinct, ""}, {"flatten", Op::flatten, ""},
    {"reverse", Op::reverse, ""}, {"subList", Op::sub_list, "nn"}, {"product", Op::product, "s"},
    {"add", Op::add, "i"}, {"add", Op::insert, "ni"}, {"including", Op::add, "i"}, {"prepend", Op::prepend, "i"},
    {"addAll", Op::add_all, "s"}, {"includingAll", Op::add_all, "s"},
    {"remove", Op::remove, "n"}, {"excluding", Op::excluding, "i"},
    {"removeAll", Op::excluding_all, "s"}, {"excludingAll", Op::excluding_all, "s"},
    {"replace", Op::replace, "ni"}, {"replaceAll", Op::replace_all, "ii"},
});
// clang-format on

bool can_compare(const Type& left, const Type& right) {
    if (left.is_collection() && right.is_collection())
        return (left.kind == Kind::set) == (right.kind == Kind::set) && can_compare(*left.item, *right.item);
    return (left.is_truth() && right.is_truth()) || (left.is_number() && right.is_number()) ||
           (left.kind == right.kind && left.of == right.of);
}

/// `given` must be a value of the type, and so a symbol must be in the alphabet.
void require_like(const Expression& given, const Type& type, std::string_view by) {
    if (type.kind == Kind::string && given.op == Op::literal && given.type.is_number()) {
        throw input_error("wrong-type"_name, given.place,
                          fmt::format("'{}' needs a String here, and this is a number", by),
                          fmt::format("put it in quotes: '{}'", given.name));
    }
    require(given, can_compare(given.type, type), to_text(type), by);
    if (given.op != Op::literal || type.symbols.empty() || type.is_name) return;
    if (std::ranges::find(type.symbols, given.name) != type.symbols.end()) return;
    throw input_error("unknown-symbol"_name, given.place,
                      fmt::format("the symbol {} is not in the alphabet", excerpt(given.name)),
                      fmt::format("the symbols are {}{}",
                                  fmt::join(type.symbols.first(std::min<std::size_t>(type.symbols.size(), 20)), ", "),
                                  type.symbols.size() > 20 ? ", ..." : ""));
}

void check_arguments(const Expression& expression) {
    const Type& item = *expression.operands[0].type.item;
    const std::string_view letters = std::ranges::find(operations, expression.op, &Operation::op)->arguments;
    for (std::size_t i = 0; i < letters.size(); ++i) {
        const Expression& given = expression.operands[i + 1];
        const Type& type = given.type;
        const std::string& by = expression.name;
        if (letters[i] == 'c') require(given, type.is_truth(), "a Boolean", by);
        if (letters[i] == 'o')
            require(given, type.is_number() || type.kind == Kind::string, "a number or a String", by);
        if (letters[i] == 'n') require(given, type.is_integer(), "a position", by);
        if (letters[i] == 'i') require_like(given, item, by);
        if (letters[i] == 's') {
            require(given, type.is_collection() && can_compare(*type.item, item), to_text(Type::list_of(item)), by);
        }
    }
}

}  // namespace

void require(const Expression& expression, bool holds, std::string_view wanted, std::string_view by) {
    if (holds) return;
    throw input_error("wrong-type"_name, expression.place,
                      fmt::format("'{}' needs {} here, and this is {}", by, wanted, to_text(expression.type)),
                      expression.type.is_collection()
                          ? "convert it with an operation such as ->asSet(), ->asSequence(), ->size() or ->last()"
                          : "check the types of the features, and the parentheses");
}

void type_operator(Expression& expression) {
    const std::vector<Expression>& operands = expression.operands;
    const std::string& by = expression.name;
    expression.type = {};
    if (expression.op == Op::choice) {
        require(operands[0], operands[0].type.is_truth(), "a Boolean", by);
        require_like(operands[2], operands[1].type, by);
        const Type& first = operands[1].type;
        expression.type = first.kind == Kind::bit || operands[2].type.kind == Kind::real ? operands[2].type : first;
    } else if (expression.op == Op::equals || expression.op == Op::differs) {
        const bool is_swapped = operands[0].op == Op::literal;
        require_like(operands[is_swapped ? 0 : 1], operands[is_swapped ? 1 : 0].type, by);
    } else if (expression.op >= Op::is_false) {
        for (const Expression& operand : operands) require(operand, operand.type.is_truth(), "a Boolean", by);
    } else {
        for (const Expression& operand : operands) require(operand, operand.type.is_number(), "a number", by);
        if (expression.op > Op::modulo) return;
        const bool is_integer = operands.front().type.is_integer() && operands.back().type.is_integer();
        expression.type.kind = is_integer ? Kind::integer : Kind::real;
    }
}

Op operation_of(const Expression& arrow) {
    const Operation* named = nullptr;
    std::vector<std::string> names;
    for (const Operation& operation : operations) {
        names.emplace_back(operation.name);
        if (operation.name != arrow.name) continue;
        if (named == nullptr || operation.arguments.size() + 1 == arrow.operands.size()) named = &operation;
    }
    if (named == nullptr) {
        throw input_error("no-operation"_name, arrow.place, fmt::format("there is no operation '{}'", arrow.name),
                          did_you_mean(arrow.name, names, "docs/guides/relations.md lists the operations"));
    }
    const std::size_t count = named->arguments.size();
    if (count + 1 != arrow.operands.size() || (!arrow.iterator.empty() && !iterates(named->op))) {
        throw input_error("arity"_name, arrow.place,
                          fmt::format("'{}' takes {} argument{}", arrow.name, count, count == 1 ? "" : "s"),
                          "docs/guides/relations.md lists the operations");
    }
    const Expression& source = arrow.operands[0];
    require(source, source.type.is_collection(), "a List or a Set", arrow.name);
    return named->op == Op::remove && source.type.kind != Kind::list ? Op::excluding : named->op;
}

void type_operation(Expression& expression) {
    if (expression.op == Op::equals) {
        type_operator(expression);
        return;
    }
    check_arguments(expression);
    const Expression& source = expression.operands[0];
    const Type& item = *source.type.item;
    expression.type = [&]() -> Type {
        switch (expression.op) {
            case Op::for_all:
            case Op::exists:
            case Op::one:
            case Op::is_unique:
            case Op::is_empty:
            case Op::not_empty:
            case Op::includes:
            case Op::excludes:
            case Op::includes_all:
            case Op::excludes_all:
                return {Kind::boolean};
            case Op::size:
            case Op::count:
            case Op::index_of:
                return {Kind::integer};
            case Op::sum:
            case Op::min:
            case Op::max:
                require(source, item.is_number(), "numbers", expression.name);
                return {item.is_integer() ? Kind::integer : Kind::real};
            case Op::any:
            case Op::first:
            case Op::last:
            case Op::get:
                return item;
            case Op::collect:
                return Type::list_of(expression.operands[1].type);
            case Op::as_set:
                return Type::collection(Kind::set, item);
            case Op::as_bag:
                return Type::collection(Kind::bag, item);
            case Op::product:
                return Type::collection(Kind::set, Type::list_of(item));
            case Op::flatten: {
                const Type* inner = &item;
                while (inner->is_collection()) inner = inner->item.get();
                return Type::list_of(*inner);
            }
            case Op::sorted_by:
            case Op::as_list:
            case Op::reverse:
            case Op::sub_list:
                return Type::list_of(item);
            default:
                return source.type;
        }
    }();
}

Expression applied(Op op, Expression operand) {
    Expression result{op, operand.place, operand.name};
    result = with_operands(std::move(result), {std::move(operand)});
    type_operation(result);
    return result;
}

}  // namespace hilt::relations
