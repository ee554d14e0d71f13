#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <unordered_map>
#include <vector>

#include "host/model/design/points.hpp"

namespace hilt::check {

/// A literal of a Formula, as in DIMACS: its negative is its negation.
using Term = int;
using Terms = std::vector<Term>;

inline constexpr Term yes = 1;
inline constexpr Term no = -1;

constexpr Term is(Term term, bool value) {
    return value ? term : -term;
}

/// Logic in CaDiCaL. Logic over constants gives a constant, so measured values and proofs share the definitions below.
class Formula {
public:
    Formula();
    Formula(const Formula&) = delete;
    Formula& operator=(const Formula&) = delete;
    ~Formula();

    Term variable();
    Term both(Term left, Term right);
    Term either(Term left, Term right) { return -both(-left, -right); }
    Term differ(Term left, Term right) { return either(both(left, -right), both(-left, right)); }
    Term equal(std::span<const Term> left, std::span<const Term> right);

    void require(Term term);
    /// Whether the term can be true, with all that is required. There is no limit on the effort.
    bool is_possible(Term term);

private:
    struct Solver;
    std::unique_ptr<Solver> solver_;
    std::unordered_map<std::uint64_t, Term> gates_;
};

Terms constants(const Bits& bits);
Term outcome_of(Formula& formula, const Tree& tree, const Terms& conditions);
/// Flipping this one condition would flip the outcome.
Term decides(Formula& formula, const Tree& tree, const Terms& conditions, std::size_t index);
/// Two evaluations, with the condition false in the first and true in the second, are a pair for it.
Term is_pair(Formula& formula, const Tree& tree, const Terms& low, const Terms& high, std::size_t index,
             bool unique_cause);

}  // namespace hilt::check
