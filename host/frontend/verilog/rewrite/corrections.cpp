#include "host/frontend/verilog/rewrite/corrections.hpp"

#include <algorithm>
#include <limits>
#include <ranges>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <slang/ast/expressions/AssignmentExpressions.h>
#include <slang/ast/expressions/OperatorExpressions.h>
#include <slang/ast/statements/MiscStatements.h>
#include <slang/ast/types/Type.h>
#include <slang/syntax/AllSyntax.h>

#include "host/frontend/verilog/elaborate/index_range.hpp"
#include "host/frontend/verilog/elaborate/queries.hpp"
#include "host/frontend/verilog/rewrite/case_labels.hpp"

namespace hilt {
namespace {

using ast::ExpressionKind;
using syntax::SyntaxKind;

/// The brackets around the index of a select. Null if it has none, or if a copy of it could have another value.
const syntax::ElementSelectSyntax* brackets_of(const ast::Expression& select) {
    const ast::Expression* index = index_of(select);
    const syntax::SyntaxNode* node = index != nullptr ? bare(*index).syntax : nullptr;
    while (node != nullptr && node->kind != SyntaxKind::ElementSelect) node = node->parent;
    return node != nullptr && !has_side_effects(select) ? &node->as<syntax::ElementSelectSyntax>() : nullptr;
}

/// The index as a signed number, whatever its own width and sign.
std::string number(const std::string& index) {
    return fmt::format("$signed({{({0}) < 1'sb0, $unsigned({0})}})", index);
}

/// What only Verilator is to read.
std::string simulated(const std::string& code) {
    return fmt::format("`HILT__SIMULATED({})", code);
}

/// For `++` or `--`: the same as a compound assignment, without its target.
std::string step_code(const syntax::SyntaxNode& step) {
    const bool rises =
        step.kind == SyntaxKind::PostincrementExpression || step.kind == SyntaxKind::UnaryPreincrementExpression;
    return rises ? "+= 1'b1" : "-= 1'b1";
}

/// As an index, `{x}` would keep the sign of `x` in Verilator.
void keep_unsigned(const ast::Expression& index, Edits& edits) {
    if (index.kind != ExpressionKind::Concatenation || index.syntax == nullptr) return;
    const std::vector<const ast::Expression*> parts = operands_of(index);
    if (parts.size() == 1 && parts.front()->type->isSigned())
        edits[without_parentheses(*index.syntax).getFirstToken()].after = "1'b0,";
}

/// False only if the operand is unsigned even without its context.
bool may_be_signed_alone(const ast::Expression& operand) {
    const ast::Expression& own = bare(operand);
    const bool takes_context = own.kind == ExpressionKind::UnaryOp || own.kind == ExpressionKind::BinaryOp ||
                               own.kind == ExpressionKind::ConditionalOp;
    return own.type->isSigned() || (takes_context && std::ranges::any_of(operands_of(own), [](const auto* inner) {
                                        return may_be_signed_alone(*inner);
                                    }));
}

/// Whether the operand may have another value than it would have if it were worked out alone and then extended.
bool is_changed_by_context(const ast::Expression& operand) {
    const ast::Expression& own = bare(operand);
    return operand.type->isIntegral() &&
           (own.type->getBitWidth() > own_width(own) || (!operand.type->isSigned() && may_be_signed_alone(own)));
}

}  // namespace

/// A variable with its selects, as Verilog.
struct Corrections::Name {
    struct Select {
        std::string before;  ///< What stands between it and the last one.
        std::string array;   ///< All that stands before it.
        std::string first;   ///< Its lowest index, as a signed number.
        std::string count;   ///< Empty unless it is a part-select.

        [[nodiscard]] std::string holds(const std::string& index, const std::string& more = "0") const {
            return fmt::format("{0} >= $low({1}) && {0} <= $high({1}) - ({2})", index, array, more);
        }
        [[nodiscard]] std::string descends() const { return fmt::format("$left({0}) >= $right({0})", array); }
        [[nodiscard]] std::string stride() const { return fmt::format("($bits({0}) / $size({0}))", array); }
    };

    std::vector<Select> selects;  ///< Those with an index.
    std::string rest;             ///< What follows them.
    std::string whole;
    bool may_overhang = false;

