#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "hil/core/block.hpp"
#include "host/model/vectors/model_clocks.hpp"

namespace hilt {

/// What an oracle expects in a block: a packed vector for each step. Unchecked bits are 0 in the value.
struct Answers {
    std::vector<std::uint64_t> value;
    std::vector<std::uint64_t> care;
    std::vector<std::size_t> withheld;  ///< The steps that a cycle model could not be given, in order.
};

/// Something that knows what a design should do. It takes one call at a time, from any thread.
class Oracle {
public:
    Oracle(std::size_t input_width, std::size_t output_width)
        : input_width_(input_width), output_width_(output_width) {}
    Oracle(const Oracle&) = default;
    Oracle& operator=(const Oracle&) = delete;
    virtual ~Oracle() = default;

    /// The blocks of one test come in order, and each test starts from power-up, whatever was asked before. Throws
    /// Error if the oracle fails, and may be asked again after that.
    virtual void answer(const Block& block, Answers& answers) = 0;
    /// Another oracle with the same answers. Any thread may ask for it at any time.
    [[nodiscard]] virtual std::unique_ptr<Oracle> twin() const = 0;
    /// The name of the rule that gives the expectation in a step of the test. Empty if no rule applies there, or if
    /// the oracle has no rules. It may run the test again up to that step.
    virtual std::string rule_at(const Test& /*test*/, std::uint64_t /*step*/) { return {}; }

    /// The answers for whole tests, end to end.
    MaskedTrace expect_all(std::span<const Test> tests);
    MaskedTrace expect(const Test& test) { return expect_all({&test, 1}); }

private:
    std::size_t input_width_;
    std::size_t output_width_;
};

/// A step as a model is given it.
struct ModelStep {
    Bits inputs;
    std::uint64_t number = 0;  ///< In its test.
    StepClocks clocks;
};

/// Gives the outputs that are expected of one step after another, from power-up.
using StepFunction = std::function<Masked(const ModelStep& step)>;

/// An oracle that makes a new function for each test, whose name it gives. `cycles` is as for ModelClocks.
std::unique_ptr<Oracle> stepwise_oracle(const Interface& interface, std::optional<BetweenEdges> cycles,
                                        std::function<StepFunction(const std::string& test)> start);

}  // namespace hilt
