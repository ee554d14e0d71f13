#include "host/run/prediction/symbolic_simulator.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace hilt {
namespace {

constexpr std::uint64_t cost_of_formula = 10;
constexpr std::size_t most_formulas = 4'000'000;
/// With the memory of one step, this many are kept for the sake of the answers about them.
constexpr std::size_t most_old_formulas = 200'000;

}  // namespace

SymbolicSimulator::SymbolicSimulator(const Netlist& netlist, std::span<const Lit> roots)
    : netlist_(netlist),
      roots_(roots.begin(), roots.end()),
      is_power_up_(netlist.aig.inputs().size()),
      large_(large_memories_of(netlist)),
      values_(netlist.aig.size()),
      samples_(values_.size()),
      variables_(values_.size(), unset) {
    const Aig& aig = netlist.aig;
    for (const Register& bit : netlist.registers) {
        if (bit.power_up != never) is_power_up_[aig.node(bit.power_up).index] = true;
    }
    for (const LargeMemory& memory : large_.memories) arrays_.push_back({MemoryArray(memory)});
    std::ranges::copy(large_.ports(), std::back_inserter(roots_));
    for (const LargeMemories::Read& from : large_.reads) std::ranges::copy(from.data, std::back_inserter(roots_));
    const std::vector<bool> needed = aig.cone(roots_);
    for (std::uint32_t i = 1; i < aig.size(); ++i) {
        const Aig::Node& node = aig.node(Lit::of(i));
        if (!needed[i]) continue;
        if (node.kind == Aig::Kind::input) inputs_.push_back(Lit::of(i));
        if (node.kind == Aig::Kind::latch) latches_.push_back(aig.latches()[node.index]);
        if (node.kind == Aig::Kind::gate) gates_.push_back({i, node.left, node.right});
    }
    next_.resize(latches_.size());
    next_samples_.resize(latches_.size());
}

void SymbolicSimulator::clear_formulas() {
    work_ = work();
    sat_.reset();
    formulas_ = {};
    can_vary_.clear();
    for (const Lit input : inputs_) variables_[input.node()] = unset;
    for (const Aig::Latch& latch : latches_) variables_[latch.value.node()] = unset;
}

void SymbolicSimulator::restart(Memory memory) {
    memory_ = memory;
    clear_formulas();
    random_ = Random(1);
    work_ = 0;
    for (const Aig::Latch& latch : latches_) values_[latch.value.node()] = Lit::constant(latch.initial);
    for (Array& array : arrays_) {
        array.known.power_up();
        array.unknown.clear();
    }
    hold_for_arrays();
}

void SymbolicSimulator::hold_for_arrays() {
    for (const LargeMemory& memory : large_.memories) {
        for (const Lit latch : memory.latches) values_[latch.node()] = Lit::constant(!latch.negated());
    }
}

bool SymbolicSimulator::is_full() const {
    return formulas_.size() > most_formulas + (8 * cost());
}

SymbolicSimulator::Sample SymbolicSimulator::sample(Lit lit) const {
    const auto [values, source] = samples_[lit.node()];
    return {lit.negated() ? ~values : values, source};
}

Lit SymbolicSimulator::variable_for(Lit leaf) {
    Lit& variable = variables_[leaf.node()];
    if (variable == unset || memory_ == Memory::all_steps) variable = formulas_.add_input();
    return variable;
}

Lit SymbolicSimulator::formula_of(Lit lit) {
    if (values_[lit.node()] == unset) {
        values_[lit.node()] = variable_for(lit);
        samples_[lit.node()] = {random_.word(), netlist_.aig.node(lit).index};
    }
    return value(lit);
}

void SymbolicSimulator::evaluate_unknown(const Gate& gate) {
    const Lit left = formula_of(gate.left);
    const Lit right = formula_of(gate.right);
    if (left == always || right == always) {
        values_[gate.node] = left == always ? right : left;
        samples_[gate.node] = sample(left == always ? gate.right : gate.left);
        return;
    }
    work_ += cost_of_formula;
    values_[gate.node] = formulas_.both(left, right);
    const Sample one = sample(gate.left);
    const Sample other = sample(gate.right);
    // A register is the most useful source to name, as long as its part of the formula matters.
    const auto rank = [&](const Sample& part) { return (part.varies() ? 2 : 0) + (is_power_up_[part.source] ? 1 : 0); };
    samples_[gate.node] = {one.values & other.values, (rank(other) > rank(one) ? other : one).source};
}

void SymbolicSimulator::evaluate(const Row& row) {
    for (const Lit input : inputs_) {
        const std::size_t bit = netlist_.aig.node(input).index;
        const bool is_known = bit < netlist_.input_width && (row.unknown.width() == 0 || !row.unknown[bit]);
        values_[input.node()] = is_known ? Lit::constant(row.inputs[bit]) : unset;
    }
    auto done = gates_.begin();
    for (const LargeMemories::Read& from : large_.reads) {
        const auto first = done;
        done = std::ranges::lower_bound(gates_, from.data.front().node(), {}, &Gate::node);
        evaluate({first, done});
        read(from);
    }
    evaluate({done, gates_.end()});
    for (const Lit root : roots_) formula_of(root);
    work_ += cost();
}

