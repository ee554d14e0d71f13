#include "host/frontend/synthesis/asynchrony.hpp"

#include <algorithm>
#include <array>
#include <set>

namespace hilt {
namespace {

/// Each costs a copy of the controls' logic. Rests cost none, but they defeat induction over several steps.
constexpr std::size_t most_moves = 4;

bool is_read_as_data(const Wiring& wiring, const std::vector<bool>& reached) {
    const auto reads = [&](Lit lit) { return reached[lit.node()]; };
    const auto in_print = [&](const Print& print) {
        return reads(print.enable) || std::ranges::any_of(print.arguments, reads);
    };
    return std::ranges::any_of(wiring.outputs, reads) || std::ranges::any_of(wiring.prints, in_print) ||
           std::ranges::any_of(wiring.storage,
                               [&](const Storage& bit) { return reads(bit.value) || reads(bit.clocked); });
}

}  // namespace

Asynchrony::Asynchrony(const Wiring& wiring, const std::vector<std::size_t>& clocks, bool is_plain,
                       bool has_first_rules)
    : late(wiring.aig().size()) {
    Word roots;
    for (const std::size_t i : clocks) roots.push_back(wiring.inputs[i]);
    Word stored;
    for (const Storage& bit : wiring.storage) stored.push_back(bit.stored);
    const std::vector<bool> from_clocks = wiring.spread(roots);
    const std::vector<bool> from_inputs = wiring.spread(wiring.inputs);
    from_storage = wiring.spread(stored);

    // Blocks with one control have nets of their own for it, which only connecting shows to be the same.
    Aig scratch;
    std::array<Connector, 2> levels{Connector(wiring, scratch), Connector(wiring, scratch)};
    for (const Lit root : roots) {
        levels[0].bind(root, never);
        levels[1].bind(root, always);
    }
    for (const Storage& bit : wiring.storage) {
        if (!bit.can_load() || bit.trigger || !from_clocks[bit.load.node()] || has_first_rules) continue;
        late[bit.value.node()] = true;
        for (Connector& level : levels) level.bind(bit.value, scratch.add_input());
    }
    // Under a plain clock, a late latch is a gate's.
    const auto can_react = [&](const Storage& bit) { return bit.can_load() && !(is_plain && late[bit.value.node()]); };
    std::set<std::pair<Lit, Lit>> controls;
    Word with_data;
    for (std::size_t i = 0; i < wiring.storage.size(); ++i) {
        const Storage& bit = wiring.storage[i];
        if (!can_react(bit)) continue;
        const std::pair control{levels[0](bit.load), levels[1](bit.load)};
        if (from_inputs[bit.load.node()]) controls.insert(control);
        if (!bit.loaded.is_constant()) with_data.push_back(bit.stored);
        if (bit.trigger && !levels[0](bit.loaded).is_constant()) data_loads.push_back(i);
    }

    Word pins;
    for (const Trigger& trigger : wiring.triggers) {
        // Between the ticks of a plain clock, a pin that it holds still cannot move.
        if (!is_plain || !levels[0](trigger.clock).is_constant()) pins.push_back(trigger.clock);
    }
    const Leaves clocking = wiring.leaves_behind(pins);
    clocking_inputs = clocking.inputs;
    std::erase_if(clocking_inputs, [&](std::size_t i) { return std::ranges::count(clocks, i) != 0; });
    const bool pins_react = !clocking_inputs.empty() || std::ranges::any_of(clocking.bits, [&](std::size_t i) {
        return can_react(wiring.storage[i]);
    });
    watches_inputs = pins_react || (!is_plain && !controls.empty());
    if (clocks.empty()) return;

    has_pulse_as_data = has_first_rules && is_read_as_data(wiring, from_clocks);
    // A bit that takes a constant needs the first move that loads it, and one that takes data needs the last. That
    // is all, unless something else has taken data from it in between.
    const std::vector<bool> from_data = wiring.spread(with_data);
    const bool has_chain = std::ranges::any_of(wiring.storage, [&](const Storage& bit) {
        return can_react(bit) && (from_data[bit.load.node()] || from_data[bit.loaded.node()]);
    });
    needs_rests = !is_plain || pins_react || has_pulse_as_data || controls.size() > most_moves ||
                  (!controls.empty() && has_chain);
    moves = needs_rests ? 0 : controls.size();
}

}  // namespace hilt
