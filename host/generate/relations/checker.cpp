// Checks features and relations against a metamodel. Variables are not declared: their places in calls give their
// types.

#include <algorithm>
#include <map>
#include <tuple>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/generate/relations/parser.hpp"
#include "host/generate/relations/scope.hpp"
#include "host/generate/relations/typing.hpp"
#include "host/model/text/names.hpp"

namespace hilt::relations {
namespace {

using Kind = Type::Kind;

constexpr std::size_t most_variables = 8;
constexpr std::size_t most_operations = 100'000;

/// A feature that uses the one before it twice doubles the work, so a few lines could take for ever to evaluate.
class Sizes {
public:
    /// The features that the expression calls must have been checked, and must stay where they are.
    void check(const Expression& expression, const Place& place) {
        const std::size_t size = size_of(expression);
        sizes_.emplace(&expression, size);
        if (size <= most_operations) return;
        throw input_error(
            "too-many"_name, place,
            fmt::format("with the features that it uses, this has more than {} operations", most_operations),
            "use earlier features fewer times");
    }

private:
    [[nodiscard]] std::size_t size_of(const Expression& expression) const {
        std::size_t size = expression.definition == nullptr ? 1 : sizes_.at(expression.definition);
        for (const Expression& operand : expression.operands) size += size_of(operand);
        return size;
    }

    std::map<const Expression*, std::size_t> sizes_;
};

Expression navigated(Op op, const Expression& at, std::string name, std::vector<Expression> operands) {
    return with_operands({op, at.place, std::move(name)}, std::move(operands));
}

/// A feature without a definition reads the property, the port or the result that suits its name and its type.
Expression plain_definition(const Feature& feature, const Metamodel& metamodel) {
    const Expression& name = feature.name;
    const Property& first = feature.of->properties.front();
    const bool is_collection = feature.type.name == "List" || feature.type.name == "Set";
    Expression read = navigated(Op::name, name, first.name, {});
    if (metamodel.has_steps && name.name != first.name) {
        read = navigated(Op::property, name, name.name, {read});
    } else if (feature.of != metamodel.response) {
        return name;
    }
    return is_collection || !first.type.is_collection() ? read : navigated(Op::arrow, name, "last", {read});
}

const Class* class_of(const Feature& feature, const Metamodel& metamodel, std::span<const Feature> earlier) {
    const std::string& context = feature.context.name;
    const bool is_plain = context.empty() && !feature.definition;
    std::vector<const Class*> classes = metamodel.inputs;
    if (feature.is_output.value_or(is_plain)) classes = {metamodel.response};
    std::vector<std::string> names;
    for (const Class* each : classes) {
        names.push_back(each->name);
        const bool has_property = std::ranges::count(each->properties, feature.name.name, &Property::name) != 0;
        if (each->name == context || (context.empty() && (classes.size() == 1 || (is_plain && has_property))))
            return each;
    }
    if (!context.empty()) {
        throw input_error("unknown-class"_name, feature.context.place,
                          fmt::format("this design has no class '{}' for such a feature", context),
                          hint_among(context, names));
    }
    for (const Feature& other : earlier) {
        if (!feature.metamodel.empty() && other.metamodel == feature.metamodel && other.of != metamodel.response)
            return other.of;
    }
    throw input_error("no-class"_name, feature.name.place,
                      fmt::format("the feature '{}' belongs to no class", feature.name.name),
                      fmt::format("start it with 'context CLASS def:', where CLASS is {}", fmt::join(names, " or ")));
}

Expression as_declared(Expression definition, const Feature& feature) {
    const std::vector<std::string> names{"Boolean", "Int",    "Integer", "Long", "Double",
                                         "Real",    "String", "Set",     "List"};
    const std::string& declared = feature.type.name;
    if (std::ranges::find(names, declared) == names.end())
        throw input_error("unknown-type"_name, feature.type.place, fmt::format("there is no type '{}'", declared),
                          hint_among(declared, names));
    const Type& type = definition.type;
    if (type.is_collection() && declared == "Set")
        return type.kind == Kind::set ? definition : applied(Op::as_set, definition);
    if (type.is_collection() && declared == "List")
        return type.kind == Kind::set ? applied(Op::as_list, definition) : definition;
    if ((declared == "Boolean" && type.is_truth()) || (declared == "String" && type.kind == Kind::string) ||
        ((declared.starts_with("Int") || declared == "Long") && type.is_integer()) ||
        ((declared == "Double" || declared == "Real") && type.is_number()))
        return definition;
    throw input_error(
        "wrong-type"_name, feature.type.place,
        fmt::format("'{}' is declared as {}, and its value is {}", feature.name.name, declared, to_text(type)),
        "change its type or its definition");
}

class RelationChecker {
public:
    RelationChecker(Relation& relation, const Program& program, const Metamodel& metamodel)
        : relation_(relation), program_(program), metamodel_(metamodel) {}

