#include "host/run/waveform/instant_logic.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "host/engine/graph/copier.hpp"
#include "host/frontend/load.hpp"
#include "host/model/design/large_memories.hpp"

namespace hilt::measure {
namespace {

constexpr std::size_t most_variables = 64;
constexpr std::size_t controls = 2;

void seek_ports(const Design& design, const std::vector<Port>& ports, std::size_t offset,
                std::vector<Signal>& signals) {
    for (const Port& port : ports) {
        const TopPort& declared = *std::ranges::find(design.table.ports, port.name, &TopPort::name);
        const std::size_t elements = std::max<std::size_t>(declared.elements.size(), 1);
        for (std::size_t i = 0, width = port.width / elements; i < elements; ++i) {
            signals.push_back({port.name + (declared.elements.empty() ? "" : declared.elements[i]), width,
                               offset + port.offset + (i * width), true, declared.ascends});
        }
    }
}

/// By latch: false for those that only follow the clocks, which no register and no input but a rest bit reaches.
std::vector<bool> state_of_design(const Netlist& steps, const Bits& rests) {
    const Aig& aig = steps.aig;
    std::vector<bool> is_reached(aig.size());
    for (std::size_t i = 0; i < aig.inputs().size(); ++i)
        is_reached[aig.inputs()[i].node()] = i >= steps.input_width || !rests[i];
    std::vector<bool> is_state(aig.latches().size());
    for (bool has_grown = true; std::exchange(has_grown, false);) {
        for (std::size_t i = 0; i < is_state.size(); ++i) {
            if (is_state[i] || (steps.registers[i].name.empty() && !is_reached[aig.latches()[i].next.node()])) continue;
            has_grown = is_state[i] = is_reached[aig.latches()[i].value.node()] = true;
        }
        for (std::uint32_t i = 1; i < aig.size(); ++i) {
            const Aig::Node& node = aig.node(Lit::of(i));
            if (node.kind != Aig::Kind::gate || is_reached[i]) continue;
            if (is_reached[node.left.node()] || is_reached[node.right.node()]) has_grown = is_reached[i] = true;
        }
    }
    return is_state;
}

/// By node: whether an output, a probe or a register of the design depends on it.
std::vector<bool> read_by_design(const Netlist& steps) {
    Word roots = steps.everything();
    for (std::size_t i = 0; i < steps.registers.size(); ++i) {
        if (!steps.registers[i].name.empty()) roots.push_back(steps.aig.latches()[i].value);
    }
    return steps.aig.cone(roots);
}

/// All but the next values of its latches. It has `more` inputs after the design's.
void copy_steps(const Netlist& from, Netlist& to, std::size_t more, Copier& copy) {
    copy.copy_inputs(from.input_width);
    for (std::size_t i = 0; i < more; ++i) to.aig.add_input();
    to.input_width = from.input_width + more;
    copy(from.aig.inputs());
    to.free_inputs = from.free_inputs;
    for (const Aig::Latch& latch : from.aig.latches()) copy(latch.value);
    for (const Register& bit : from.registers) {
        Register& own = to.registers.emplace_back(bit);
        own.asynchronous_reset = copy(bit.asynchronous_reset);
        own.power_up = copy(bit.power_up);
    }
    to.outputs = copy(from.outputs);
    for (const Probe& probe : from.probes) {
        Probe& own = to.probes.emplace_back(probe);
        own.enable = copy(probe.enable);
        own.outcome = copy(probe.outcome);
        own.conditions = copy(probe.conditions);
    }
    to.predicates = copy(from.predicates);
    to.first_step = copy(from.first_step);
}

/// The controls act on the arrays as on any register.
LargeMemories copy_memories(LargeMemories large, Copier& copy, Aig& aig, Lit holds, Lit inverts) {
    for (LargeMemories::Read& read : large.reads) read = {read.memory, copy(read.index), copy(read.data)};
    for (LargeMemory& memory : large.memories) {
        memory.latches = copy(memory.latches);
        for (LargeMemory::Write& write : memory.writes) {
            write = {copy(write.index), copy(write.enable), copy(write.data)};
            for (Lit& bit : write.enable) bit = aig.both(bit, !holds);
        }
        memory.writes.push_back(
            {Word(memory.index_width, inverts), Word(memory.width, inverts), Word(memory.width, inverts)});
    }
    return large;
}

}  // namespace

InstantLogic::InstantLogic(const Design& measured)
    : design(measured),
      interface(design.interface),
      clocking(interface),
      first_pin(interface.input_width()),
      input_words(words_for(first_pin + interface.clocks.size() + controls)),
      sought{interface.top},
      probes_of(design.table.points.size()),
      gated_by(design.table.points.size()),
      outputs(Bits::ones(interface.output_width())),
      inputs(first_pin + interface.clocks.size() + controls),
      loading(inputs),
      rests(inputs) {
    for (const std::size_t offset : interface.rests()) rests.set(offset, true);
    for (const Port& port : interface.inputs) inputs.assign(port.offset, Bits::ones(port.width));
    driven = inputs;
    seek_ports(design, interface.inputs, 0, sought.signals);
    seek_ports(design, interface.outputs, input_words * 64, sought.signals);
    for (std::size_t i = 0; i < interface.clocks.size(); ++i) {
        sought.signals.push_back({interface.clocks[i].name, 1, first_pin + i});
        driven.set(first_pin + i, true);
        for (const std::uint64_t key : interface.clocks[i].gate_keys) {
            const std::optional<ProbedPoint>& point = design.table.keys.at(key);
            if (point && point->id < gated_by.size()) gated_by[point->id] |= clock_bit(i);
            gated |= clock_bit(i);
        }
    }

    const std::map<std::string, Word> named = build(simulated_netlist(design));
    has_same_probes = std::ranges::equal(netlist.probes, design.netlist.probes, {}, &Probe::point, &Probe::point);
    for (std::size_t i = 0; i < netlist.probes.size(); ++i) probes_of[netlist.probes[i].point].push_back(i);
    const std::vector<bool> is_read = netlist.aig.cone(settled, Aig::Reach::one_step);
    for (std::size_t i = 0; i < first_pin; ++i) loading.set(i, inputs[i] && is_read[netlist.aig.inputs()[i].node()]);

    netlist.outputs.resize(words_for(interface.output_width()) * 64, never);
    for (const auto& [name, bits] : named) {
        variables.push_back({name, bits.size(), (input_words * 64) + netlist.outputs.size(), false});
        sought.signals.push_back(variables.back());
        netlist.outputs.insert(netlist.outputs.end(), bits.begin(), bits.end());
    }
    sought.words = input_words + words_for(netlist.outputs.size());
}

std::map<std::string, Word> InstantLogic::build(const Netlist& steps) {
    const std::vector<bool> is_read = read_by_design(steps);
    // The two are built alike, and each further cause of an unknown bit takes a gate.
    is_like_design = std::ranges::count(is_read, true) == std::ranges::count(read_by_design(design.netlist), true);
    Aig& aig = netlist.aig;
    Copier copy(steps.aig, aig);
    copy_steps(steps, netlist, interface.clocks.size() + controls, copy);
    Copier idle(steps.aig, aig);
    for (std::size_t i = 0; i < steps.aig.inputs().size(); ++i) {
        const Lit input = steps.aig.inputs()[i];
        idle.bind(input, i < first_pin && rests[i] ? always : copy(input));
    }
    for (const Aig::Latch& latch : steps.aig.latches()) idle.bind(latch.value, copy(latch.value));

    const auto control = [&](Control which) { return aig.inputs()[netlist.input_width - controls + which]; };
    if (steps.large_memories) {
        netlist.large_memories = std::make_shared<LargeMemories>(
            copy_memories(*steps.large_memories, copy, aig, control(holds), control(inverts)));
    }
    const std::vector<bool> is_state = state_of_design(steps, rests);
    std::map<std::string, Word> named;
    for (std::size_t i = 0; i < is_state.size(); ++i) {
        const Aig::Latch& latch = steps.aig.latches()[i];
        const Register& bit = netlist.registers[i];
        const Lit own = copy(latch.value);
        const Lit now = bit.power_up == never ? own : aig.choose(netlist.first_step, bit.power_up, own);
        const Lit next = copy(latch.next);
        // What a step would not change stays known even if it is unknown whether there is one.
        const Lit kept = aig.either(aig.choose(control(holds), now, next), aig.both(now, next));
        aig.set_next(own, is_state[i] ? aig.differ(control(inverts), kept) : next);
        settled.push_back(rests.any() && is_read[latch.value.node()] ? idle(latch.next) : now);
        if (bit.name.empty()) continue;
        held.push_back(now);
        starts_unknown = starts_unknown && bit.power_up != never;
        if (!bit.in_memory && (named.size() < most_variables || named.contains(bit.name)))
            named[bit.name].push_back(settled.back());
    }
    return named;
}

Ternary InstantLogic::clocks_in(std::span<const Ternary> values) const {
    Ternary clocks;
    for (std::size_t i = 0; i < interface.clocks.size(); ++i) {
        const std::optional<bool> level = bit_of(values, first_pin + i);
        if (!level) clocks.unknown |= clock_bit(i);
        if (level == (interface.clocks[i].is_toggled || interface.clocks[i].rising)) clocks.ones |= clock_bit(i);
    }
    return clocks;
}

void InstantLogic::set(std::span<Ternary> values, Control control, std::optional<bool> value) const {
    const std::size_t bit = netlist.input_width - controls + control;
    Ternary& word = values[bit / 64];
    const std::uint64_t mask = std::uint64_t{1} << (bit % 64);
    word = {(word.ones & ~mask) | (value == true ? mask : 0), (word.unknown & ~mask) | (value ? 0 : mask)};
}

std::vector<Ternary> InstantLogic::unknown_inputs() const {
    std::vector<Ternary> values;
    for (const std::uint64_t word : inputs.words()) values.push_back({0, word});
    return values;
}

void InstantLogic::make_idle(std::span<Ternary> values) const {
    for (std::size_t i = 0; i < input_words; ++i)
        values[i] = {(values[i].ones & inputs.words()[i]) | rests.words()[i], values[i].unknown & inputs.words()[i]};
    if (!rests.any()) set(values, holds, true);
}

}  // namespace hilt::measure
