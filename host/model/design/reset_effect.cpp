#include "host/model/design/reset_effect.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include <fmt/format.h>

#include "hil/core/clocking.hpp"
#include "hil/core/error.hpp"

namespace hilt {
namespace {

constexpr std::size_t longest_opening = 200'000;
/// In pulses of each clock: how long a reset may define nothing new, and how long it may take in all.
constexpr std::size_t idle_pulses = 64;
constexpr std::size_t most_defining_pulses = 256;
/// A divided clock has an edge within so many steps, or its registers play no part in inferring a reset.
constexpr std::size_t dividing_steps = 16;

/// The steps in which each clock has had so many whole pulses, or one more than the longest opening.
std::size_t steps_for_pulses(const Interface& interface, std::size_t pulses) {
    const Clocking clocking(interface);
    std::vector<std::size_t> missing;
    missing.reserve(interface.clocks.size());
    for (const Clock& clock : interface.clocks) missing.push_back(clock.is_toggled ? 2 * pulses : pulses);
    std::size_t steps = 0;
    for (Ticker ticker(clocking); steps <= longest_opening; ++steps, ticker.advance(ticker.due())) {
        if (std::ranges::all_of(missing, [](std::size_t ticks) { return ticks == 0; })) break;
        for (std::size_t i = 0; i < missing.size(); ++i) {
            if (missing[i] != 0 && (ticker.due() & clock_bit(i)) != 0) --missing[i];
        }
    }
    return steps;
}

}  // namespace

PartialStep<Certain> ResetEffects::step_under(std::span<const Reset> asserted) const {
    PartialStep step(netlist_.aig, Certain::zero);
    for (const std::size_t rest : interface_.rests()) step.input(rest) = Certain::zero;
    for (const Reset& reset : asserted) step.input(reset.offset) = certain(reset.active_high);
    return step;
}

ResetEffects::State ResetEffects::at_power_up() const {
    State state(netlist_.registers.size());
    for (std::size_t i = 0; i < state.size(); ++i) {
        if (netlist_.registers[i].has_initial) state[i] = certain(netlist_.aig.latches()[i].initial);
    }
    return state;
}

Bits ResetEffects::undefined_in(const State& state) const {
    Bits undefined(state.size());
    for (std::size_t i = 0; i < state.size(); ++i)
        undefined.set(i, state[i] == Certain::any && !netlist_.registers[i].has_initial);
    return undefined;
}

// Between them, these states give each register an edge. Only what runs whatever the ports do is known in them: levels,
// the place in a table, and dividers.
std::vector<ResetEffects::State> ResetEffects::clock_states() const {
    if (interface_.has_plain_clock() && !interface_.has_derived_clocks) return {State(netlist_.registers.size())};
    const Clocking clocking(interface_);
    Ticker ticker(clocking);
    PartialStep step = step_under({});
    std::vector<State> states;
    State state = at_power_up();
    Bits is_driven(state.size());
    ClockSet once = 0;
    ClockSet twice = 0;
    for (std::size_t taken = 0; taken < dividing_steps || twice != clocking.all(); ++taken) {
        const ClockSet ticks = ticker.due();
        if (taken < dividing_steps || (ticks & ~twice) != 0) states.push_back(state);
        twice |= ticks & once;
        once |= ticks;
        ticker.advance(ticks);
        state = step.settle(std::move(state));
        for (std::size_t i = 0; i < state.size(); ++i) is_driven.set(i, is_driven[i] || state[i] == Certain::any);
    }
    for (State& each : states) {
        for (std::size_t i = 0; i < each.size(); ++i) {
            if (is_driven[i]) each[i] = Certain::any;
        }
    }
    std::ranges::sort(states);
    states.erase(std::ranges::unique(states).begin(), states.end());
    return states;
}

ResetEffect ResetEffects::of(const Port& port, bool level) {
    if (clock_states_.empty()) clock_states_ = clock_states();
    ResetEffect effect{{port.name, port.offset, level}, Bits(netlist_.registers.size())};
    PartialStep step = step_under(std::span(&effect.reset, 1));
    for (const State& state : clock_states_) {
        const State next = step.settle(state);
        for (std::size_t i = 0; i < state.size(); ++i) {
            const Register& bit = netlist_.registers[i];
            if (!bit.name.empty() && !netlist_.aig.latches()[i].next.is_constant() && state[i] == Certain::any &&
                next[i] != Certain::any)
                effect.forced.set(i, true);
            if (!bit.asynchronous_reset.is_constant() && step[bit.asynchronous_reset] == Certain::one)
                effect.reset.asynchronous = true;
        }
    }
    return effect;
}

Bits ResetEffects::undefined_after(std::span<const Reset> resets, std::size_t steps) const {
    PartialStep step = step_under(resets);
    State state = at_power_up();
    State before;
    for (std::size_t taken = 0; taken < steps && !resets.empty() && before != state; ++taken)
        state = step.settle(before = state);
    return undefined_in(state);
}

std::size_t ResetEffects::steps_to_define(std::span<const Reset> resets, State state) const {
    const std::size_t patience = steps_for_pulses(interface_, idle_pulses);
    const std::size_t most = std::min(steps_for_pulses(interface_, most_defining_pulses), longest_opening);
    PartialStep step = step_under(resets);
    std::size_t fewest = undefined_in(state).count();
    std::size_t needed = 0;
    State saved;
    for (std::size_t taken = 1; taken <= std::min(needed + patience, most) && fewest != 0 && state != saved; ++taken) {
        if (std::has_single_bit(taken)) saved = state;
        state = step.settle(std::move(state));
        if (const std::size_t left = undefined_in(state).count(); left < fewest) {
            fewest = left;
            needed = taken;
        }
    }
    return needed;
}

std::size_t ResetEffects::opening_steps(std::span<const Reset> resets, std::optional<std::size_t> pulses) const {
    if (interface_.has_plain_clock()) return pulses.value_or(1);
    std::size_t steps = steps_for_pulses(interface_, pulses.value_or(1));
    if (steps > longest_opening) {
        throw input_error("long-ratio"_name, {},
                          fmt::format("an opening with {} pulses of the slowest clock has more than {} steps",
                                      pulses.value_or(1), longest_opening),
                          "give a smaller --reset-steps");
    }
    if (pulses || resets.empty()) return steps;
    steps = std::max(steps, steps_to_define(resets, at_power_up()));
    const Clocking clocking(interface_);
    if ((clocking.toggled() & ~clocking.related()) == 0) return steps;
    // The hardware may start at the other level, as it is after one step. Tests go on from the level at which they
    // began.
    steps = std::max(steps, steps_to_define(resets, step_under({}).settle(at_power_up())));
    return steps + (steps % 2);
}

std::size_t ResetEffects::defined_in_time(const Reset& reset) const {
    if (interface_.has_plain_clock()) return 0;
    const std::span alone(&reset, 1);
    return undefined_in(at_power_up()).count() - undefined_after(alone, opening_steps(alone, std::nullopt)).count();
}

}  // namespace hilt
