#pragma once

// The neighborhood of a test is a pattern: the input bits that some outputs used, with the others left free.

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "host/engine/search/lifting.hpp"
#include "host/model/design/design.hpp"

namespace hilt::neighborhood {

struct Pattern {
    MaskedTrace inputs;  ///< The used bits are in `care`, and so are all rest bits.
    bool minimal = true;
    std::size_t rests = 0;  ///< How many bits of a step those are. They count as neither used nor free.

    [[nodiscard]] std::uint64_t used() const;
    [[nodiscard]] std::uint64_t free() const { return (inputs.care.steps() * (inputs.care.width() - rests)) - used(); }
};

/// How many bits are set in all steps.
std::uint64_t count_bits(const Trace& trace);

/// One test's part of the work that a command may spend on all of them.
std::uint64_t share_of_work(const Test& test, std::span<const Test> tests);

class Analysis {
public:
    enum class Assumptions : std::uint8_t {
        ignored,
        kept  ///< Every test that matches a pattern keeps to an assumption wherever the original does.
    };

    /// The design must outlive it.
    Analysis(const Design& design, Assumptions assumptions);

    /// The design's outputs in each step, with the unknown bits left out of `care`.
    [[nodiscard]] MaskedTrace outputs(const Test& test) const;
    /// The inputs that the `explained` output bits need to keep their values, and to stay known. Unknown ones need
    /// none. The opening's resets always stay, and so do the ticks and the bits of `held` in every step. An unknown
    /// input is free. See Lifter for the limits.
    [[nodiscard]] Pattern pattern(const Test& test, const Trace& explained, std::uint64_t budget,
                                  const Deadline& deadline = {}, const Bits& held = {}) const;

private:
    /// For a test with unknown inputs, the lifter's inputs are those of masked_inputs().
    [[nodiscard]] const Lifter& lifter(const Test& test) const;

    const Design& design_;
    Assumptions assumptions_;
    Lifter lifter_;  ///< It watches "surely 1" for each output bit, then "surely 0", then any assumptions.
    mutable std::optional<Lifter> masked_lifter_;  ///< Made when it is first needed.
};

}  // namespace hilt::neighborhood
