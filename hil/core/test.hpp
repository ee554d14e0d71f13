#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "hil/core/bits.hpp"
#include "hil/core/interface.hpp"

namespace hilt {

/// Who gave a row's expected values.
enum class Origin : std::uint8_t {
    person,
    model,
    recorded,  ///< They are what the design once gave, so they can fail a test and never pass one.
};

/// One line of a vector file: `repeat` steps with the same inputs and the same expected outputs.
struct Row {
    Bits inputs;
    Masked expected;  ///< As wide as the outputs.
    std::uint64_t repeat = 1;
    std::string requirement;
    Origin origin = Origin::person;
    /// The inputs that nothing drove: as wide as the inputs, or empty if there are none. A target gets `inputs` there.
    Bits unknown;

    /// The inputs, with the unknown ones left out of `care`.
    [[nodiscard]] Masked known_inputs() const {
        return unknown.width() == 0 ? Masked::exactly(inputs) : Masked{inputs & ~unknown, ~unknown};
    }
    /// Whether it expects a value that can make a test pass.
    [[nodiscard]] bool judges() const { return origin != Origin::recorded && expected.care.any(); }

    friend bool operator==(const Row&, const Row&) = default;
};

/// A sequence of steps from power-up.
struct Test {
    std::string name;
    std::vector<Row> rows;

    /// The number of steps, repeats expanded.
    [[nodiscard]] std::uint64_t steps() const;
    /// Adds a row at the end, or lengthens the last one if only `repeat` differs.
    void append(Row row);
    [[nodiscard]] bool has_unknown_inputs() const;

    friend bool operator==(const Test&, const Test&) = default;
};

/// Whether the test holds every reset asserted for the design's opening steps.
bool opens_with_reset(const Test& test, const Interface& interface);

/// One vector per step, packed: what a design's outputs were, say.
class Trace {
public:
    explicit Trace(std::size_t width = 0, std::uint64_t steps = 0)
        : width_(width), steps_(steps), words_(words_for(width) * steps) {}

    [[nodiscard]] std::size_t width() const { return width_; }
    [[nodiscard]] std::uint64_t steps() const { return steps_; }
    [[nodiscard]] Bits at(std::uint64_t step) const { return Bits::from_words(width_, words(step)); }
    void set(std::uint64_t step, const Bits& bits);
    void push_back(const Bits& bits);

    /// The words of one step, laid out as in Bits. Steps follow each other in memory.
    [[nodiscard]] std::span<const std::uint64_t> words(std::uint64_t step) const {
        return std::span(words_).subspan(step * words_for(width_), words_for(width_));
    }
    [[nodiscard]] std::span<std::uint64_t> words(std::uint64_t step) {
        return std::span(words_).subspan(step * words_for(width_), words_for(width_));
    }

    friend bool operator==(const Trace&, const Trace&) = default;

private:
    std::size_t width_;
    std::uint64_t steps_;
    std::vector<std::uint64_t> words_;
};

/// A trace in which only the bits set in `care` mean anything.
struct MaskedTrace {
    Trace value;
    Trace care;

    [[nodiscard]] Masked at(std::uint64_t step) const { return {value.at(step), care.at(step)}; }
};

}  // namespace hilt
