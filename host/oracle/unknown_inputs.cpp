#include "host/oracle/unknown_inputs.hpp"

#include <cstdint>
#include <functional>
#include <random>

namespace hilt {
namespace {

constexpr std::uint64_t most_enumerated_bits = 6;
constexpr std::uint64_t sampled_choices = 32;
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

    [[nodiscard]] Masked at(std::uint64_t step, const Masked& design) const {
        const Bits wrong = ((ones.at(step) & ~design.value) | (zeros.at(step) & design.value)) & design.care;
        const Bits agreed = ~(open.at(step) | (ones.at(step) & zeros.at(step)));
        return {(wrong & ~design.value) | (agreed & ones.at(step)), wrong | agreed};
    }
};

}  // namespace

MaskedTrace expect_for_any_inputs(Oracle& model, const Test& test, const MaskedTrace& simulated) {
    MaskedTrace expected = model.expect(test);
    if (!test.has_unknown_inputs()) return expected;
    std::uint64_t bits = 0;
    for (const Row& row : test.rows) bits += row.unknown.count() * row.repeat;
    const bool enumerates = bits <= most_enumerated_bits;

    const Trace none(expected.care.width(), expected.care.steps());
    Spread spread{none, none, none};
    spread.add(expected);
    std::mt19937_64 random(bits);
    for (std::uint64_t choice = 0; choice < (enumerates ? std::uint64_t{1} << bits : sampled_choices); ++choice) {
        std::uint64_t place = 0;
        const auto next_bit = [&] {
            if (enumerates) return ((choice >> place++) & 1U) != 0;
            return choice < 2 ? choice == 1 : (random() & 1U) != 0;
        };
        spread.add(model.expect(with_choice(test, next_bit)));
    }
    for (std::uint64_t step = 0; step < none.steps(); ++step) {
        const Masked bits_expected = spread.at(step, simulated.at(step));
        expected.value.set(step, bits_expected.value);
        expected.care.set(step, bits_expected.care);
    }
    return expected;
}

}  // namespace hilt
