#include "host/frontend/verilog/rewrite/case_labels.hpp"

#include <fmt/format.h>
#include <slang/ast/types/Type.h>
#include <slang/syntax/AllSyntax.h>

#include "host/frontend/verilog/elaborate/index_range.hpp"
#include "host/frontend/verilog/elaborate/queries.hpp"

namespace hilt {
namespace {

std::string literal(const slang::SVInt& value) {
    return fmt::format("{}'sb{}", value.getBitWidth(), digits_of(value));
}

/// Verilator heeds the sign of a label even where the comparison is unsigned.
void drop_sign(const Elaboration& design, const ast::Expression& value, Edits& edits) {
    const ast::Expression& own = bare(value);
    if (own.type->isIntegral() && may_be_negative(design, own) && own.syntax != nullptr &&
        !edits.nodes.contains(own.syntax))
        edits.wrap(*own.syntax, "`HILT__SIMULATED($unsigned) (", ")");
}

/// Verilator takes the width of a range from its lower bound alone.
void widen_lower_bound(const ast::Type& compared, const ast::Expression& range, Edits& edits) {
    const ast::Expression& low = bare(*operands_of(range)[0]);
    if (!low.type->isIntegral() || low.kind == ast::ExpressionKind::UnboundedLiteral || low.syntax == nullptr ||
        own_width(low) >= own_width(*operands_of(range)[1]) || edits.nodes.contains(low.syntax)) {
        return;
    }
    edits.wrap(*low.syntax, "((",
               fmt::format(") `HILT__SIMULATED(| {}'{}b0))", compared.getBitWidth(), compared.isSigned() ? "s" : ""));
}

/// Labels for the values of a signed one that Verilator misses, since it compares a range as unsigned, and extends no
/// wildcard that is a sign bit. Empty if there are none.
std::string missed_values(const Elaboration& design, const ast::Expression& label) {
    if (label.kind != ast::ExpressionKind::ValueRange) {
        const slang::ConstantValue value = constant_value(design, label);
        const bool is_extended = bare(label).type->getBitWidth() < label.type->getBitWidth();
        return value.isInteger() && value.hasUnknown() && is_extended ? literal(value.integer()) : "";
    }
    const slang::ConstantValue low = constant_value(design, *operands_of(label)[0]);
    const slang::ConstantValue high = constant_value(design, *operands_of(label)[1]);
    if (!low.isInteger() || !high.isInteger() || !low.integer().isNegative() || high.integer().isNegative()) return {};
    return fmt::format("[{0} : -{2}'sd1] `HILT__COMMA [{2}'sd0 : {1}]", literal(low.integer()), literal(high.integer()),
                       low.integer().getBitWidth());
}

}  // namespace

void correct_label(const Elaboration& design, const ast::Type& compared, const ast::Expression& label, Edits& edits) {
    if (!compared.isIntegral()) return;
    const bool is_range = label.kind == ast::ExpressionKind::ValueRange;
    if (is_range) widen_lower_bound(compared, label, edits);
    if (!compared.isSigned()) {
        for (const ast::Expression* value : is_range ? operands_of(label) : std::vector{&label})
            drop_sign(design, *value, edits);
        return;
    }
    const syntax::SyntaxNode* written = bare(label).syntax;
    const std::string more = missed_values(design, label);
    if (!more.empty() && written != nullptr && !edits.nodes.contains(written))
        edits[*written].before = fmt::format("`HILT__SIMULATED({} `HILT__COMMA)", more);
}

}  // namespace hilt
