#include "host/frontend/verilog/rewrite/long_cases.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>
#include <slang/ast/expressions/CallExpression.h>
#include <slang/ast/statements/ConditionalStatements.h>
#include <slang/ast/symbols/InstanceSymbols.h>
#include <slang/ast/symbols/SubroutineSymbols.h>
#include <slang/ast/types/Type.h>
#include <slang/syntax/AllSyntax.h>

#include "host/frontend/verilog/elaborate/visitor.hpp"

namespace hilt {
namespace {

/// Labels as digits, from the most significant, with ? for a bit that is not compared.
using CasePatterns = std::vector<std::string>;

/// Nothing unless they are constants that `inside` would match in the same way.
std::optional<CasePatterns> case_patterns(const Elaboration& design, const ast::CaseStatement& node) {
    using enum ast::CaseStatementCondition;
    if (node.condition == Inside || !node.expr.type->isIntegral()) return std::nullopt;
    const std::string_view wildcards = node.condition == WildcardXOrZ ? "xz" : node.condition == Normal ? "" : "z";
    CasePatterns patterns;
    for (const auto& item : node.items) {
        for (const ast::Expression* label : item.expressions) {
            const slang::ConstantValue value = constant_value(design, *label);
            if (!value.isInteger()) return std::nullopt;
            std::string& digits = patterns.emplace_back(digits_of(value.integer()));
            for (const char wildcard : wildcards) std::ranges::replace(digits, wildcard, '?');
            if (digits.find_first_of("xz") != std::string::npos) return std::nullopt;
        }
    }
    return patterns;
}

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

/// Whether every value of the digits from `at` on matches a pattern. It may say no if `work` runs out.
bool match_all(const std::vector<std::string_view>& patterns, std::size_t at, std::ptrdiff_t& work) {
    double share = 0;
    for (const std::string_view pattern : patterns) {
        const std::string_view rest = pattern.substr(at);
        const auto compared = std::ssize(rest) - std::ranges::count(rest, '?');
        if (compared == 0) return true;
        share += std::ldexp(1, -static_cast<int>(compared));
        work -= std::ssize(rest);
    }
    if (share < 0.999 || work < 0) return false;
    while (std::ranges::all_of(patterns, [&](std::string_view pattern) { return pattern[at] == '?'; })) ++at;
    for (const char other : {'0', '1'}) {
        std::vector<std::string_view> left = patterns;
        std::erase_if(left, [&](std::string_view pattern) { return pattern[at] == other; });
        if (!match_all(left, at + 1, work)) return false;
    }
    return true;
}

/// Whether some label matches, whatever the selector is.
bool is_full_case(const ast::CaseStatement& node, const CasePatterns& patterns) {
    // Labels may be wider than the selector, as plain numbers are.
    const bool is_padded = bare(node.expr).type->getBitWidth() < patterns.front().size() && !node.expr.type->isSigned();
    const std::size_t padding = is_padded ? patterns.front().size() - bare(node.expr).type->getBitWidth() : 0;
    std::vector<std::string_view> possible;
    for (const std::string_view pattern : patterns) {
        if (pattern.find('1') >= padding) possible.push_back(pattern);
    }
    std::ptrdiff_t work = 100'000'000;
    return match_all(possible, padding, work);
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
