#include "host/generate/mcdc/reasons.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace hilt {
namespace {

constexpr int reason_conflicts = 2000;

std::string quoted(const Point& point, const std::vector<std::uint32_t>& conditions) {
    std::vector<std::string> texts;
    for (const std::uint32_t index : conditions) {
        const std::string text = fmt::format("`{}`", point.conditions[index].text);
        if (std::ranges::find(texts, text) == texts.end()) texts.push_back(text);
    }
    return fmt::format("{}", fmt::join(texts, ", "));
}

}  // namespace

Reasons::Reasons(Problem& problem, std::map<Branch, ProofMethod> branch_proofs)
    : problem_(problem), branch_proofs_(std::move(branch_proofs)), aig_(problem.aig()) {}

bool Reasons::is_false(Lit lit) {
    return lit == never || (lit != always && sat_->solve(lit, reason_conflicts) == Answer::no);
}

std::string Reasons::name(PointId id, PointId seen_from) const {
    const Point& point = problem_.point(id);
    std::string_view kind = point.kind == PointKind::if_statement ? "`if`" : "`?:`";
    if (point.is_arm()) kind = "case arm";
    const bool elsewhere = point.place.file != problem_.point(seen_from).place.file;
    return fmt::format("{} on line {}{}", kind, point.place.line, elsewhere ? " of " + point.place.file : "");
}

std::optional<std::string> Reasons::never_executed(PointId id) {
    std::optional<Branch> cause;
    for (auto outer = problem_.point(id).enclosing; outer && branch_proofs_.contains(*outer);) {
        cause = outer;
        outer = problem_.point(outer->point).enclosing;
    }
    if (cause) {
        const std::string_view taken =
            problem_.point(cause->point).is_arm() ? "chosen" : (cause->outcome ? "true" : "false");
        return fmt::format("never executed, as the enclosing {} is never {} ({})", name(cause->point, id), taken,
                           of(*cause, branch_proofs_.at(*cause)));
    }
    if (!problem_.watches(id).empty()) return std::nullopt;
    return problem_.point(id).is_arm() ? "never chosen: earlier arms or constants leave no value for it"
                                       : "never executed: constants rule out every path to it";
}

/// Conditions whose real values are enough to make the demand impossible, and of which none can be spared.
std::vector<std::uint32_t> Reasons::core(const Demand& demand, const Word& actual) {
    Word conditions = actual;
    std::vector<std::uint32_t> needed;
    for (std::uint32_t i = 0; i < actual.size(); ++i) {
        conditions[i] = aig_.add_input();
        if (is_false(demand(conditions))) continue;
        conditions[i] = actual[i];
        needed.push_back(i);
    }
    return needed;
}

std::string Reasons::masking_guard(PointId id, Lit wanted) {
    const std::optional<Branch> nearest = problem_.point(id).enclosing;
    if (!nearest) return "masked by the conditions under which it is evaluated";
    // The guard to blame is the outermost one at which the wanted values have become impossible.
    PointId blamed = nearest->point;
    for (auto outer = nearest; outer; outer = problem_.point(outer->point).enclosing) {
        Lit taken = never;
        for (const Problem::Watch& watch : problem_.watches(outer->point)) {
            taken = aig_.either(taken, aig_.both(watch.executed, watch.as_is.outcome.is(outer->outcome)));
        }
        if (!is_false(aig_.both(taken, wanted))) {
            if (outer == nearest) return "masked by the conditions under which it is evaluated";
            break;
        }
        blamed = outer->point;
    }
    return "masked by the enclosing " + name(blamed, id);
}

std::string Reasons::contradiction(PointId id, const Demand& demand, std::optional<std::uint32_t> subject) {
    const Point& point = problem_.point(id);
    sat_.emplace(aig_, Deadline());
    Word with_parameters;
    for (const Condition& condition : point.conditions) {
        with_parameters.push_back(condition.constant ? Lit::constant(*condition.constant) : aig_.add_input());
    }
    if (is_false(demand(with_parameters))) {
        const std::vector<std::uint32_t> constants = core(demand, with_parameters);
        if (constants.empty())
            return subject ? "redundant logic: the decision never depends on it" : "the decision's own logic fixes it";
        if (constants.size() != 1) return fmt::format("constant parameters: {} fix it", quoted(point, constants));
        return fmt::format("{}constant parameter: {} is always {}",
                           subject && subject != constants.front() ? "masked by a " : "", quoted(point, constants),
                           point.conditions[constants.front()].constant == true);
    }

    Lit wanted = never;
    for (const Problem::Watch& watch : problem_.watches(id))
        wanted = aig_.either(wanted, demand(watch.as_is.conditions));
    if (!is_false(wanted)) return masking_guard(id, wanted);

    std::set<std::uint32_t> involved;
    for (const Problem::Watch& watch :
         problem_.watches(id).first(std::min<std::size_t>(problem_.watches(id).size(), 8))) {
        std::ranges::copy(core(demand, watch.as_is.conditions), std::inserter(involved, involved.end()));
    }
    if (involved.size() == 1) {
        const std::uint32_t only = *involved.begin();
        const bool is_zero = is_false(problem_.watches(id).front().as_is.conditions[only]);
        return fmt::format("{}constant: {} is always {} here", subject && subject != only ? "masked by a " : "",
                           quoted(point, {only}), !is_zero);
    }
    if (!subject)
        return fmt::format("coupled conditions: {} cannot give this outcome",
                           quoted(point, {involved.begin(), involved.end()}));
    involved.erase(*subject);
    return fmt::format("coupled with another occurrence: {}", quoted(point, {involved.begin(), involved.end()}));
}

std::string Reasons::of(Branch branch, ProofMethod proof) {
    if (const auto reason = never_executed(branch.point)) return *reason;
    const Point& point = problem_.point(branch.point);
    if (proof != ProofMethod::combinational) return "state never reached";
    if (point.is_arm()) return "never chosen: earlier arms, enclosing conditions or constants leave no value for it";
    return contradiction(
        branch.point,
        [&](const Word& conditions) { return TreeLogic(aig_, point.tree, conditions).outcome.is(branch.outcome); },
        std::nullopt);
}

std::string Reasons::of(Half half, ProofMethod proof) {
    const auto [id, index] = half.condition;
    const Point& point = problem_.point(id);
    if (const auto reason = never_executed(id)) return *reason;
    if (const std::optional<bool> constant = point.conditions[index].constant) {
        return fmt::format("constant parameter: {} is always {}", quoted(point, {index}), *constant);
    }
    if (proof != ProofMethod::combinational) {
        return fmt::format("state never reached: {} is never {} {}", quoted(point, {index}), half.value,
                           point.conditions.size() == 1 ? "here" : "while it decides the outcome");
    }
    return contradiction(id, [&](const Word& conditions) { return shows(aig_, half, point.tree, conditions); }, index);
}

std::string Reasons::of_unique_cause(ProofMethod proof) {
    return proof == ProofMethod::combinational
               ? "coupled with another occurrence: it cannot change the outcome while the other conditions stay the "
                 "same"
               : "state never reached: no two reachable evaluations differ in this condition alone and in the outcome";
}

}  // namespace hilt
