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

    Sequence sequence;
    Bits inputs = shape.interface.with_reset(previous, false);
    if (random.one_in(8)) sequence.append(inputs, random.one_in(2) ? steps : random.any_scale(steps));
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
        sequence.append(inputs, std::min(steps - sequence.steps(), 1 + random.below((2 * hold) - 1)));
    }
    return sequence;
}

}  // namespace hilt
