#include "host/frontend/verilog/rewrite/long_cases.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string>

#include <fmt/format.h>
#include <slang/ast/expressions/CallExpression.h>
#include <slang/ast/statements/ConditionalStatements.h>
#include <slang/ast/symbols/InstanceSymbols.h>
#include <slang/ast/symbols/SubroutineSymbols.h>
#include <slang/syntax/AllSyntax.h>

#include "host/frontend/verilog/elaborate/visitor.hpp"
#include "host/frontend/verilog/rewrite/case_patterns.hpp"

namespace hilt {
namespace {

/// Few labels, or labels that differ in few bits, keep Yosys's list short.
bool is_long_case(const CasePatterns& patterns) {
    constexpr std::size_t few = 8;
    if (patterns.size() <= few) return false;
    std::size_t differing = 0;
    for (std::size_t i = 0; i < patterns.front().size(); ++i) {
        const auto differs = [&](const std::string& other) { return other[i] != patterns.front()[i]; };
        if (std::ranges::any_of(patterns, differs)) ++differing;
    }
    return differing > few;
}

/// What all instances of each statement have in common.
struct LongCaseFinder : Visitor<LongCaseFinder> {
    struct Facts {
        bool can_rewrite = true;
        bool is_long = false;
        bool is_full = true;
        std::set<std::size_t> widths;
    };

    explicit LongCaseFinder(const Elaboration& elaboration) : design(elaboration) {}

    void handle(const ast::CaseStatement& node) {
        visitDefault(node);
        if (node.syntax == nullptr) return;
        Facts& facts = found[&node.syntax->as<syntax::CaseStatementSyntax>()];
        const std::optional<CasePatterns> patterns = case_patterns(design, node);
        facts.can_rewrite = facts.can_rewrite && patterns && !patterns->empty();
        if (!facts.can_rewrite) return;
        facts.is_long = facts.is_long || is_long_case(*patterns);
        facts.is_full = facts.is_full && is_full_case(node, *patterns);
        facts.widths.insert(patterns->front().size());
    }

    void handle(const ast::CallExpression& call) {
        visitDefault(call);
        if (call.isSystemCall()) return;
        const ast::SubroutineSymbol* called = std::get<0>(call.subroutine);
        if (subroutines.insert(called).second) called->getBody().visit(*this);
    }

    const Elaboration& design;
    std::map<const syntax::CaseStatementSyntax*, Facts> found;
    std::set<const ast::SubroutineSymbol*> subroutines;
};

}  // namespace

void rewrite_long_cases(const Elaboration& design, Edits& edits) {
    LongCaseFinder finder(design);
    design.top().visit(finder);
    for (const auto& [written, facts] : finder.found) {
        if (!facts.can_rewrite || !facts.is_long || edits[written->caseKeyword].instead) continue;
        edits[written->caseKeyword].instead =
            fmt::format("`HILT__SIMULATED({}) `HILT__SYNTHESISED(case)", written->caseKeyword.rawText());
        edits[written->closeParen].after += "`HILT__SYNTHESISED(inside)";
        if (!facts.is_full || facts.widths.size() != 1) continue;
        // A last label that matches everything tells Yosys that there is no latch.
        slang::parsing::Token colon;
        for (const syntax::CaseItemSyntax* item : written->items) {
            if (const auto* labelled = item->as_if<syntax::StandardCaseItemSyntax>()) colon = labelled->colon;
        }
        edits[colon].before += fmt::format("`HILT__SYNTHESISED(`HILT__COMMA {}'sbx)", *facts.widths.begin());
    }
}

}  // namespace hilt
