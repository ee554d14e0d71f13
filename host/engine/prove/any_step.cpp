#include "host/engine/prove/any_step.hpp"

#include <utility>

namespace hilt {

Merges no_merges(const Aig& aig) {
    Merges merges;
    merges.reserve(aig.latches().size());
    for (const Aig::Latch& latch : aig.latches()) merges.push_back(latch.value);
    return merges;
}

AnyStep::AnyStep(const Aig& aig, const Merges& merges, Budget& budget)
    : sat(flat, budget.deadline()), aig_(aig), merges_(merges), budget_(budget), copy_(aig, flat) {
    for (const Aig::Latch& latch : aig.latches()) copy_.bind(latch.value, flat.add_latch(latch.initial));
    for (std::size_t i = 0; i < merges.size(); ++i) copy_.bind(aig.latches()[i].value, copy_(merges[i]));
    budget.spend(aig.size());
}

Word AnyStep::later(std::span<const Lit> lits, const std::vector<bool>& cut) {
    const std::vector<bool> read = aig_.cone(lits, Aig::Reach::one_step);
    Copier copy(aig_, flat);
    Word taken(merges_.size(), unset);
    const auto value_of = [&](Lit leader) {
        const std::uint32_t i = aig_.node(leader).index;
        if (taken[i] == unset) taken[i] = cut[i] ? flat.add_input() : next(aig_.latches()[i].value);
        return taken[i] ^ leader.negated();
    };
    for (std::size_t i = 0; i < merges_.size(); ++i) {
        const Lit latch = aig_.latches()[i].value;
        if (read[latch.node()]) copy.bind(latch, merges_[i].is_constant() ? merges_[i] : value_of(merges_[i]));
    }
    return copy(lits);
}

void AnyStep::charge() {
    constexpr std::uint64_t per_copied_node = 60;
    const std::uint64_t work = sat.work() + (per_copied_node * flat.size());
    budget_.spend(work - std::exchange(charged_, work));
}

Answer AnyStep::solve(std::span<const Lit> assumed) {
    if (budget_.has_ended()) return Answer::unknown;
    const Answer answer = sat.solve(assumed, budget_.conflicts());
    charge();
    return answer;
}

Answer AnyStep::solve(std::span<const Lit> assumed, std::span<const Lit> any_of) {
    if (budget_.has_ended()) return Answer::unknown;
    const Answer answer = sat.solve(assumed, any_of, budget_.conflicts());
    charge();
    return answer;
}

void AnyStep::load_solution() {
    values.resize(flat.size());
    for (const Lit input : flat.inputs()) values[input.node()] = sat.value(input) ? ~Lanes{0} : 0;
    for (const Aig::Latch& latch : flat.latches()) values[latch.value.node()] = sat.value(latch.value) ? ~Lanes{0} : 0;
}

void AnyStep::evaluate() {
    values.resize(flat.size());
    for (auto i = static_cast<std::uint32_t>(1 + merges_.size()); i < flat.size(); ++i) {
        const Aig::Node& node = flat.node(Lit::of(i));
        if (node.kind == Aig::Kind::gate) values[i] = (*this)[node.left] & (*this)[node.right];
    }
    budget_.spend(4 * std::uint64_t{flat.size()});
}

}  // namespace hilt