void SymbolicSimulator::evaluate(std::span<const Gate> gates) {
    for (const Gate& gate : gates) {
        const std::uint32_t left = value(gate.left).code();
        const std::uint32_t right = value(gate.right).code();
        if ((left | right) <= 1 || left == 0 || right == 0) {
            values_[gate.node] = Lit::from_code(left & right);
        } else {
            evaluate_unknown(gate);
        }
    }
}

Masked SymbolicSimulator::constants_in(const Word& word) const {
    Masked bits = Masked::unchecked(word.size());
    for (std::size_t i = 0; i < word.size(); ++i) {
        bits.value.set(i, value(word[i]) == always);
        bits.care.set(i, value(word[i]).is_constant());
    }
    return bits;
}

void SymbolicSimulator::read(const LargeMemories::Read& from) {
    Array& array = arrays_[from.memory];
    const Masked index = constants_in(from.index);
    const Masked word = array.known.read(index);
    for (std::size_t bit = 0; bit < from.data.size(); ++bit) {
        const Lit input = from.data[bit];
        values_[input.node()] = word.care[bit] ? Lit::constant(word.value[bit]) : unset;
        if (word.care[bit] || !index.care.all()) continue;
        Stored& stored = array.unknown[{index.value.words()[0], bit}];
        if (stored.formula == unset) stored.sample = {random_.word(), netlist_.aig.node(input).index};
        if (stored.formula == unset || stored.era != era_) stored = {variable_for(input), stored.sample, era_};
        values_[input.node()] = stored.formula;
        samples_[input.node()] = stored.sample;
    }
}

void SymbolicSimulator::write(Array& array, const LargeMemory::Write& to) {
    const Masked index = constants_in(to.index);
    const Masked enable = constants_in(to.enable);
    const Masked data = constants_in(to.data);
    array.known.write(index, enable, data);
    for (std::size_t bit = 0; bit < to.data.size(); ++bit) {
        if (value(to.enable[bit]) == never) continue;
        const std::pair place(index.value.words()[0], bit);
        if (!index.care.all()) {
            array.unknown.clear();
        } else if (enable.care[bit] && !data.care[bit]) {
            array.unknown[place] = {value(to.data[bit]), sample(to.data[bit]), era_};
        } else {
            array.unknown.erase(place);
        }
    }
}

void SymbolicSimulator::advance() {
    for (std::size_t i = 0; i < arrays_.size(); ++i) {
        for (const LargeMemory::Write& to : large_.memories[i].writes) write(arrays_[i], to);
    }
    for (std::size_t i = 0; i < latches_.size(); ++i) {
        next_[i] = formula_of(latches_[i].next);
        next_samples_[i] = sample(latches_[i].next);
    }
    for (std::size_t i = 0; i < latches_.size(); ++i) {
        values_[latches_[i].value.node()] = next_[i];
        samples_[latches_[i].value.node()] = next_samples_[i];
    }
    if (memory_ == Memory::one_step) forget();
    hold_for_arrays();
}

void SymbolicSimulator::forget() {
    ++era_;
    renamed_.resize(formulas_.size(), unset);
    if (formulas_.size() > most_old_formulas + (4 * cost())) clear_formulas();
    for (std::size_t i = 0; i < latches_.size(); ++i) {
        if (next_[i].is_constant()) continue;
        Lit& name = renamed_[next_[i].node()];
        if (name == unset) name = variable_for(latches_[i].value) ^ next_[i].negated();
        values_[latches_[i].value.node()] = name ^ next_[i].negated();
    }
    for (const Lit formula : next_) renamed_[formula.node()] = unset;
}

Answer SymbolicSimulator::can_differ(Lit root, int conflicts) {
    const Lit formula = value(root);
    if (formula.is_constant()) return Answer::no;
    if (sample(root).varies()) return Answer::yes;
    can_vary_.resize(formulas_.size(), Answer::unknown);
    Answer& answer = can_vary_[formula.node()];
    if (answer == Answer::unknown && conflicts != 0) {
        if (!sat_) sat_ = std::make_unique<Sat>(formulas_, no_deadline_);
        answer = sat_->solve(formula.is(sample(root).values == 0), conflicts);
    }
    // The latches' values in such a solution may be ones that they cannot have together.
    return answer == Answer::yes && memory_ == Memory::one_step ? Answer::unknown : answer;
}

std::size_t SymbolicSimulator::likely_source(Lit root) const {
    const std::vector<bool> needed = netlist_.aig.cone(std::span(&root, 1));
    for (const Aig::Latch& latch : latches_) {
        if (needed[latch.value.node()] && !value(latch.value).is_constant()) return source(latch.value);
    }
    return netlist_.aig.inputs().size();
}

}  // namespace hilt