    void check() {
        find_variables(relation_.expectation, false);
        if (!reads_output_) {
            throw input_error("no-expectation"_name, relation_.place,
                              fmt::format("the relation '{}' expects nothing of an output", relation_.name),
                              "use an output feature after 'implies'");
        }
        find_variables(relation_.precondition, true);
        order_variables();
        bind(relation_.precondition);
        bind(relation_.expectation);

        std::vector<Binding> slots;
        slots.reserve(relation_.variables.size() + relation_.runs.size());
        for (const Variable& variable : relation_.variables)
            slots.push_back({variable.name, Type::object(*metamodel_.inputs[variable.input])});
        slots.resize(slots.size() + relation_.runs.size(), {"", Type::object(*metamodel_.response), false, true});
        Scope scope(program_.features, std::move(slots));
        for (Expression* side : {&relation_.precondition, &relation_.expectation}) {
            *side = scope.checked(std::move(*side));
            require(*side, side->type.is_truth(), "a Boolean", "implies");
        }
        for (OutputCall& output : relation_.output_calls) output.call = scope.checked(std::move(output.call));
    }

private:
    [[nodiscard]] const Feature& feature_of(const Expression& call) const {
        std::vector<std::string> names;
        for (const Feature& feature : program_.features) {
            if (feature.name.name == call.name) return feature;
            names.push_back(feature.name.name);
        }
        throw input_error("unknown-feature"_name, call.place, fmt::format("there is no feature '{}'", call.name),
                          hint_among(call.name, names));
    }

    void find_variables(const Expression& expression, bool in_precondition) {
        if (expression.op != Op::call) {
            for (const Expression& operand : expression.operands) find_variables(operand, in_precondition);
            return;
        }
        const Class* of = feature_of(expression).of;
        const bool is_output = of == metamodel_.response;
        reads_output_ = reads_output_ || is_output;
        const std::vector<const Class*> wanted = is_output ? metamodel_.inputs : std::vector{of};
        const auto is_name = [](const Expression& operand) { return operand.op == Op::name; };
        if (expression.operands.size() != wanted.size() || !std::ranges::all_of(expression.operands, is_name)) {
            std::vector<std::string> types;
            types.reserve(wanted.size());
            for (const Class* each : wanted) types.push_back(to_text(Type::object(*each)));
            throw input_error(
                "arity"_name, expression.place,
                fmt::format("'{}' takes {} variable{}", expression.name, wanted.size(), wanted.size() == 1 ? "" : "s"),
                fmt::format("give it {}", fmt::join(types, " and then ")));
        }
        for (std::size_t i = 0; i < wanted.size(); ++i) {
            add_variable(expression.operands[i], *wanted[i]);
            if (is_output && in_precondition) staged_.push_back(expression.operands[i].name);
        }
    }

