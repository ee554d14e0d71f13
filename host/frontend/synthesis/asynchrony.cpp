#include "host/frontend/synthesis/asynchrony.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

namespace hilt {
namespace {

/// Each costs a copy of the controls' logic. Pauses cost none, but they defeat induction over several steps.
constexpr std::size_t most_moves = 4;

}  // namespace

Asynchrony::Asynchrony(const Wiring& wiring, std::optional<std::size_t> clock)
    : wiring_(wiring), readers_(wiring.aig().size()) {
    for (std::uint32_t i = 1; i < wiring.aig().size(); ++i) {
        const Aig::Node& node = wiring.aig().node(Lit::of(i));
        if (node.kind == Aig::Kind::gate) {
            readers_[node.left.node()].push_back(i);
            readers_[node.right.node()].push_back(i);
        } else if (const Lit driver = wiring.driver(Lit::of(i)); driver != unset) {
            readers_[driver.node()].push_back(i);
        }
    }
    Word stored;
    for (const Storage& bit : wiring.storage) {
        // A control that is constant leaves nothing stored.
        if (bit.load != always) bits_.emplace(bit.value.node(), stored.size());
        stored.push_back(bit.stored);
    }
    from_clock_ = spread(clock ? Word{wiring.inputs[*clock]} : Word());
    from_storage_ = spread(stored);
    from_inputs_ = spread(wiring.inputs);
    find_groups(clock);
    if (!clock) return;

    const auto reads = [&](Lit lit) { return reads_clock(lit); };
    has_clock_as_data =
        std::ranges::any_of(wiring.outputs, reads) ||
        std::ranges::any_of(
            wiring.prints,
            [&](const Print& print) { return reads(print.enable) || std::ranges::any_of(print.arguments, reads); }) ||
        std::ranges::any_of(wiring.storage, [&](const Storage& bit) { return reads(bit.value) || reads(bit.clocked); });
    // A bit that takes a constant needs the first move that loads it, and one that takes data needs the last. That
    // is all, unless something else has taken data from it in between.
    Word with_data;
    for (const Group& group : groups) {
        if (from_inputs_[wiring.storage[group.bits.front()].load.node()]) ++moves;
        for (const std::size_t i : group.bits) {
            if (!wiring.storage[i].loaded.is_constant()) with_data.push_back(wiring.storage[i].stored);
        }
    }
    const std::vector<bool> from_data = spread(with_data);
    const bool has_chain = std::ranges::any_of(
        wiring.storage, [&](const Storage& bit) { return from_data[bit.load.node()] || from_data[bit.loaded.node()]; });
    needs_pauses = has_clock_as_data || moves > most_moves || (moves > 0 && has_chain);
    if (needs_pauses) moves = 0;
}

void Asynchrony::find_groups(std::optional<std::size_t> clock) {
    // Blocks with one control have nets of their own for it, which only connecting shows to be the same.
    Aig scratch;
    std::array<Connector, 2> levels{Connector(wiring_, scratch), Connector(wiring_, scratch)};
    if (clock) {
        levels[0].bind(wiring_.inputs[*clock], never);
        levels[1].bind(wiring_.inputs[*clock], always);
    }
    std::map<std::pair<Lit, Lit>, std::size_t> numbers;
    for (std::size_t i = 0; i < wiring_.storage.size(); ++i) {
        const Lit load = wiring_.storage[i].load;
        if (load == never) continue;
        const auto [number, is_new] = numbers.try_emplace({levels[0](load), levels[1](load)}, groups.size());
        if (is_new) groups.push_back({.can_glitch = from_storage_[load.node()]});
        groups[number->second].bits.push_back(i);
        const Storage& bit = wiring_.storage[i];
        if (bit.trigger && load != always && !levels[0](bit.loaded).is_constant()) data_loads.push_back(i);
    }
}

std::vector<bool> Asynchrony::spread(const Word& sources) const {
    std::vector<bool> reached(readers_.size());
    std::vector<std::uint32_t> pending;
    for (const Lit source : sources) pending.push_back(source.node());
    while (!pending.empty()) {
        const std::uint32_t node = pending.back();
        pending.pop_back();
        if (node == 0 || reached[node]) continue;
        reached[node] = true;
        pending.insert(pending.end(), readers_[node].begin(), readers_[node].end());
    }
    return reached;
}

std::vector<std::size_t> Asynchrony::bits_behind(Word roots) const {
    std::vector<std::size_t> bits;
    std::set<std::uint32_t> seen;
    while (!roots.empty()) {
        const Lit lit = roots.back();
        roots.pop_back();
        if (lit == unset || !from_storage_[lit.node()] || !seen.insert(lit.node()).second) continue;
        if (const auto found = bits_.find(lit.node()); found != bits_.end()) {
            bits.push_back(found->second);
        } else if (const Aig::Node& node = wiring_.aig().node(lit); node.kind == Aig::Kind::gate) {
            roots.insert(roots.end(), {node.left, node.right});
        } else {
            roots.push_back(wiring_.driver(lit));
        }
    }
    return bits;
}

bool Asynchrony::is_steady(const Storage& bit) const {
    return bit.load == never || (bit.loaded.is_constant() && !from_storage_[bit.load.node()]);
}

}  // namespace hilt
