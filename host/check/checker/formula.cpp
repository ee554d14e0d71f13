#include "host/check/checker/formula.hpp"

#include <utility>

#include <cadical.hpp>

namespace hilt::check {

struct Formula::Solver : CaDiCaL::Solver {};

Formula::Formula() : solver_(std::make_unique<Solver>()) {
    solver_->set("quiet", 1);
    // These cost more than they gain on many easy questions.
    for (const char* option : {"factor", "lucky", "preprocesslight"}) solver_->set(option, 0);
    require(variable());  // The first is `yes`.
}

Formula::~Formula() = default;

Term Formula::variable() {
    return solver_->declare_one_more_variable();
}

Term Formula::both(Term left, Term right) {
    if (left == no || right == no || left == -right) return no;
    if (left == yes || left == right) return right;
    if (right == yes) return left;
    if (left > right) std::swap(left, right);
    Term& gate = gates_[(std::uint64_t{static_cast<std::uint32_t>(left)} << 32U) | static_cast<std::uint32_t>(right)];
    if (gate == 0) {
        gate = variable();
        solver_->clause(-gate, left);
        solver_->clause(-gate, right);
        solver_->clause(gate, -left, -right);
    }
    return gate;
}

Term Formula::equal(std::span<const Term> left, std::span<const Term> right) {
    Term all = yes;
    for (std::size_t i = 0; i < left.size(); ++i) all = both(all, -differ(left[i], right[i]));
    return all;
}

void Formula::require(Term term) {
    solver_->clause(term);
}

bool Formula::is_possible(Term term) {
    if (term == no) return false;
    solver_->assume(term);
    return solver_->solve() != CaDiCaL::UNSATISFIABLE;
}

Terms constants(const Bits& bits) {
    Terms terms(bits.width());
    for (std::size_t i = 0; i < terms.size(); ++i) terms[i] = is(yes, bits[i]);
    return terms;
}

Term outcome_of(Formula& formula, const Tree& tree, const Terms& conditions) {
    using enum Tree::Op;
    Terms values;
    for (const auto [op, left, right] : tree.nodes()) {
        values.push_back(op == condition     ? conditions[left]
                         : op == constant    ? is(yes, left != 0)
                         : op == negation    ? -values[left]
                         : op == conjunction ? formula.both(values[left], values[right])
                         : op == disjunction ? formula.either(values[left], values[right])
                                             : formula.differ(values[left], values[right]));
    }
    return values.empty() ? yes : values.back();
}

Term decides(Formula& formula, const Tree& tree, const Terms& conditions, std::size_t index) {
    Terms flipped = conditions;
    flipped[index] = -flipped[index];
    const Term outcome = outcome_of(formula, tree, conditions);
    return formula.differ(outcome, outcome_of(formula, tree, flipped));
}

Term is_pair(Formula& formula, const Tree& tree, const Terms& low, const Terms& high, std::size_t index,
             bool unique_cause) {
    const Term low_outcome = outcome_of(formula, tree, low);
    const Term outcomes_differ = formula.differ(low_outcome, outcome_of(formula, tree, high));
    Term pair = formula.both(outcomes_differ, formula.both(-low[index], high[index]));
    if (unique_cause) {
        Terms raised = low;
        raised[index] = high[index];
        return formula.both(pair, formula.equal(raised, high));
    }
    for (const Terms* half : {&low, &high}) pair = formula.both(pair, decides(formula, tree, *half, index));
    return pair;
}

}  // namespace hilt::check