    void add_variable(const Expression& name, const Class& of) {
        std::vector<Variable>& variables = relation_.variables;
        const auto input =
            static_cast<std::size_t>(std::ranges::find(metamodel_.inputs, &of) - metamodel_.inputs.begin());
        const auto known = std::ranges::find(variables, name.name, &Variable::name);
        if (known == variables.end()) {
            if (variables.size() == most_variables) {
                throw input_error("too-many"_name, name.place,
                                  fmt::format("a relation can have at most {} variables", most_variables), "split it");
            }
            variables.push_back({name.name, input});
        } else if (known->input != input) {
            throw input_error(
                "wrong-type"_name, name.place,
                fmt::format("'{}' is {} here, and {} elsewhere in the relation", name.name, to_text(Type::object(of)),
                            to_text(Type::object(*metamodel_.inputs[known->input]))),
                "check the order of the arguments");
        }
    }

    // Unless outputs, the header or names such as x1 and x2 say otherwise, the expectation uses the source first.
    void order_variables() {
        const std::vector<Variable> as_used = relation_.variables;
        const auto stem = [](const std::string& name) {
            return name.substr(0, name.find_last_not_of("0123456789") + 1);
        };
        const auto rank = [&](const Variable& variable) {
            const bool is_design = metamodel_.inputs.size() > 1 && variable.input == 0;
            const auto family = std::ranges::find_if(
                as_used, [&](const Variable& other) { return stem(other.name) == stem(variable.name); });
            return std::tuple(variable.input, !is_design && std::ranges::count(staged_, variable.name) == 0,
                              std::ranges::find(program_.declared, variable.name), family, variable.name.size(),
                              variable.name);
        };
        std::ranges::sort(relation_.variables, {}, rank);
    }

    /// Replaces the arguments of each call by the slot of its variable or of its response.
    void bind(Expression& expression) {
        if (expression.op != Op::call) {
            for (Expression& operand : expression.operands) bind(operand);
            return;
        }
        std::vector<std::size_t> run;
        std::vector<std::string> names;
        for (const Expression& operand : expression.operands) {
            const auto variable = std::ranges::find(relation_.variables, operand.name, &Variable::name);
            run.push_back(static_cast<std::size_t>(variable - relation_.variables.begin()));
            names.push_back(operand.name);
        }
        expression.operands = {{.op = Op::slot, .place = expression.place, .index = run.front()}};
        if (feature_of(expression).of != metamodel_.response) return;
        const auto known = static_cast<std::size_t>(std::ranges::find(relation_.runs, run) - relation_.runs.begin());
        if (known == relation_.runs.size()) relation_.runs.push_back(run);
        expression.operands[0].index = relation_.variables.size() + known;
        if (expression.operands[0].index >= 4 * most_variables)
            throw input_error("too-many"_name, expression.place, "this relation runs the design too many times",
                              "split it");
        const std::string text = fmt::format("{}({})", expression.name, fmt::join(names, ", "));
        if (std::ranges::count(relation_.output_calls, text, &OutputCall::text) == 0)
            relation_.output_calls.push_back({text, expression});
    }

    Relation& relation_;
    const Program& program_;
    const Metamodel& metamodel_;
    bool reads_output_ = false;
    std::vector<std::string> staged_;  ///< Variables whose outputs the precondition reads.
};

}  // namespace

void check_program(Program& program, const Metamodel& metamodel) {
    Sizes sizes;
    for (std::size_t i = 0; i < program.features.size(); ++i) {
        Feature& feature = program.features[i];
        const std::span<const Feature> earlier = std::span(program.features).first(i);
        feature.of = class_of(feature, metamodel, earlier);
        Scope scope(earlier, {{"self", Type::object(*feature.of), true, feature.of == metamodel.response}});
        const Expression written = feature.definition ? *feature.definition : plain_definition(feature, metamodel);
        feature.definition = as_declared(scope.checked(written), feature);
        sizes.check(*feature.definition, feature.name.place);
    }
    for (Relation& relation : program.relations) {
        RelationChecker(relation, program, metamodel).check();
        sizes.check(relation.precondition, relation.place);
        sizes.check(relation.expectation, relation.place);
    }
}

}  // namespace hilt::relations
