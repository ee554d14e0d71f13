#include "host/model/vectors/model_clocks.hpp"

#include <utility>

#include "host/model/vectors/cycle.hpp"

namespace hilt {

BetweenEdges BetweenEdges::unknown(const Interface& interface) {
    const Bits ports = ~rest_bits(interface);
    return {ports, ports};
}

ModelClocks::ModelClocks(const Interface& interface, std::optional<BetweenEdges> cycles)
    : clocking_(std::make_shared<const Clocking>(interface)),
      ticker_(*clocking_),
      can_vary_(!interface.rests().empty()),
      cycles_(std::move(cycles)) {
    const Bits zeros(interface.input_width());
    released_.value = interface.with_reset(zeros, false);
    released_.care = released_.value ^ interface.with_reset(zeros, true);
}

void ModelClocks::restart() {
    ticker_ = Ticker(*clocking_);
    last_.reset();
    at_edge_ = {};
    changes_ = 0;
    is_lost_ = false;
}

std::optional<StepClocks> ModelClocks::next(std::span<const std::uint64_t> inputs) {
    const StepClocks step{ticker_.ticks(inputs), ticker_.levels()};
    ticker_.advance(step.ticks);
    if (!cycles_ || !can_vary_) return step;
    if (is_lost_) return std::nullopt;
    const Bits now = Bits::from_words(released_.care.width(), inputs);
    const bool is_active =
        step.ticks != 0 ? (step.levels != 0) != clocking_->clocks().front().rising : stands_for_cycle(now);
    is_lost_ = !keeps_to_cycles(now, step.ticks != 0, is_active);
    if (is_lost_ || !is_active) return std::nullopt;
    return StepClocks{clocking_->all(), step.levels};
}

bool ModelClocks::stands_for_cycle(const Bits& inputs) {
    if (!cycles_->ignores_pulse || released_.matches(inputs)) return false;
    if (last_asked_.first != inputs) last_asked_ = {inputs, cycles_->ignores_pulse(inputs)};
    return last_asked_.second;
}

// From one cycle to the next the inputs change once. The state cannot tell in which step between two edges they did.
bool ModelClocks::keeps_to_cycles(const Bits& now, bool ticks, bool is_active) {
    if (ticks && !is_active && cycles_->held.any() &&
        (at_edge_.width() == 0 || ((now ^ at_edge_) & cycles_->held).any()))
        return false;
    if (!is_active && cycles_->needs_reset && released_.matches(now)) return true;
    if (!last_ || ((now ^ *last_) & cycles_->acting).any()) ++changes_;
    last_ = now;
    if (changes_ > 1) return false;
    if (is_active) {
        at_edge_ = now;
        changes_ = 0;
    }
    return true;
}

}  // namespace hilt
