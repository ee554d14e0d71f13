#include "host/check/unknowns.hpp"

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <unordered_map>
#include <utility>

#include "host/check/formula.hpp"

namespace hilt::check {
namespace {

/// Of an unknown input that nothing has read in this step.
constexpr Term unread = 0;

/// A test, step by step, as terms over its unknown bits.
class Unfolding {
public:
    /// Each time that the formula has gained `patience` terms, it starts anew and forgets how the latches are related.
    Unfolding(const Netlist& netlist, const std::vector<Lit>& roots, std::uint64_t patience)
        : netlist_(netlist), aig_(netlist.aig), terms_(aig_.size(), no), patience_(patience) {
        const std::vector<bool> needed = aig_.cone(roots);
        for (std::uint32_t i = 1; i < aig_.size(); ++i) {
            if (needed[i] && aig_.node(Lit::of(i)).kind != Aig::Kind::latch) nodes_.push_back(i);
        }
        for (const Aig::Latch& latch : aig_.latches()) {
            if (!needed[latch.value.node()]) continue;
            latches_.push_back(latch);
            terms_[latch.value.node()] = is(yes, latch.initial);
        }
    }

    std::optional<OutputBit> run(const Test& test, const std::vector<Doubt>& doubts) {
        auto doubt = doubts.begin();
        std::uint64_t step = 0;
        for (const Row& row : test.rows) {
            const Masked inputs = row.known_inputs();
            for (std::uint64_t i = 0; i < row.repeat && doubt != doubts.end(); ++i, ++step) {
                settle(inputs);
                if (const auto bit = step < doubt->step ? std::nullopt : wrong_bit(doubt->expected))
                    return OutputBit{step, *bit};
                if (step + 1 == doubt->step + doubt->steps) ++doubt;
                tick();
            }
        }
        return std::nullopt;
    }

    [[nodiscard]] bool has_forgotten() const { return has_forgotten_; }

private:
    Term read(Lit lit) {
        Term& term = terms_[lit.node()];
        if (term == unread) term = formula_->variable();
        return is(term, !lit.negated());
    }

    void settle(const Masked& inputs) {
        const auto is_false = [&](Lit lit) { return is(terms_[lit.node()], !lit.negated()) == no; };
        for (const std::uint32_t i : nodes_) {
            const auto& [kind, index, left, right] = aig_.node(Lit::of(i));
            if (kind == Aig::Kind::input) {
                terms_[i] = index < netlist_.input_width && inputs.care[index] ? is(yes, inputs.value[index]) : unread;
            } else if (is_false(left) || is_false(right)) {
                terms_[i] = no;
            } else {
                const Term first = read(left);
                terms_[i] = formula_->both(first, read(right));
                newest_ = std::max(newest_, std::abs(terms_[i]));
            }
        }
    }

    std::optional<std::size_t> wrong_bit(const Masked& expected) {
        Terms wrong(expected.care.width(), no);
        Term any = no;
        for (std::size_t bit = 0; bit < wrong.size(); ++bit) {
            if (expected.care[bit]) wrong[bit] = read(netlist_.outputs[bit].is(!expected.value[bit]));
            any = formula_->either(any, wrong[bit]);
        }
        if (!formula_->is_possible(any)) return std::nullopt;
        std::size_t bit = 0;
        while (!formula_->is_possible(wrong[bit])) ++bit;
        return bit;
    }

    void tick() {
        next_.clear();
        for (const Aig::Latch& latch : latches_) next_.push_back(read(latch.next));
        if (std::cmp_greater(newest_, patience_ + (4 * latches_.size()))) start_anew();
        for (std::size_t i = 0; i < latches_.size(); ++i) terms_[latches_[i].value.node()] = next_[i];
    }

    void start_anew() {
        formula_.emplace();
        newest_ = 0;
        std::unordered_map<Term, Term> renamed{{yes, yes}};
        for (Term& term : next_) {
            const auto [entry, is_new] = renamed.try_emplace(std::abs(term));
            if (is_new) entry->second = formula_->variable();
            has_forgotten_ = has_forgotten_ || is_new;
            term = is(entry->second, term > 0);
        }
    }

    const Netlist& netlist_;
    const Aig& aig_;
    std::vector<std::uint32_t> nodes_;  ///< The inputs and gates that the roots depend on.
    std::vector<Aig::Latch> latches_;
    Terms terms_;  ///< By node.
    Terms next_;
    std::optional<Formula> formula_{std::in_place};
    std::uint64_t patience_;
    Term newest_ = 0;
    bool has_forgotten_ = false;
};

}  // namespace

std::optional<OutputBit> refute(const Netlist& netlist, const Test& test, const std::vector<Doubt>& doubts) {
    if (doubts.empty()) return std::nullopt;
    Bits doubted(netlist.outputs.size());
    for (const Doubt& doubt : doubts) doubted = doubted | doubt.expected.care;
    std::vector<Lit> roots;
    for (std::size_t bit = 0; bit < doubted.width(); ++bit) {
        if (doubted[bit]) roots.push_back(netlist.outputs[bit]);
    }
    // Forgetting keeps a long test in little memory, and can only make an output seem to differ.
    Unfolding brief(netlist, roots, 50'000);
    const std::optional<OutputBit> found = brief.run(test, doubts);
    if (!found || !brief.has_forgotten()) return found;
    return Unfolding(netlist, roots, std::numeric_limits<Term>::max()).run(test, doubts);
}

}  // namespace hilt::check
