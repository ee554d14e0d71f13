#include "host/frontend/verilog/elaborate/floating.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>
#include <slang/ast/expressions/CallExpression.h>
#include <slang/ast/expressions/LiteralExpressions.h>
#include <slang/ast/expressions/MiscExpressions.h>
#include <slang/ast/expressions/OperatorExpressions.h>
#include <slang/ast/expressions/SelectExpressions.h>
#include <slang/ast/symbols/MemberSymbols.h>
#include <slang/ast/symbols/SubroutineSymbols.h>
#include <slang/ast/symbols/VariableSymbols.h>
#include <slang/ast/types/Type.h>
#include <slang/syntax/AllSyntax.h>

#include "host/frontend/verilog/elaborate/queries.hpp"

namespace hilt {
namespace {

using enum ast::ExpressionKind;

/// The operands whose bits become those of the result.
std::vector<const ast::Expression*> passed_through(const ast::Expression& value) {
    if (const auto* choice = value.as_if<ast::ConditionalExpression>()) return {&choice->left(), &choice->right()};
    if (whole_of(value) != nullptr) return {whole_of(value)};
    if (const auto* binary = value.as_if<ast::BinaryExpression>()) {
        if (ast::OpInfo::isShift(binary->op)) return {&binary->left()};
    }
    return value.kind == UnaryOp || value.kind == BinaryOp || value.kind == Inside
               ? std::vector<const ast::Expression*>()
               : operands_of(value);
}

class Splitter {
public:
    Splitter(const Elaboration& design, const SignalTest& floats, Edits& edits)
        : design_(design), floats_(floats), edits_(edits) {}

    bool split(const ast::Expression& whole) {
        const ast::Expression& value = bare(whole);
        if (value.syntax == nullptr) return false;
        const syntax::SyntaxNode& written = without_parentheses(*value.syntax);
        if (!may_float(design_, value, floats_)) {
            put(value.kind == UnbasedUnsizedIntegerLiteral ? "'0"
                                                           : fmt::format("{{$bits({}){{1'b0}}}}", print_code(written)));
            return true;
        }
        if (const auto* choice = value.as_if<ast::ConditionalExpression>()) {
            pieces.push_back({"((", written.as<syntax::ConditionalExpressionSyntax>().predicate});
            return put(") ?") && split(choice->left()) && put(":") && split(choice->right()) && put(")");
        }
        if (const auto* copies = value.as_if<ast::ReplicationExpression>()) {
            pieces.push_back({"{", written.as<syntax::MultipleConcatenationExpressionSyntax>().expression});
            return split(copies->concat()) && put("}");
        }
        if (value.kind != Concatenation) return constant(value, written);
        const char* before = "{";
        return std::ranges::all_of(
                   operands_of(value),
                   [&](const ast::Expression* part) { return put(std::exchange(before, ",")) && split(*part); }) &&
               put("}");
    }

    std::vector<Piece> pieces;

private:
    bool put(std::string text) {
        pieces.push_back({std::move(text)});
        return true;
    }

    bool constant(const ast::Expression& value, const syntax::SyntaxNode& written) {
        const slang::ConstantValue known = constant_value(design_, value);
        if (!known.isInteger()) return false;
        const slang::SVInt& bits = known.integer();
        std::string driven;
        std::string floating;
        for (auto i = static_cast<std::int32_t>(std::min<std::size_t>(own_width(value), bits.getBitWidth()));
             i-- > 0;) {
            const bool is_z = exactlyEqual(bits[i], slang::logic_t::z);
            driven += is_z ? '0' : bits[i].toChar();
            floating += is_z ? '1' : '0';
        }
        const auto* literal = value.as_if<ast::IntegerLiteral>();
        const bool fills = value.kind == UnbasedUnsizedIntegerLiteral ||
                           (literal != nullptr && literal->isDeclaredUnsized && floating.front() == '1');
        if (fills && floating.find('0') != std::string::npos) return false;
        const std::string text = fills ? "'0" : fmt::format("{}'b{}", driven.size(), driven);
        std::optional<std::string>& instead = edits_[written].instead;
        if (instead.value_or(text) != text) return false;
        instead = text;
        return put(fills ? "'1" : fmt::format("{}'b{}", floating.size(), floating));
    }

