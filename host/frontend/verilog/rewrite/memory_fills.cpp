#include "host/frontend/verilog/rewrite/memory_fills.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <optional>
#include <string>

#include <fmt/format.h>
#include <slang/ast/expressions/AssignmentExpressions.h>
#include <slang/ast/expressions/SelectExpressions.h>
#include <slang/ast/statements/MiscStatements.h>
#include <slang/ast/symbols/BlockSymbols.h>
#include <slang/ast/symbols/InstanceSymbols.h>
#include <slang/ast/types/Type.h>
#include <slang/syntax/AllSyntax.h>

#include "host/frontend/verilog/elaborate/counted_loop.hpp"
#include "host/frontend/verilog/elaborate/visitor.hpp"

namespace hilt {
namespace {

struct FillFinder : Visitor<FillFinder> {
    /// What all instances of a loop have in common.
    struct Fill {
        bool is_whole = true;
        std::int64_t most_words = 0;
        std::string code;
    };

    explicit FillFinder(const Elaboration& elaboration) : design(elaboration) {}

    void handle(const ast::SubroutineSymbol& /*unused*/) {}
    void handle(const ast::ProceduralBlockSymbol& block) {
        if (block.procedureKind == ast::ProceduralBlockKind::Initial) visitDefault(block);
    }

    void handle(const ast::ForLoopStatement& loop) {
        visitDefault(loop);
        Fill& fill = fills[loop.syntax];
        const std::optional<CountedLoop> counted = counted_loop(design, loop);
        fill.code = counted ? whole_assignment(*counted, loop.body) : "";
        fill.is_whole = fill.is_whole && !fill.code.empty();
        if (counted) fill.most_words = std::max(fill.most_words, counted->rounds);
    }

    /// Empty unless the loop gives each word of an array the same constant.
    [[nodiscard]] std::string whole_assignment(const CountedLoop& loop, const ast::Statement& body) const {
        const auto* statement = sole_statement(body).as_if<ast::ExpressionStatement>();
        const auto* assignment = statement != nullptr ? statement->expr.as_if<ast::AssignmentExpression>() : nullptr;
        if (assignment == nullptr || assignment->timingControl != nullptr || assignment->isCompound()) return {};
        const auto* word = assignment->left().as_if<ast::ElementSelectExpression>();
        if (word == nullptr || word->value().kind != ast::ExpressionKind::NamedValue) return {};
        const ast::Type& array = *word->value().type;
        const ast::Expression& index = bare(word->selector());
        if (!array.isUnpackedArray() || !array.hasFixedRange() || !word->type->isSimpleBitVector() ||
            index.kind != ast::ExpressionKind::NamedValue || index.getSymbolReference() != loop.variable ||
            !constant_value(design, assignment->right()))
            return {};
        const slang::ConstantRange range = array.getFixedRange();
        const std::int64_t last = loop.first + ((loop.rounds - 1) * loop.step);
        const auto* written = assignment->syntax->as_if<syntax::BinaryExpressionSyntax>();
        if (written == nullptr || std::abs(loop.step) != 1 || loop.rounds == 0 ||
            std::min(loop.first, last) != range.lower() || std::max(loop.first, last) != range.upper())
            return {};
        return fmt::format("{} = '{{default: {}}};", identifier(word->value().getSymbolReference()->name),
                           print_code(*written->right));
    }

    const Elaboration& design;
    std::map<const syntax::SyntaxNode*, Fill> fills;
};

}  // namespace

std::set<const syntax::SyntaxNode*> rewrite_memory_fills(const Elaboration& design, Edits& edits) {
    constexpr std::int64_t few_words = 2048;
    FillFinder finder(design);
    design.top().visit(finder);
    std::set<const syntax::SyntaxNode*> rewritten;
    for (const auto& [loop, fill] : finder.fills) {
        if (loop == nullptr || !fill.is_whole || fill.most_words <= few_words) continue;
        edits.wrap(*loop, fmt::format("begin `HILT__SYNTHESISED({} if (0))", fill.code), "end");
        rewritten.insert(loop);
    }
    return rewritten;
}

}  // namespace hilt
