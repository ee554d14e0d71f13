#include "host/run/oracle/unknown_inputs.hpp"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <random>

namespace hilt {
namespace {

constexpr std::uint64_t most_enumerated_bits = 6;
/// The further steps of a row share one choice, so that a long hold stays one row.
constexpr std::uint64_t most_varied_steps = 16;

Test with_choice(const Test& test, const std::function<bool()>& next_bit) {
    Test chosen{test.name};
    for (const Row& row : test.rows) {
        for (std::uint64_t done = 0; done < row.repeat;) {
            const bool varies = row.unknown.width() != 0 && done < most_varied_steps;
            Row part{row.inputs, row.expected, varies ? 1 : row.repeat - done};
            for (std::size_t bit = 0; bit < row.unknown.width(); ++bit) {
                if (row.unknown[bit]) part.inputs.set(bit, next_bit());
            }
            done += part.repeat;
            chosen.append(std::move(part));
        }
    }
    return chosen;
}

/// The bits that some answer expects to be 1, those that some expects to be 0, and those that some leaves unchecked.
struct Spread {
    Trace ones;
    Trace zeros;
    Trace open;

    void add(const MaskedTrace& answer) {
        for (std::uint64_t step = 0; step < ones.steps(); ++step) {
            const auto [value, care] = answer.at(step);
            ones.set(step, ones.at(step) | (value & care));
            zeros.set(step, zeros.at(step) | (~value & care));
            open.set(step, open.at(step) | ~care);
        }
    }

    [[nodiscard]] Masked at(std::uint64_t step, const Masked& design, bool is_decided) const {
        const Bits wrong = ((ones.at(step) & ~design.value) | (zeros.at(step) & design.value)) & design.care;
        const Bits agreed = is_decided ? ~(open.at(step) | (ones.at(step) & zeros.at(step))) : Bits(wrong.width());
        return {(wrong & ~design.value) | (agreed & ones.at(step)), wrong | agreed};
    }
};

}  // namespace

std::uint64_t decided_steps(const Test& test) {
    std::uint64_t steps = 0;
    std::uint64_t left = most_enumerated_bits;
    for (const Row& row : test.rows) {
        const std::uint64_t bits = row.unknown.count();
        if (bits * row.repeat > left) return steps + (left / bits);
        left -= bits * row.repeat;
        steps += row.repeat;
    }
    return steps;
}

MaskedTrace expect_for_any_inputs(Oracle& model, const Test& test, const MaskedTrace& simulated) {
    MaskedTrace expected = model.expect(test);
    if (!test.has_unknown_inputs()) return expected;
    std::uint64_t bits = 0;
    for (const Row& row : test.rows) bits += row.unknown.count() * row.repeat;
    const std::uint64_t choices = std::uint64_t{1} << std::min(bits, most_enumerated_bits);

    const Trace none(expected.care.width(), expected.care.steps());
    Spread spread{none, none, none};
    spread.add(expected);
    std::mt19937_64 random(bits);
    for (std::uint64_t choice = 0; choice < choices; ++choice) {
        std::uint64_t place = 0;
        const auto next_bit = [&] {
            if (place < most_enumerated_bits) return ((choice >> place++) & 1U) != 0;
            return choice == 0 || choice + 1 == choices ? choice != 0 : (random() & 1U) != 0;
        };
        spread.add(model.expect(with_choice(test, next_bit)));
    }
    const std::uint64_t decided = decided_steps(test);
    for (std::uint64_t step = 0; step < none.steps(); ++step) {
        const Masked bits_expected = spread.at(step, simulated.at(step), step < decided);
        expected.value.set(step, bits_expected.value);
        expected.care.set(step, bits_expected.care);
    }
    return expected;
}

}  // namespace hilt
