#include "host/run/waveform/shadow.hpp"

#include <algorithm>
#include <map>

#include "host/frontend/synthesis/stepping.hpp"
#include "host/frontend/synthesis/synthesised.hpp"
#include "host/model/design/selection.hpp"

namespace hilt::measure {
namespace {

constexpr std::uint8_t all_lanes = old_inputs | new_inputs | new_settled;
constexpr std::size_t most_variables = 64;

std::uint8_t lanes_where(const Masked& before, const Masked& after, std::size_t bit, bool value) {
    const auto has = [&](const Masked& inputs) { return inputs.care[bit] && inputs.value[bit] == value; };
    return static_cast<std::uint8_t>((has(before) ? old_inputs | new_settled : 0) | (has(after) ? new_inputs : 0));
}

std::uint8_t after_edge(std::uint8_t lanes) {
    return static_cast<std::uint8_t>((lanes & old_inputs) | ((lanes & new_inputs) != 0 ? new_inputs | new_settled : 0));
}

}  // namespace

Shadow::Shadow(const Design& design) : clock_is_active_(aig_.add_input()), watches_(design.table.points.size()) {
    const Synthesised copy(design, Variant::instrumented);
    const Wiring& wiring = copy.wiring;
    Connector connect(wiring, aig_);
    const std::vector<Clock>& clocks = design.interface.clocks;
    for (const Port& port : design.table.packed(true)) {
        const bool is_clock = !clocks.empty() && clocks.front().name == port.name;
        for (std::size_t i = port.offset; i < port.offset + port.width; ++i) {
            connect.bind(wiring.inputs[i], is_clock ? clock_is_active_.is(clocks.front().rising)
                                                    : inputs_.emplace_back(aig_.add_input()));
        }
    }
    for (const Storage& bit : wiring.storage) connect.bind(bit.stored, aig_.add_input());
    const auto ticks = [&](std::optional<std::size_t> trigger) {
        return trigger && !connect(wiring.triggers[*trigger].clock).is_constant();
    };

    std::map<std::string, std::vector<Lit>> named;
    const DesignOptions stated{.power_up = design.power_up, .zero_patterns = design.zero_patterns};
    for (const Storage& bit : wiring.storage) {
        const bool is_zeroed = zero_statement(stated, design.table.top, bit.name).has_value();
        state_.push_back({connect(bit.stored), connect(bit.value),
                          connect(ticks(bit.trigger) ? bit.clocked : bit.value),
                          is_zeroed ? bit.initial.value_or(false) : bit.initial});
        if (state_.back().settled != state_.back().stored) level_sensitive_.push_back(state_.back());
        if (!bit.in_memory && (named.size() < most_variables || named.contains(bit.name)))
            named[bit.name].push_back(state_.back().settled);
    }
    for (auto& [name, bits] : named) variables_.push_back({name, std::move(bits)});
    std::vector<Lit> roots;
    roots.reserve(level_sensitive_.size() + state_.size());
    for (const Stored& bit : level_sensitive_) roots.push_back(bit.settled);
    to_settle_ = gates_for(roots);

    for (const Stored& bit : state_) roots.push_back(bit.clocked);
    for (std::size_t i = 0; i < design.interface.output_width(); ++i)
        roots.push_back(outputs_.emplace_back(connect(wiring.outputs[i])));
    for (const Print& print : wiring.prints) {
        if ((print.trigger && !ticks(print.trigger)) || connect(print.enable) == never) continue;
        const std::optional<ProbedPoint> point = probed_point(design.table.keys, print.arguments, connect);
        if (!point || point->id == design.table.predicate_point()) continue;
        Probe probe{point->id, connect(print.enable), connect(print.arguments.at(64))};
        for (std::size_t i = 0; i < point->conditions; ++i)
            roots.push_back(probe.conditions.emplace_back(connect(print.arguments.at(65 + i))));
        roots.insert(roots.end(), {probe.enable, probe.outcome});
        watches_[point->id].push_back({std::move(probe), print.trigger.has_value()});
    }
    to_sample_ = gates_for(roots);
    surely_.resize(std::size_t{aig_.size()} * 2);
    surely_[always.code()] = all_lanes;
    next_.resize(state_.size());
}

std::vector<Shadow::Gate> Shadow::gates_for(std::span<const Lit> roots) const {
    const std::vector<bool> needed = aig_.cone(roots);
    std::vector<Gate> gates;
    for (std::uint32_t i = 1; i < aig_.size(); ++i) {
        const Aig::Node& node = aig_.node(Lit::of(i));
        if (needed[i] && node.kind == Aig::Kind::gate) gates.push_back({Lit::of(i), node.left, node.right});
    }
    return gates;
}

void Shadow::set(Lit lit, std::optional<bool> value) {
    surely_[lit.code()] = value == true ? all_lanes : 0;
    surely_[(!lit).code()] = value == false ? all_lanes : 0;
}

void Shadow::power_up() {
    for (const Stored& bit : state_) set(bit.stored, bit.initial);
}

std::uint64_t Shadow::forget() {
    constexpr std::uint64_t patience = 64;
    const Masked unknown = Masked::unchecked(inputs_.size());
    const auto is_lost = [&](Lit bit) { return ((surely(bit) | surely(!bit)) & old_inputs) == 0; };
    std::vector<Lit> known;
    known.reserve(state_.size());
    for (const Stored& bit : state_) known.push_back(bit.stored);
    std::uint64_t needed = 0;
    for (std::uint64_t step = 0; !known.empty() && step <= needed + patience; ++step) {
        if (std::erase_if(known, is_lost) != 0) needed = step;
        sample(unknown, unknown);
        tick(true);
    }
    for (const Stored& bit : state_) set(bit.stored, std::nullopt);
    return needed;
}

void Shadow::apply(const Masked& before, const Masked& after, std::optional<bool> clock_is_active) {
    set(clock_is_active_, clock_is_active);
    for (std::size_t i = 0; i < inputs_.size(); ++i) {
        for (const bool value : {false, true})
            surely_[inputs_[i].is(value).code()] = lanes_where(before, after, i, value);
    }
}

void Shadow::evaluate(const std::vector<Gate>& gates) {
    const std::span<std::uint8_t> lanes(surely_);
    for (const Gate gate : gates) {
        lanes[gate.result.code()] = lanes[gate.left.code()] & lanes[gate.right.code()];
        lanes[(!gate.result).code()] = lanes[(!gate.left).code()] | lanes[(!gate.right).code()];
    }
}

void Shadow::settle(const Masked& inputs, std::optional<bool> clock_is_active) {
    if (level_sensitive_.empty()) return;
    apply(inputs, inputs, clock_is_active);
    evaluate(to_settle_);
    for (std::size_t i = 0; i < level_sensitive_.size(); ++i)
        next_[i] = {surely(level_sensitive_[i].settled), surely(!level_sensitive_[i].settled)};
    for (std::size_t i = 0; i < level_sensitive_.size(); ++i) {
        surely_[level_sensitive_[i].stored.code()] = next_[i].first;
        surely_[(!level_sensitive_[i].stored).code()] = next_[i].second;
    }
}

void Shadow::sample(const Masked& before, const Masked& after) {
    apply(before, after, false);
    evaluate(to_sample_);
}

void Shadow::tick(bool is_certain) {
    for (std::size_t i = 0; i < state_.size(); ++i) {
        const Stored& bit = state_[i];
        next_[i] = {surely(bit.clocked), surely(!bit.clocked)};
        if (is_certain) continue;
        next_[i].first &= surely(bit.settled);
        next_[i].second &= surely(!bit.settled);
    }
    for (std::size_t i = 0; i < state_.size(); ++i) {
        surely_[state_[i].stored.code()] = after_edge(next_[i].first);
        surely_[(!state_[i].stored).code()] = after_edge(next_[i].second);
    }
}

Masked Shadow::values(std::span<const Lit> lits, Lane lane) const {
    Masked result = Masked::unchecked(lits.size());
    for (std::size_t i = 0; i < lits.size(); ++i) {
        result.value.set(i, (surely(lits[i]) & lane) != 0);
        result.care.set(i, ((surely(lits[i]) | surely(!lits[i])) & lane) != 0);
    }
    return result;
}

bool Shadow::knows_state() const {
    return std::ranges::all_of(
        state_, [&](const Stored& bit) { return ((surely(bit.stored) | surely(!bit.stored)) & old_inputs) != 0; });
}

Shadow::Proof Shadow::proves(PointId point, const Bits& conditions, bool outcome, Lane clocked, Lane settled) const {
    Proof proof = Proof::nothing;
    for (const auto& [probe, is_clocked] : watches_[point]) {
        const Lane lane = is_clocked ? clocked : settled;
        if ((surely(probe.enable) & surely(probe.outcome.is(outcome)) & lane) == 0) continue;
        const Masked seen = values(probe.conditions, lane);
        if (seen.matches(conditions)) proof = std::max(proof, seen.care.all() ? Proof::everything : Proof::outcome);
    }
    return proof;
}

}  // namespace hilt::measure
