#include "host/frontend/verilog/rewrite/promises.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>
#include <slang/syntax/AllSyntax.h>

#include "host/frontend/verilog/elaborate/visitor.hpp"
#include "host/frontend/verilog/rewrite/case_patterns.hpp"
#include "host/model/design/promises.hpp"
#include "host/model/text/terminal.hpp"

namespace hilt {
namespace {

/// A comment before a directive or a macro belongs to that.
bool follows_comment(slang::parsing::Token token, std::string_view text) {
    return std::ranges::any_of(token.trivia(), [&](const slang::parsing::Trivia& trivia) {
        const syntax::SyntaxNode* directive = trivia.syntax();
        return directive != nullptr ? follows_comment(directive->getFirstToken(), text)
                                    : trivia.getRawText().find(text) != std::string_view::npos;
    });
}

bool has_case_pragma(const syntax::CaseStatementSyntax& statement, std::string_view name) {
    const auto in_attribute = [&](const auto* attribute) {
        return attribute->toString().find(name) != std::string::npos;
    };
    return std::ranges::any_of(statement.attributes, in_attribute) ||
           (!statement.items.empty() && follows_comment(statement.items[0]->getFirstToken(), name));
}

bool promises_no_overlap(ast::UniquePriorityCheck check) {
    return check == ast::UniquePriorityCheck::Unique || check == ast::UniquePriorityCheck::Unique0;
}

bool promises_match(ast::UniquePriorityCheck check) {
    return check == ast::UniquePriorityCheck::Unique || check == ast::UniquePriorityCheck::Priority;
}

/// Finds the statements whose promise may be broken in some instance.
struct PromiseFinder : Visitor<PromiseFinder> {
    explicit PromiseFinder(const Elaboration& elaboration) : design(elaboration) {}

    void handle(const ast::CaseStatement& node) {
        visitDefault(node);
        if (node.syntax == nullptr || node.items.empty()) return;
        const auto& written = node.syntax->as<syntax::CaseStatementSyntax>();
        const bool is_parallel =
            node.items.size() > 1 && (promises_no_overlap(node.check) || has_case_pragma(written, "parallel_case"));
        const bool is_full =
            node.defaultCase == nullptr && (promises_match(node.check) || has_case_pragma(written, "full_case"));
        if (!is_parallel && !is_full) return;
        const std::optional<CasePatterns> patterns = case_patterns(design, node);
        if (!patterns || (is_parallel && have_overlap(node, *patterns))) {
            found[&written] = false;
        } else if (is_full && !is_full_case(node, *patterns)) {
            found.try_emplace(&written, true);
        }
    }

    void handle(const ast::ConditionalStatement& node) {
        visitDefault(node);
        if (node.syntax == nullptr || !node.syntax->as<syntax::ConditionalStatementSyntax>().uniqueOrPriority) return;
        // Synthesis drops a test that it finds constant, and any mark with it. So each one gets a mark.
        std::vector<const ast::Statement*> tests;
        const ast::Statement* rest = &node;
        while (const auto* link = rest != nullptr ? rest->as_if<ast::ConditionalStatement>() : nullptr) {
            const std::optional<bool> fixed = constant_truth(design, *link->conditions.front().expr);
            if (fixed == true && tests.empty()) return;
            if (fixed != false) tests.push_back(link);
            rest = link->ifFalse;
        }
        if (!promises_match(node.check) || rest != nullptr) {
            if (!promises_no_overlap(node.check) || tests.empty()) return;
            tests.pop_back();
        }
        for (const ast::Statement* test : tests) {
            found[test->syntax] = false;
            if (test != tests.front()) later_tests.insert(test->syntax);
        }
    }

    const Elaboration& design;
    /// Each with whether only a selector that no label matches can break it.
    std::map<const syntax::SyntaxNode*, bool> found;
    std::set<const syntax::SyntaxNode*> later_tests;  ///< Those of them that go on with a chain.
};

}  // namespace

void mark_promises(const Elaboration& design, std::span<const ast::Symbol* const> roots, DecisionTable& table,
                   Edits& edits) {
    PromiseFinder finder(design);
    for (const ast::Symbol* root : roots) root->visit(finder);
    std::multiset<Place> places;
    for (const auto& [statement, needs_no_match] : finder.found) {
        if (design.is_debug(*statement)) continue;
        if (!finder.later_tests.contains(statement)) places.insert(design.place(*statement));
        if (design.has_first_rules()) continue;
        const auto* selection = statement->as_if<syntax::CaseStatementSyntax>();
        const slang::parsing::Token keyword = selection != nullptr
                                                  ? selection->caseKeyword
                                                  : statement->as<syntax::ConditionalStatementSyntax>().ifKeyword;
        edits[keyword].before +=
            fmt::format("`HILT__SYNTHESISED((* {} = {} *))", promise_attribute, needs_no_match ? only_unmatched : "1");
    }
    if (places.empty()) return;
    table.warnings.push_back(warning_of(
        "ignored-promise"_name, *places.begin(),
        "tests do not check the promise of unique, priority, full_case or parallel_case here" +
            (places.size() == 1 ? "" : " and in " + counted(places.size() - 1, "more statement")),
        fmt::format("they take the first arm that matches, as a simulator does; where arms overlap or none matches, "
                    "synthesised hardware may differ, so a proof that rests on this lists the premise '{}'",
                    promise_premise)));
}

}  // namespace hilt
