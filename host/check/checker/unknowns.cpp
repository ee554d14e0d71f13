#include "host/check/checker/unknowns.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <span>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "host/check/checker/array.hpp"
#include "host/check/checker/formula.hpp"

namespace hilt::check {
namespace {

/// Of an unknown input that nothing has read in this step.
constexpr Term unread = 0;
constexpr std::size_t most_terms = 200'000;

/// A test, step by step, as terms over its unknown bits.
class Unfolding {
public:
    /// If it `forgets`, each step starts from variables for its unknown latches, and knows only which of them are equal
    /// or opposite. Steps then share their terms, and the answers about them.
    Unfolding(const Netlist& netlist, std::vector<Lit> roots, bool forgets)
        : netlist_(netlist),
          aig_(netlist.aig),
          large_(large_memories_of(netlist)),
          terms_(aig_.size(), no),
          variables_(aig_.size(), unread),
          forgets_(forgets) {
        for (const Lit lit : large_.ports()) roots.push_back(lit);
        std::vector<bool> needed = aig_.cone(roots);
        for (std::uint32_t i = 1; i < aig_.size(); ++i) {
            if (needed[i] && aig_.node(Lit::of(i)).kind != Aig::Kind::latch) nodes_.push_back(i);
        }
        for (const LargeMemory& memory : large_.memories) {
            arrays_.emplace_back(memory);
            for (const Lit latch : memory.latches) {
                terms_[latch.node()] = is(yes, !latch.negated());
                needed[latch.node()] = false;
            }
        }
        stored_.resize(arrays_.size());
        for (const LargeMemories::Read& from : large_.reads) {
            for (std::size_t bit = 0; bit < from.data.size(); ++bit) read_bits_[from.data[bit].node()] = {&from, bit};
        }
        for (const Aig::Latch& latch : aig_.latches()) {
            if (!needed[latch.value.node()]) continue;
            latches_.push_back(latch);
            terms_[latch.value.node()] = is(yes, latch.initial);
        }
    }

