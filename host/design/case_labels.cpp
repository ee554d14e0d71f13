#include "host/design/case_labels.hpp"

#include <fmt/format.h>
#include <slang/ast/statements/ConditionalStatements.h>
#include <slang/ast/types/Type.h>
#include <slang/syntax/AllSyntax.h>

#include "host/design/queries.hpp"

namespace hilt {
namespace {

std::string literal(const slang::SVInt& value) {
    std::string digits;
    for (auto i = static_cast<std::int32_t>(value.getBitWidth()); i-- > 0;)
        digits += value[i].isUnknown() ? (exactlyEqual(value[i], slang::logic_t::z) ? 'z' : 'x') : value[i] ? '1' : '0';
    return fmt::format("{}'sb{}", digits.size(), digits);
}

/// Verilator extends a signed label by its sign even where the comparison is unsigned.
void extend_with_zeros(const ast::Expression& value, Edits& edits) {
    const ast::Expression& own = bare(value);
    const bool is_extended = own.type->isSigned() && own.type->getBitWidth() < value.type->getBitWidth();
    if (is_extended && own.syntax != nullptr && !edits.nodes.contains(own.syntax))
        edits.wrap(*own.syntax, "`HILT__SIMULATED($unsigned) (", ")");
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

void correct_labels(const Elaboration& design, const ast::CaseStatement& node, Edits& edits) {
    if (!node.expr.type->isIntegral()) return;
    for (const ast::CaseStatement::ItemGroup& item : node.items) {
        for (const ast::Expression* label : item.expressions) {
            if (!node.expr.type->isSigned()) {
                const bool is_range = label->kind == ast::ExpressionKind::ValueRange;
                for (const ast::Expression* value : is_range ? operands_of(*label) : std::vector{label})
                    extend_with_zeros(*value, edits);
                continue;
            }
            const syntax::SyntaxNode* written = bare(*label).syntax;
            const std::string more = missed_values(design, *label);
            if (!more.empty() && written != nullptr && !edits.nodes.contains(written))
                edits[*written].before = fmt::format("`HILT__SIMULATED({} `HILT__COMMA)", more);
        }
    }
}

}  // namespace hilt
