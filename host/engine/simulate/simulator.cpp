#include "host/engine/simulate/simulator.hpp"

#include <algorithm>
#include <bit>

#include "host/engine/simulate/kernel.hpp"

namespace hilt {

Bits initial_state(const Aig& aig) {
    Bits state(aig.latches().size());
    for (std::size_t i = 0; i < state.width(); ++i) state.set(i, aig.latches()[i].initial);
    return state;
}

Simulator::Simulator(const Aig& aig, std::span<const Lit> roots)
    : aig_(&aig),
      initial_(initial_state(aig)),
      program_(aig, roots, 1),
      values_(program_.slots),
      cost_(program_.first_latch + (2 * program_.latches.size()) + 200) {
    for (std::uint32_t i = 1; i < aig.size(); ++i)
        cost_ += program_.cone[i] && aig.node(Lit::of(i)).kind == Aig::Kind::gate ? 1 : 0;
    restart();
}

void Simulator::restart() {
    for (std::size_t i = 0; i < program_.latches.size(); ++i) {
        values_[program_.first_latch + i] = initial_[program_.latches[i]] ? ~Lanes{0} : 0;
    }
}

void Simulator::set_state(std::size_t lane, const Bits& state) {
    for (std::size_t i = 0; i < program_.latches.size(); ++i) {
        Lanes& value = values_[program_.first_latch + i];
        value = state[program_.latches[i]] ? value | lane_bit(lane) : value & ~lane_bit(lane);
    }
}

Bits Simulator::state(std::size_t lane) const {
    Bits state(initial_.width());
    for (std::size_t i = 0; i < program_.latches.size(); ++i) {
        if ((values_[program_.first_latch + i] & lane_bit(lane)) != 0) state.set(program_.latches[i], true);
    }
    return state;
}

void Simulator::set_inputs(std::size_t lane, const Bits& inputs) {
    Bits& held = inputs_[lane];
    if (held.width() == 0) held = Bits(inputs.width());
    for (std::size_t i = 0; i < inputs.words().size(); ++i) {
        for (std::uint64_t changed = inputs.words()[i] ^ held.words()[i]; changed != 0; changed &= changed - 1) {
            values_[1 + (i * 64) + static_cast<std::size_t>(std::countr_zero(changed))] ^= lane_bit(lane);
        }
    }
    held = inputs;
}

void Simulator::evaluate() {
    execute(program_.settle, values_.data());
}

void Simulator::advance() {
    execute(program_.advance, values_.data());
}

}  // namespace hilt
