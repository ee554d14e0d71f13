#include "host/frontend/synthesis/pulses.hpp"

#include <algorithm>
#include <functional>
#include <set>

#include "host/frontend/synthesis/print_sampler.hpp"

namespace hilt {
namespace {

/// The design with one clock idle, beside the design with that clock active.
class Levels {
public:
    Levels(const Wiring& wiring, OpenLogic& logic, std::size_t input, bool rising)
        : idle(logic.view(input, !rising)),
          active(logic.view(input, rising)),
          aig_(logic.aig),
          reached_(wiring.spread({wiring.inputs[input]})),
          first_gate_(aig_.inputs().size()) {
        Connector first = logic.view(input, rising);
        for (std::size_t i = 0; i < wiring.storage.size(); ++i) {
            const Storage& bit = wiring.storage[i];
            if (bit.trigger || !is_reached(bit.load) || idle(bit.load) != always || first(bit.load) != never) continue;
            gates.push_back(i);
            active.bind(bit.value, aig_.add_input());
        }
    }

    [[nodiscard]] bool is_reached(Lit lit) const { return reached_[lit.node()]; }
    /// It reads neither the clock nor a gate's latch.
    bool is_blind(Lit lit) { return !is_reached(lit) || idle(lit) == active(lit); }
    /// While the clock is active, the gates' latches alone decide these.
    bool stand_still(Word lits) {
        for (Lit& lit : lits) lit = active(lit);
        if (std::ranges::all_of(lits, &Lit::is_constant)) return true;
        const std::vector<bool> cone = aig_.cone(lits);
        return std::none_of(aig_.inputs().begin(), aig_.inputs().begin() + static_cast<std::ptrdiff_t>(first_gate_),
                            [&](Lit input) { return cone[input.node()]; });
    }

    Connector idle;
    Connector active;
    std::vector<std::size_t> gates;

private:
    Aig& aig_;
    std::vector<bool> reached_;
    std::size_t first_gate_;
};

bool is_blind_storage(Levels& levels, const Storage& bit, bool is_gate) {
    if (is_gate) return levels.is_blind(bit.controls.front().data);
    const auto is_blind = [&](const Write& write) {
        return levels.is_blind(write.enable) && levels.is_blind(write.data);
    };
    return levels.is_blind(bit.load) && levels.is_blind(bit.loaded) && levels.is_blind(bit.clocked) &&
           std::ranges::all_of(bit.other_writes, is_blind);
}

/// The keys of the probes that tell the levels apart, if sampling them again after the edge shows all that they can do.
std::optional<std::vector<std::uint64_t>> find_gate_keys(const Wiring& wiring, const DecisionTable& table,
                                                         Levels& levels) {
    const auto is_blind = std::bind_front(&Levels::is_blind, &levels);
    std::set<std::uint64_t> keys;
    for (const Print& print : wiring.prints) {
        if (is_blind(print.enable) && std::ranges::all_of(print.arguments, is_blind)) continue;
        const std::uint64_t key = probe_key(print.arguments, levels.idle);
        const auto point = table.keys.find(key);
        if (point == table.keys.end() || !point->second || point->second->id == table.predicate_point()) continue;
        if (print.trigger || levels.gates.empty()) return std::nullopt;
        keys.insert(key);
    }
    for (const Print& print : wiring.prints) {
        if (keys.empty() || !keys.contains(probe_key(print.arguments, levels.idle))) continue;
        if (!levels.stand_still({print.enable})) return std::nullopt;
        if (levels.active(print.enable) != never && !levels.stand_still(print.arguments)) return std::nullopt;
    }
    return std::vector(keys.begin(), keys.end());
}

}  // namespace

OpenLogic::OpenLogic(const Wiring& wiring) : wiring_(wiring) {
    for (const Lit input : wiring.aig().inputs()) {
        if (wiring.driver(input) == unset) leaves_.emplace_back(input, aig.add_input());
    }
    for (const Storage& bit : wiring.storage) {
        if (bit.can_load()) leaves_.emplace_back(bit.value, aig.add_input());
    }
}

Connector OpenLogic::view() {
    Connector connector(wiring_, aig);
    for (const auto& [leaf, image] : leaves_) connector.bind(leaf, image);
    return connector;
}

Connector OpenLogic::view(std::size_t input, bool level) {
    Connector connector = view();
    connector.bind(wiring_.inputs[input], Lit::constant(level));
    return connector;
}

std::optional<Pulse> find_pulse(const Wiring& wiring, OpenLogic& logic, const DecisionTable& table, std::size_t input,
                                bool rising) {
    Levels levels(wiring, logic, input, rising);
    for (const Trigger& trigger : wiring.triggers) {
        const Lit pin = trigger.pin();
        if (!levels.is_blind(pin) && (levels.idle(pin) != never || !levels.stand_still({pin}))) return std::nullopt;
    }
    for (std::size_t i = 0; i < wiring.storage.size(); ++i) {
        if (!is_blind_storage(levels, wiring.storage[i], std::ranges::binary_search(levels.gates, i)))
            return std::nullopt;
    }
    // What an array gives is one free word here, whatever its address.
    for (const LargeMemories::Read& read : wiring.large_reads()) {
        if (!std::ranges::all_of(read.index, std::bind_front(&Levels::is_blind, &levels))) return std::nullopt;
    }
    if (!std::ranges::all_of(wiring.outputs, std::bind_front(&Levels::is_blind, &levels))) return std::nullopt;
    std::optional<std::vector<std::uint64_t>> keys = find_gate_keys(wiring, table, levels);
    if (!keys) return std::nullopt;
    return Pulse{std::move(levels.gates), std::move(*keys)};
}

}  // namespace hilt
