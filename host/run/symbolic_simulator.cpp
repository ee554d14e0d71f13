#include "host/run/symbolic_simulator.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "host/engine/copier.hpp"

namespace hilt {
namespace {

/// The variables of this pool are never used again.
constexpr std::uint32_t last_pool = 31;
constexpr std::uint64_t cost_of_formula = 30;

}  // namespace

SymbolicSimulator::SymbolicSimulator(const Netlist& netlist, std::span<const Lit> roots)
    : netlist_(netlist),
      roots_(roots.begin(), roots.end()),
      is_power_up_(netlist.aig.inputs().size()),
      values_(netlist.aig.size()) {
    const Aig& aig = netlist.aig;
    for (const Register& bit : netlist.registers) {
        if (bit.power_up != never) is_power_up_[aig.node(bit.power_up).index] = true;
    }
    const std::vector<bool> needed = aig.cone(roots);
    for (std::uint32_t i = 1; i < aig.size(); ++i) {
        const Aig::Node& node = aig.node(Lit::of(i));
        if (!needed[i]) continue;
        if (node.kind == Aig::Kind::input) inputs_.push_back(Lit::of(i));
        if (node.kind == Aig::Kind::latch) latches_.push_back(aig.latches()[node.index]);
        if (node.kind == Aig::Kind::gate) gates_.push_back({i, node.left, node.right});
    }
    next_.resize(latches_.size());
    most_nodes_ = 200'000 + (4 * cost());
}

void SymbolicSimulator::restart() {
    sat_.reset();
    formulas_ = {};
    facts_.assign(1, {});
    variables_.clear();
    random_ = Random(1);
    pool_ = 0;
    work_ = 0;
    for (const Aig::Latch& latch : latches_) values_[latch.value.node()] = Lit::constant(latch.initial);
}

std::uint64_t SymbolicSimulator::samples(Lit formula) const {
    return formula.negated() ? ~facts_[formula.node()].samples : facts_[formula.node()].samples;
}

bool SymbolicSimulator::varies(Lit formula) const {
    return samples(formula) != 0 && samples(!formula) != 0;
}

Lit SymbolicSimulator::formula_of(Lit lit) {
    if (values_[lit.node()] != unset) return value(lit);
    const std::uint32_t input = netlist_.aig.node(lit).index;
    const auto [entry, is_new] = variables_.try_emplace((std::uint64_t{pool_} << 32U) | input);
    if (is_new || pool_ == last_pool) {
        entry->second = formulas_.add_input();
        facts_.push_back({random_.word(), std::uint32_t{1} << pool_, input});
    }
    values_[lit.node()] = entry->second;
    return value(lit);
}

Lit SymbolicSimulator::conjoin(Lit left, Lit right) {
    work_ += cost_of_formula;
    const Lit result = formulas_.both(left, right);
    if (result.node() < facts_.size()) return result;
    const Facts one = facts_[left.node()];
    const Facts other = facts_[right.node()];
    // A register is the most useful source to name, as long as its part of the formula matters.
    const bool names_other =
        std::pair(varies(right), is_power_up_[other.source]) > std::pair(varies(left), is_power_up_[one.source]);
    facts_.push_back({samples(left) & samples(right), one.pools | other.pools, (names_other ? other : one).source,
                      one.is_loose || other.is_loose});
    return result;
}

void SymbolicSimulator::evaluate(const Row& row) {
    for (const Lit input : inputs_) {
        const std::size_t bit = netlist_.aig.node(input).index;
        const bool is_known = bit < netlist_.input_width && (row.unknown.width() == 0 || !row.unknown[bit]);
        values_[input.node()] = is_known ? Lit::constant(row.inputs[bit]) : unset;
    }
    for (const auto [node, left, right] : gates_) {
        const Lit one = value(left);
        const Lit other = value(right);
        Lit& result = values_[node];
        if ((one.code() | other.code()) <= 1) {
            result = Lit::from_code(one.code() & other.code());
        } else if (one == never || other == never) {
            result = never;
        } else if (one == always || other == always) {
            result = formula_of(one == always ? right : left);
        } else {
            const Lit first = formula_of(left);
            result = conjoin(first, formula_of(right));
        }
    }
    for (const Lit root : roots_) formula_of(root);
    work_ += cost();
}

void SymbolicSimulator::advance() {
    std::uint32_t pools = 0;
    for (std::size_t i = 0; i < latches_.size(); ++i) {
        next_[i] = formula_of(latches_[i].next);
        pools |= facts_[next_[i].node()].pools;
    }
    if (formulas_.size() > most_nodes_) collect_garbage();
    for (std::size_t i = 0; i < latches_.size(); ++i) values_[latches_[i].value.node()] = next_[i];
    pool_ = std::min(static_cast<std::uint32_t>(std::countr_one(pools)), last_pool);
}

// If even the latches' own formulas are too large, each becomes a variable. What is then constant still surely is.
void SymbolicSimulator::collect_garbage() {
    const std::vector<bool> live = formulas_.cone(next_);
    Aig kept;
    Copier copy(formulas_, kept);
    if (std::cmp_greater(std::ranges::count(live, true), most_nodes_ / 2)) {
        for (const Lit formula : next_) {
            if (formulas_.node(formula).kind != Aig::Kind::gate || copy.image(formula) != unset) continue;
            copy.bind(formula, kept.add_input());
            facts_[formula.node()].is_loose = true;
        }
    }
    next_ = copy(next_);
    std::vector<Facts> facts(kept.size());
    for (std::uint32_t i = 1; i < formulas_.size(); ++i) {
        if (const Lit image = copy.image(Lit::of(i)); image != unset) facts[image.node()] = facts_[i];
    }
    // Operands come first, so this reaches every gate above a new variable.
    for (std::uint32_t i = 1; i < kept.size(); ++i) {
        const Aig::Node& node = kept.node(Lit::of(i));
        if (node.kind == Aig::Kind::gate)
            facts[i].is_loose = facts[node.left.node()].is_loose || facts[node.right.node()].is_loose;
    }
    work_ = work() + formulas_.size();
    sat_.reset();
    variables_.clear();
    facts_ = std::move(facts);
    formulas_ = std::move(kept);
}

Answer SymbolicSimulator::can_differ(Lit root, int conflicts) {
    const Lit formula = value(root);
    if (formula.is_constant()) return Answer::no;
    if (varies(formula)) return Answer::yes;
    Facts& facts = facts_[formula.node()];
    if (facts.differs != Answer::unknown || conflicts == 0) return facts.differs;
    if (!sat_) sat_ = std::make_unique<Sat>(formulas_, no_deadline_);
    const Answer answer = sat_->solve(formula.is(samples(formula) == 0), conflicts);
    if (answer == Answer::no || !facts.is_loose) facts.differs = answer;
    return facts.differs;
}

std::size_t SymbolicSimulator::likely_source(Lit root) const {
    const std::vector<bool> needed = netlist_.aig.cone(std::span(&root, 1));
    for (const Aig::Latch& latch : latches_) {
        if (needed[latch.value.node()] && !value(latch.value).is_constant()) return source(latch.value);
    }
    return netlist_.aig.inputs().size();
}

}  // namespace hilt
