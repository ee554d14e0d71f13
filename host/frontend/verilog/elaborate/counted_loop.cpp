#include "host/frontend/verilog/elaborate/counted_loop.hpp"

#include <algorithm>
#include <cstdlib>

#include <slang/ast/expressions/AssignmentExpressions.h>
#include <slang/ast/expressions/OperatorExpressions.h>
#include <slang/ast/statements/MiscStatements.h>
#include <slang/ast/symbols/VariableSymbols.h>
#include <slang/ast/types/Type.h>

#include "host/frontend/verilog/elaborate/visitor.hpp"

namespace hilt {
namespace {

/// Small enough that sums of a few do not overflow.
std::optional<std::int64_t> loop_number(const Elaboration& design, const ast::Expression& expression) {
    const slang::ConstantValue value = constant_value(design, expression);
    if (!value.isInteger() || value.hasUnknown()) return std::nullopt;
    const std::optional<std::int64_t> number = value.integer().as<std::int64_t>();
    constexpr std::int64_t largest = std::int64_t{1} << 60U;
    return number && *number > -largest && *number < largest ? number : std::nullopt;
}

bool is_variable(const ast::Expression& expression, const ast::Symbol* variable) {
    return bare(expression).kind == ast::ExpressionKind::NamedValue &&
           bare(expression).getSymbolReference() == variable;
}

/// What the expression adds to the variable, or 0.
std::int64_t loop_step(const Elaboration& design, const ast::Expression& expression, const ast::Symbol* variable) {
    const ast::Expression* target = target_of(expression);
    if (target == nullptr || !is_variable(*target, variable)) return 0;
    if (const auto* unary = expression.as_if<ast::UnaryExpression>())
        return unary->op == ast::UnaryOperator::Preincrement || unary->op == ast::UnaryOperator::Postincrement ? 1 : -1;
    const auto& assignment = expression.as<ast::AssignmentExpression>();
    const auto* sum = bare(assignment.right()).as_if<ast::BinaryExpression>();
    if (sum == nullptr || (!assignment.isCompound() && !is_variable(sum->left(), variable))) return 0;
    const std::int64_t amount = loop_number(design, sum->right()).value_or(0);
    if (sum->op == ast::BinaryOperator::Subtract) return -amount;
    return sum->op == ast::BinaryOperator::Add ? amount : 0;
}

/// How far beyond the bound the first value is that fails the test, in the direction of the steps.
std::optional<std::int64_t> overshoot(ast::BinaryOperator test, bool counts_up) {
    using enum ast::BinaryOperator;
    if (test == (counts_up ? LessThan : GreaterThan)) return 0;
    if (test == (counts_up ? LessThanEqual : GreaterThanEqual)) return 1;
    return std::nullopt;
}

struct LoopLeaver : Visitor<LoopLeaver> {
    void handle(const ast::BreakStatement& /*unused*/) { can_leave = true; }
    void handle(const ast::ReturnStatement& /*unused*/) { can_leave = true; }
    void handle(const ast::DisableStatement& /*unused*/) { can_leave = true; }
    void note_write(const ast::Expression& target) {
        for (const ast::Expression* part : parts_of(target))
            can_leave = can_leave || root_of(*part).getSymbolReference() == variable;
    }

    const ast::Symbol* variable = nullptr;
    bool can_leave = false;
};

}  // namespace

std::optional<CountedLoop> counted_loop(const Elaboration& design, const ast::ForLoopStatement& loop) {
    if (loop.loopVars.size() + loop.initializers.size() != 1 || loop.steps.size() != 1 || loop.stopExpr == nullptr)
        return std::nullopt;
    const auto* start = loop.loopVars.empty() ? loop.initializers[0]->as_if<ast::AssignmentExpression>() : nullptr;
    const auto* test = bare(*loop.stopExpr).as_if<ast::BinaryExpression>();
    if (test == nullptr || (start == nullptr && loop.loopVars.empty())) return std::nullopt;
    const ast::Symbol* variable = start != nullptr ? start->left().getSymbolReference() : loop.loopVars[0];
    const ast::Expression* initial = start != nullptr ? &start->right() : loop.loopVars[0]->getInitializer();
    if (initial == nullptr || !is_variable(test->left(), variable)) return std::nullopt;
    if (start != nullptr && !is_variable(start->left(), variable)) return std::nullopt;

    const std::int64_t step = loop_step(design, *loop.steps[0], variable);
    const std::optional<std::int64_t> first = loop_number(design, *initial);
    const std::optional<std::int64_t> bound = loop_number(design, test->right());
    const std::optional<std::int64_t> beyond = overshoot(test->op, step > 0);
    LoopLeaver body;
    body.variable = variable;
    loop.body.visit(body);
    if (step == 0 || !first || !bound || !beyond || body.can_leave) return std::nullopt;
    // An unsigned comparison takes a negative number for a large one.
    if (*first < 0 && !test->left().type->isSigned()) return std::nullopt;
    const std::int64_t distance = std::max<std::int64_t>((step > 0 ? *bound - *first : *first - *bound) + *beyond, 0);
    return CountedLoop{variable, *first, step, (distance + std::abs(step) - 1) / std::abs(step)};
}

const ast::Statement& sole_statement(const ast::Statement& statement) {
    if (const auto* block = statement.as_if<ast::BlockStatement>()) return sole_statement(block->body);
    const auto* list = statement.as_if<ast::StatementList>();
    return list != nullptr && list->list.size() == 1 ? sole_statement(*list->list[0]) : statement;
}

}  // namespace hilt
