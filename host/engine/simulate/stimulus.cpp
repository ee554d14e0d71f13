#include "host/engine/simulate/stimulus.hpp"

#include <algorithm>
#include <array>

namespace hilt {
namespace {

constexpr std::uint64_t certain = 64;

/// Chances are out of `certain`.
struct PortHabit {
    std::uint64_t change = 0;
    std::uint64_t one = 0;
};

Bits random_bits(std::size_t width, Random& random) {
    if (width <= 64) return Bits(width, random.word());
    std::vector<std::uint64_t> words(words_for(width));
    for (std::uint64_t& word : words) word = random.word();
    return Bits::from_words(width, words);
}

/// `value` with one of the design's constants written over it, or over a field of it.
Bits with_constant(Bits value, const Bits& constant, Random& random) {
    if (constant.width() >= value.width()) return constant.slice(0, value.width());
    if (random.one_in(3)) value = Bits(value.width());
    value.assign(random.one_in(2) ? 0 : random.below(value.width() - constant.width() + 1), constant);
    return value;
}

Bits next_value(Bits value, const InputShape& shape, Random& random) {
    const std::size_t width = value.width();
    switch (random.below(10)) {
        case 0:
            return random.one_in(3) ? Bits::ones(width) : Bits(width);
        case 1:
            value.flip(random.below(width));
            return value;
        case 2:
            return Bits(width, random.below(4));
        case 3: {
            const Bits sparse = random_bits(width, random);
            return sparse & random_bits(width, random);
        }
        case 4:
        case 5:
        case 6:
            value = random_bits(width, random);
            if (shape.constants.empty()) return value;
            return with_constant(value, random.pick(shape.constants), random);
        default:
            return random_bits(width, random);
    }
}

/// How the clocks rest in one run.
class RestHabits {
public:
    RestHabits(const InputShape& shape, Random& random) : rests_(shape.rests) {
        constexpr std::array<std::uint64_t, 8> periods{1, 1, 1, 2, 2, 3, 5, 8};
        constexpr std::array<std::uint64_t, 4> chances{4, 16, 32, 56};
        if (rests_.empty() || random.one_in(4)) return;
        const bool keeps_ratio = random.one_in(2);
        while (habits_.size() < rests_.size()) {
            Habit& habit = habits_.emplace_back();
            if (keeps_ratio) {
                habit.period = random.pick(periods);
                habit.phase = random.below(habit.period);
            } else if (random.one_in(3)) {
                habit = {.change = random.one_in(2) ? 0U : 2U, .chance = certain / 2, .rests = random.one_in(2)};
            } else {
                habit = {.change = certain, .chance = random.pick(chances)};
            }
        }
        // Otherwise most runs at a ratio would have steps in which nothing ticks.
        if (keeps_ratio && habits_.size() > 1 && !random.one_in(4)) habits_[random.below(habits_.size())] = {};
    }

    /// Appends `steps` steps with these values at the ports. The rest bits change after each `beat` steps.
    void append(Sequence& sequence, Bits inputs, std::uint64_t steps, std::uint64_t beat, Random& random) {
        for (const std::size_t rest : rests_) inputs.set(rest, false);
        for (; !habits_.empty() && steps > 0; steps -= std::min(steps, beat), ++beats_) {
            for (std::size_t i = 0; i < habits_.size(); ++i) {
                Habit& habit = habits_[i];
                if (random.below(certain) < habit.change) habit.rests = random.below(certain) < habit.chance;
                inputs.set(rests_[i], habit.rests || beats_ % habit.period != habit.phase);
            }
            sequence.append(inputs, std::min(steps, beat));
        }
        sequence.append(inputs, steps);
    }

private:
    struct Habit {
        std::uint64_t period = 1;
        std::uint64_t phase = 0;
        std::uint64_t change = 0;  ///< The chance that `rests` is drawn again,
        std::uint64_t chance = 0;  ///< and that it then comes out true.
        bool rests = false;
    };

    const std::vector<std::size_t>& rests_;
    std::vector<Habit> habits_;  ///< Empty if all tick.
    std::uint64_t beats_ = 0;
};

}  // namespace

Sequence random_sequence(const InputShape& shape, const Bits& previous, std::uint64_t steps, Random& random) {
    constexpr std::array<std::uint64_t, 6> changes{0, 4, 32, certain, certain, certain};
    constexpr std::array<std::uint64_t, 7> leanings{0, 4, 32, 32, 32, 60, certain};
    const std::vector<Port>& ports = shape.interface.inputs;
    std::vector<PortHabit> habits(ports.size());
    for (PortHabit& habit : habits) habit = {random.pick(changes), random.pick(leanings)};

    // Changing the inputs costs more than a step of a small design does, so long runs change them less often.
    const std::uint64_t shortest = 1 + (steps / 512);
    const std::uint64_t hold = random.one_in(2) ? shortest : std::max(shortest, random.any_scale(steps));
    const bool resets = random.one_in(4);
    RestHabits rests(shape, random);
    // Most of what a toggled clock does needs whole pulses, with the inputs held across both edges.
    const std::uint64_t pulse = shape.cycle % 2 == 0 && !random.one_in(4) ? 2 : 1;

    Sequence sequence;
    Bits inputs = shape.interface.with_reset(previous, false);
    if (random.one_in(8))
        rests.append(sequence, inputs, random.one_in(2) ? steps : random.any_scale(steps), pulse * shortest, random);
    while (sequence.steps() < steps) {
        for (std::size_t i = 0; i < ports.size(); ++i) {
            const Port& port = ports[i];
            if (random.below(certain) >= habits[i].change) continue;
            if (port.width == 1) {
                inputs.set(port.offset, random.below(certain) < habits[i].one);
            } else {
                inputs.assign(port.offset, next_value(inputs.slice(port.offset, port.width), shape, random));
            }
        }
        for (const Reset& reset : shape.interface.resets) {
            inputs.set(reset.offset, reset.active_high == (resets && random.one_in(16)));
        }
        const std::uint64_t held = std::min(steps - sequence.steps(), pulse * (1 + random.below((2 * hold) - 1)));
        rests.append(sequence, inputs, held, pulse * shortest, random);
    }
    return sequence;
}

}  // namespace hilt