    const Elaboration& design_;
    const SignalTest& floats_;
    Edits& edits_;
};

std::optional<std::int32_t> constant_index(const Elaboration& design, const ast::Expression& expression) {
    const slang::ConstantValue value = constant_value(design, expression);
    return value.isInteger() ? value.integer().as<std::int32_t>() : std::nullopt;
}

/// The offset and width of a select or a member in what it is taken from.
std::optional<std::pair<std::size_t, std::size_t>> span_of(const Elaboration& design, const ast::Expression& part) {
    const std::size_t width = part.type->getBitWidth();
    if (const auto* member = part.as_if<ast::MemberAccessExpression>())
        return std::pair(member->member.as<ast::FieldSymbol>().bitOffset, width);
    const ast::Type& whole = *whole_of(part)->type;
    const slang::ConstantRange range = whole.getFixedRange();
    const auto* select = part.as_if<ast::RangeSelectExpression>();
    const auto left =
        constant_index(design, select != nullptr ? select->left() : part.as<ast::ElementSelectExpression>().selector());
    auto right = select != nullptr ? constant_index(design, select->right()) : left;
    if (!left || !right) return std::nullopt;
    if (select != nullptr && select->getSelectionKind() != ast::RangeSelectionKind::Simple)
        right = *left + (select->getSelectionKind() == ast::RangeSelectionKind::IndexedUp ? *right - 1 : 1 - *right);
    if (!range.containsPoint(*left) || !range.containsPoint(*right)) return std::nullopt;
    const auto lowest =
        static_cast<std::size_t>(std::min(std::abs(*left - range.right), std::abs(*right - range.right)));
    return std::pair(lowest * (whole.getBitWidth() / range.width()), width);
}

}  // namespace

bool may_float(const Elaboration& design, const ast::Expression& value, const SignalTest& floats) {
    const ast::Expression& own = bare(value);
    if (const auto* name = own.as_if<ast::ValueExpressionBase>()) {
        if (const ast::ValueSymbol* signal = signal_behind(name->symbol)) return floats(*signal);
    }
    if (const auto* call = own.as_if<ast::CallExpression>(); call != nullptr && !call->isSystemCall()) {
        const ast::ValueSymbol* result = std::get<0>(call->subroutine)->returnValVar;
        if (result != nullptr && floats(*result)) return true;
    }
    const std::vector<const ast::Expression*> operands = passed_through(own);
    if (own.kind != IntegerLiteral && own.kind != UnbasedUnsizedIntegerLiteral &&
        !ast::ValueExpressionBase::isKind(own.kind))
        return std::ranges::any_of(operands, [&](const auto* operand) { return may_float(design, *operand, floats); });
    const slang::ConstantValue known = constant_value(design, own);
    return known.isInteger() && known.integer().countZs() > 0;
}

std::optional<std::vector<Piece>> split_value(const Elaboration& design, const ast::Expression& value,
                                              const SignalTest& floats, Edits& edits) {
    if (!may_float(design, value, floats)) return std::vector<Piece>{{"'0"}};
    Splitter splitter(design, floats, edits);
    return splitter.split(value) ? std::optional(splitter.pieces) : std::nullopt;
}

std::vector<SignalBit> bits_of(const Elaboration& design, const ast::Expression& expression) {
    const ast::Expression& own = bare(expression);
    std::vector<SignalBit> bits;
    if (!own.type->isIntegral()) return bits;
    if (const auto* name = own.as_if<ast::ValueExpressionBase>()) {
        const auto* port = name->symbol.as_if<ast::ModportPortSymbol>();
        if (port != nullptr && port->getConnectionExpr() != nullptr) return bits_of(design, *port->getConnectionExpr());
        const ast::ValueSymbol* signal = signal_behind(name->symbol);
        for (std::size_t i = 0; signal != nullptr && i < own.type->getBitWidth(); ++i) bits.push_back({signal, i});
    } else if (own.kind == Concatenation) {
        for (const ast::Expression* part : operands_of(own)) {
            const std::vector<SignalBit> lower = bits_of(design, *part);
            if (lower.empty()) return {};
            bits.insert(bits.begin(), lower.begin(), lower.end());
        }
    } else if (whole_of(own) != nullptr) {
        const std::vector<SignalBit> whole = bits_of(design, *whole_of(own));
        const auto span = whole.empty() ? std::nullopt : span_of(design, own);
        if (span) std::ranges::copy(std::span(whole).subspan(span->first, span->second), std::back_inserter(bits));
    }
    return bits;
}

}  // namespace hilt