    std::optional<OutputBit> run(const StoredTest& test, const std::vector<Doubt>& doubts) {
        auto doubt = doubts.begin();
        std::uint64_t step = 0;
        for (const Row& row : test.rows()) {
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

private:
    Term variable_for(Lit leaf) {
        Term& variable = variables_[leaf.node()];
        if (variable == unread || !forgets_) variable = formula_->variable();
        return variable;
    }

    Term read(Lit lit) {
        Term& term = terms_[lit.node()];
        if (term == unread) term = variable_for(lit);
        return is(term, !lit.negated());
    }

    [[nodiscard]] Masked constants(const Word& word) const {
        Masked known = Masked::unchecked(word.size());
        for (std::size_t i = 0; i < word.size(); ++i) {
            const Term term = is(terms_[word[i].node()], !word[i].negated());
            known.care.set(i, term == yes || term == no);
            known.value.set(i, term == yes);
        }
        return known;
    }

    /// The term of a free input. That of a large memory's bit is what was last stored at its index, if that is known.
    Term free_term(std::uint32_t node) {
        const auto found = read_bits_.find(node);
        if (found == read_bits_.end()) return unread;
        const auto [from, bit] = found->second;
        const Masked index = constants(from->index);
        const Masked word = arrays_[from->memory].read(index);
        if (word.care[bit]) return is(yes, word.value[bit]);
        if (!index.care.all()) return unread;
        Term& term = stored_[from->memory][{index.value, bit}];
        if (term == unread) term = variable_for(Lit::of(node));
        return term;
    }

    void store(std::size_t memory, const LargeMemory::Write& write) {
        const Masked index = constants(write.index);
        const Masked enable = constants(write.enable);
        const Masked data = constants(write.data);
        arrays_[memory].write(index, enable, data);
        if (!index.care.all() && (enable.value | ~enable.care).any()) stored_[memory].clear();
        for (std::size_t bit = 0; index.care.all() && bit < write.data.size(); ++bit) {
            if (!enable.care[bit] || enable.value[bit]) stored_[memory].erase({index.value, bit});
            if (enable.value[bit] && !data.care[bit]) stored_[memory][{index.value, bit}] = read(write.data[bit]);
        }
    }

    void settle(const Masked& inputs) {
        const auto is_false = [&](Lit lit) { return is(terms_[lit.node()], !lit.negated()) == no; };
        for (const std::uint32_t i : nodes_) {
            const auto& [kind, index, left, right] = aig_.node(Lit::of(i));
            if (kind == Aig::Kind::input && index >= netlist_.input_width) {
                terms_[i] = free_term(i);
            } else if (kind == Aig::Kind::input) {
                terms_[i] = inputs.care[index] ? is(yes, inputs.value[index]) : unread;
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
        if (impossible_.contains(any) || !formula_->is_possible(any)) {
            impossible_.insert(any);
            return std::nullopt;
        }
        std::size_t bit = 0;
        while (!formula_->is_possible(wrong[bit])) ++bit;
        return bit;
    }

    void tick() {
        for (std::size_t i = 0; i < arrays_.size(); ++i) {
            for (const LargeMemory::Write& write : large_.memories[i].writes) store(i, write);
            if (forgets_) stored_[i].clear();
        }
        next_.clear();
        for (const Aig::Latch& latch : latches_) next_.push_back(read(latch.next));
        if (forgets_) forget();
        for (std::size_t i = 0; i < latches_.size(); ++i) terms_[latches_[i].value.node()] = next_[i];
    }

    void forget() {
        if (std::cmp_greater(newest_, most_terms + (4 * nodes_.size()))) {
            formula_.emplace();
            newest_ = 0;
            impossible_.clear();
            std::ranges::fill(variables_, unread);
        }
        std::unordered_map<Term, Term> renamed{{yes, yes}};
        for (std::size_t i = 0; i < next_.size(); ++i) {
            const auto [entry, is_new] = renamed.try_emplace(std::abs(next_[i]));
            if (is_new) entry->second = is(variable_for(latches_[i].value), next_[i] > 0);
            next_[i] = is(entry->second, next_[i] > 0);
        }
    }

    const Netlist& netlist_;
    const Aig& aig_;
    const LargeMemories& large_;
    std::vector<Array> arrays_;                                         ///< By large memory, like the next.
    std::vector<std::map<std::pair<Bits, std::size_t>, Term>> stored_;  ///< The unknown bits, by index and place.
    std::unordered_map<std::uint32_t, std::pair<const LargeMemories::Read*, std::size_t>> read_bits_;  ///< By node.
    std::vector<std::uint32_t> nodes_;  ///< The inputs and gates that the roots depend on.
    std::vector<Aig::Latch> latches_;
    Terms terms_;  ///< By node, like the next.
    Terms variables_;
    Terms next_;
    std::optional<Formula> formula_{std::in_place};
    std::unordered_set<Term> impossible_;
    bool forgets_;
    Term newest_ = 0;
};

}  // namespace

std::optional<OutputBit> refute(const Netlist& netlist, const StoredTest& test, const std::vector<Doubt>& doubts) {
    if (doubts.empty()) return std::nullopt;
    Bits doubted(netlist.outputs.size());
    for (const Doubt& doubt : doubts) doubted = doubted | doubt.expected.care;
    std::vector<Lit> roots;
    for (std::size_t bit = 0; bit < doubted.width(); ++bit) {
        if (doubted[bit]) roots.push_back(netlist.outputs[bit]);
    }
    // Forgetting keeps a long test in little memory, and can only make an output seem to differ.
    if (!Unfolding(netlist, roots, true).run(test, doubts)) return std::nullopt;
    return Unfolding(netlist, roots, false).run(test, doubts);
}

}  // namespace hilt::check
