#include "host/frontend/verilog/rewrite/case_patterns.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <set>
#include <string_view>
#include <utility>

#include <slang/ast/types/Type.h>

#include "host/frontend/verilog/elaborate/queries.hpp"

namespace hilt {
namespace {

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

}  // namespace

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

bool have_overlap(const ast::CaseStatement& node, const CasePatterns& patterns) {
    std::set<std::pair<std::string_view, std::size_t>> labels;  // With their arms.
    auto pattern = patterns.begin();
    for (std::size_t arm = 0; arm < node.items.size(); ++arm) {
        for (std::size_t i = 0; i < node.items[arm].expressions.size(); ++i) labels.emplace(*pattern++, arm);
    }
    const auto clash = [](const auto& one, const auto& other) {
        const auto agree = [](char left, char right) { return left == right || left == '?' || right == '?'; };
        return one.second != other.second && std::ranges::equal(one.first, other.first, agree);
    };
    // Equal numbers are neighbours, so only a label with a wildcard must be compared with all the others.
    return std::ranges::adjacent_find(labels, clash) != labels.end() ||
           std::ranges::any_of(labels, [&](const auto& one) {
               return one.first.find('?') != std::string_view::npos &&
                      std::ranges::any_of(labels, [&](const auto& other) { return clash(one, other); });
           });
}

}  // namespace hilt