    [[nodiscard]] bool indexes_itself() const {
        return std::ranges::any_of(selects, [&](const Select& select) {
            return select.first.find(selects.front().before) != std::string::npos;
        });
    }
};

std::string result_macro(const std::string& name) {
    return fmt::format("`undef HILT__RESULT\n`define HILT__RESULT {}\n", name);
}

std::string Corrections::with_result_macro(std::string text, const syntax::SyntaxNode& node) {
    const syntax::SyntaxNode* function = &node;
    while (function != nullptr && function->kind != SyntaxKind::FunctionDeclaration) function = function->parent;
    if (function == nullptr) return text;
    const std::string name =
        identifier(function->as<syntax::FunctionDeclarationSyntax>().prototype->name->getLastToken().valueText());
    const std::string word = " " + name + " ";
    text += ' ';
    for (std::size_t at = text.find(word); at != std::string::npos; at = text.find(word, at + 1)) {
        const std::string_view before = std::string_view(text).substr(0, at);
        if (before.ends_with('.') || before.ends_with("::")) continue;
        text.replace(at, word.size(), " `HILT__RESULT ");
        edits_[*function].before = result_macro(name);
    }
    return text;
}

std::string Corrections::code(const syntax::SyntaxNode& node) {
    return with_result_macro(print_code(node, &edits_), node);
}

Corrections::Name Corrections::name_of(const ast::Expression& expression) {
    Name name;
    std::set<const syntax::SyntaxNode*> indexed;
    for (const ast::Expression* node = &expression; whole_of(*node) != nullptr; node = whole_of(*node)) {
        const syntax::ElementSelectSyntax* brackets = brackets_of(*node);
        if (brackets == nullptr) continue;
        indexed.insert(brackets);
        name.may_overhang = name.may_overhang || may_overhang(design_, *node);
    }
    const auto walk = [&](const auto& self, const syntax::SyntaxNode& node) -> void {
        if (node.kind == SyntaxKind::ElementSelect && !indexed.contains(&node)) {
            name.rest += print_code(node, &edits_);
        } else if (const auto* brackets = node.as_if<syntax::ElementSelectSyntax>()) {
            Name::Select select{with_result_macro(std::exchange(name.rest, ""), node)};
            select.array = name.whole + select.before;
            name.whole = select.array + code(node);
            const auto* part = brackets->selector->as_if<syntax::RangeSelectSyntax>();
            select.first = number(code(part != nullptr ? *part->left : *brackets->selector->childNode(0)));
            if (part != nullptr) select.count = fmt::format("int'({})", code(*part->right));
            if (part != nullptr && part->kind == SyntaxKind::DescendingRangeSelect)
                select.first = fmt::format("({} - 34'({}) + 1)", select.first, select.count);
            name.selects.push_back(std::move(select));
        } else {
            for (std::size_t i = 0; i < node.getChildCount(); ++i) {
                const slang::parsing::Token token = node.childToken(i);
                if (node.childNode(i) != nullptr) self(self, *node.childNode(i));
                if (!token) continue;
                const bool is_word = token.kind == slang::parsing::TokenKind::Identifier;
                name.rest += " " + (is_word ? identifier(token.valueText()) : std::string(token.rawText()));
            }
        }
    };
    walk(walk, without_parentheses(*expression.syntax));
    name.rest = with_result_macro(name.rest, *expression.syntax);
    name.whole += name.rest;
    return name;
}

void Corrections::expression(const ast::Expression& node, bool is_written) {
    const std::vector<const ast::Expression*> operands = operands_of(node);
    const bool writes = target_of(node) != nullptr;
    for (const ast::Expression* operand : operands) {
        const bool is_first = operand == operands.front();
        expression(*operand, is_first ? writes || is_written : is_written && whole_of(node) == nullptr);
    }
    if (const ast::Expression* index = index_of(node)) keep_unsigned(bare(*index), edits_);
    if (node.kind == ExpressionKind::ElementSelect) signed_address(node);
    if (node.kind == ExpressionKind::RangeSelect && !is_written) overhanging_read(node);
    if (const auto* inside = node.as_if<ast::InsideExpression>()) {
        membership(*inside);
        for (const ast::Expression* label : inside->rangeList())
            correct_label(design_, *inside->left().type, *label, edits_);
    }
    const auto* binary = node.as_if<ast::BinaryExpression>();
    if (binary != nullptr && ast::OpInfo::isComparison(binary->op)) real_comparison(*binary);
    // Verilator works out the base of a power with its own width and sign, not with those of its context.
    if (binary == nullptr || binary->op != ast::BinaryOperator::Power || !node.type->isIntegral()) return;
    const ast::Expression& base = bare(binary->left());
    const std::size_t width = node.type->getBitWidth();
    if (is_changed_by_context(binary->left()) && base.syntax != nullptr && is_new(*base.syntax->parent)) {
        const std::string zero = fmt::format("| {}'{}b0", width, node.type->isSigned() ? "s" : "");
        edits_.wrap(*base.syntax, "((", ")" + simulated(zero) + ")");
    }
}

// Verilator takes a cast for no constant where it is at once made a real number.
void Corrections::constant(const ast::Expression& node) {
    const ast::Expression& own = bare(node);
    for (const ast::Expression* operand : operands_of(own)) constant(*operand);
    if (node.type->isFloating() && own.kind == ExpressionKind::Conversion && own.type->isIntegral() &&
        own.syntax != nullptr && is_new(*own.syntax))
        edits_.wrap(*own.syntax, own.type->isSigned() ? "$signed(" : "$unsigned(", ")");
}

// Yosys has no real numbers, but a constant that a signal is compared with can be rounded.
void Corrections::real_comparison(const ast::BinaryExpression& node) {
    using enum ast::BinaryOperator;
    if (!node.left().type->isFloating()) return;
    const bool is_left_real = bare(node.left()).type->isFloating();
    const ast::Expression& real = bare(is_left_real ? node.left() : node.right());
    const ast::Expression& whole = bare(is_left_real ? node.right() : node.left());
    constexpr std::size_t exact_bits = std::numeric_limits<double>::digits;
    if (!whole.type->isIntegral() || whole.type->getBitWidth() > exact_bits || whole.syntax == nullptr ||
        real.syntax == nullptr || has_side_effects(whole) || constant_value(design_, whole) ||
        !constant_value(design_, real) || !is_new(*real.syntax->parent))
        return;
    edits_.wrap(*whole.syntax, fmt::format("$signed({{({}) < 1'sb0, $unsigned(", code(*whole.syntax)), ")})");
    if (node.op == LessThan || node.op == LessThanEqual || node.op == GreaterThan || node.op == GreaterThanEqual) {
        const bool rounds_up = (node.op == LessThan || node.op == GreaterThanEqual) != is_left_real;
        edits_.wrap(*real.syntax, rounds_up ? "longint'($ceil(" : "longint'($floor(", "))");
        return;
    }
    // No whole number equals a fraction.
    edits_.wrap(*real.syntax, fmt::format("(({0}) != $floor({0}) ? 64'sd1 << 62 : longint'(", code(*real.syntax)),
                "))");
}

void Corrections::signed_address(const ast::Expression& select) {
    const ast::Expression* index = index_of(select);
    if (index == nullptr || index->type->getBitWidth() >= 32 || !may_be_negative(design_, *index)) return;
    const syntax::ElementSelectSyntax* brackets = brackets_of(select);
    if (!whole_of(select)->type->isUnpackedArray() || brackets == nullptr || !is_new(*brackets)) return;
    const syntax::SyntaxNode& written = *brackets->selector;
    edits_.wrap(written, fmt::format("0 + $signed({{({}) < 1'sb0, $unsigned(", code(written)), ")})");
}

void Corrections::overhanging_read(const ast::Expression& select) {
    if (index_of(select) == nullptr || !select.type->isIntegral() || select.syntax == nullptr ||
        select.getSymbolReference() == nullptr || !may_overhang(design_, select) || brackets_of(select) == nullptr ||
        !is_new(without_parentheses(*select.syntax))) {
        return;
    }
    const Name name = name_of(select);
    const Name::Select& part = name.selects.back();
    // How many elements lie between the array's right end and the part's left end.
    const std::string kept = fmt::format("({0} ? {1} + {2} - $low({3}) : $high({3}) + 1 - {1})", part.descends(),
                                         part.first, part.count, part.array);
    const std::string bits = fmt::format("({} * {})", part.count, part.stride());
    const std::string shifted =
        fmt::format("!({1}) ? {2}'({{{3}, {2}'(0)}} >> {0} * {4}) :", kept, part.holds(part.first, part.count + " - 1"),
                    bits, part.array, part.stride());
    edits_.wrap(without_parentheses(*select.syntax), "(" + simulated(shifted), ")");
}

// All operands of `inside` take one width and one sign. Verilator works out the left one by itself.
void Corrections::membership(const ast::InsideExpression& node) {
    const syntax::SyntaxNode* written = bare(node.left()).syntax;
    if (!is_changed_by_context(node.left()) || written == nullptr) return;
    std::string zero = "1'sb0";
    for (const ast::Expression* item : node.rangeList()) {
        for (const ast::Expression* value :
             item->kind == ExpressionKind::ValueRange ? operands_of(*item) : std::vector{item}) {
            const ast::Expression& own = bare(*value);
            if (own.type->isIntegral() && own.syntax != nullptr && own.kind != ExpressionKind::UnboundedLiteral)
                zero += fmt::format(" & ({})", code(*own.syntax));
        }
    }
    if (is_new(*written->parent)) edits_.wrap(*written, "((", ")" + simulated("| " + zero) + ")");
}

std::string Corrections::part_by_part(const std::vector<Name>& names, const syntax::ExpressionSyntax& written,
                                      bool is_compound) {
    const auto* assignment = written.as_if<syntax::BinaryExpressionSyntax>();
    const bool is_blocking = written.kind != SyntaxKind::NonblockingAssignmentExpression;
    std::string kind = is_blocking ? "=" : "<=";
    if (assignment != nullptr) kind = edits_[assignment->operatorToken].instead.value_or(kind);
    std::string declarations;
    std::string indices;
    std::string reads;
    std::string writes;
    std::string offset = "0";
    int variables = 0;
    for (const Name& name : names | std::views::reverse) {
        std::string place;
        std::string guard = "1'b1";
        std::string loop;
        std::string bits = fmt::format("{} +: $bits({})", offset, name.whole);
        for (const Name::Select& select : name.selects) {
            // A write may change what its own index is made of.
            std::string index = fmt::format("hilt__index{}", variables++);
            declarations += fmt::format("automatic logic signed [$bits({}) + 32:0] {}; ", select.first, index);
            indices += fmt::format("{} = {}; ", index, select.first);
            if (!select.count.empty()) {
                index = fmt::format("({} + hilt__k)", index);
                loop = fmt::format("for (int hilt__k = 0; hilt__k < {}; hilt__k++) ", select.count);
                bits = fmt::format("{0} + ({1} ? hilt__k : {2} - 1 - hilt__k) * {3} +: {3}", offset, select.descends(),
                                   select.count, select.stride());
            }
            place += fmt::format("{}[int'({})]", select.before, index);
            guard += " && " + select.holds(index);
        }
        place += name.rest;
        reads += fmt::format("{}if ({}) hilt__value[{}] = {}; ", loop, guard, bits, place);
        writes += fmt::format("{}if ({}) {} {} hilt__value[{}]; ", loop, guard, place, kind, bits);
        offset += fmt::format(" + $bits({})", name.whole);
    }
    std::string change = step_code(written);
    if (assignment != nullptr) {
        const auto* delayed = assignment->right->as_if<syntax::TimingControlExpressionSyntax>();
        change = fmt::format("{} {}", is_blocking ? assignment->operatorToken.rawText() : "=",
                             code(delayed != nullptr ? *delayed->expr : *assignment->right));
    }
    return fmt::format("else begin automatic logic [{} - 1:0] hilt__value; {}{}{}hilt__value {}; {}end", offset,
                       declarations, indices, is_compound ? "hilt__value = '0; " + reads : "", change, writes);
}

void Corrections::statement(const ast::ExpressionStatement& node) {
    expression(node.expr);
    const auto* assignment = node.expr.as_if<ast::AssignmentExpression>();
    const auto* unary = node.expr.as_if<ast::UnaryExpression>();
    const auto* written = node.syntax != nullptr ? node.syntax->as_if<syntax::ExpressionStatementSyntax>() : nullptr;
    if (written == nullptr || (assignment == nullptr && unary == nullptr)) return;
    const ast::Expression& target = assignment != nullptr ? assignment->left() : unary->operand();
    // Yosys takes no `++` of a select whose index varies.
    if (unary != nullptr && whole_of(target) != nullptr && !has_side_effects(target) && is_new(*written->expr)) {
        const bool is_prefix = syntax::PrefixUnaryExpressionSyntax::isKind(written->expr->kind);
        edits_[is_prefix ? written->expr->getFirstToken() : written->expr->getLastToken()].instead = "";
        edits_[*written->expr].after = step_code(*written->expr);
    }
    std::vector<Name> names;
    for (const ast::Expression* part : parts_of(target)) {
        if (part->syntax == nullptr) return;
        names.push_back(name_of(*part));
    }
    // Verilator writes a wide value in words, and works out the index anew for each.
    const bool moves = written->expr->kind != SyntaxKind::NonblockingAssignmentExpression &&
                       target.type->getBitWidth() > 64 && std::ranges::any_of(names, &Name::indexes_itself);
    if ((!moves && std::ranges::none_of(names, &Name::may_overhang)) || !is_new(*written)) return;

    std::string inside = moves ? "1'b0" : "1'b1";
    bool may_act_outside =
        moves || names.size() > 1 || (assignment != nullptr && has_side_effects(assignment->right()));
    for (const Name& name : names) {
        for (const Name::Select& select : name.selects) {
            inside += " && " + select.holds(select.first, select.count.empty() ? "0" : select.count + " - 1");
            may_act_outside = may_act_outside || !select.count.empty();
        }
    }
    const bool is_compound = assignment == nullptr || assignment->isCompound();
    const std::string otherwise =
        may_act_outside && target.type->isIntegral() ? simulated(part_by_part(names, *written->expr, is_compound)) : "";
    edits_.wrap(*written, "begin " + simulated("if (" + inside + ")"), otherwise + " end");
}

}  // namespace hilt
