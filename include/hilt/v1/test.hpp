#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <iosfwd>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <hilt/v1/design.hpp>
#include <hilt/v1/value.hpp>

namespace hilt::v1 {

/// A value for a port, written {"name", value}.
struct PortValue {
    std::string port;
    Literal value;
};

/// A sequence of steps from power-up, counted from 0. A step applies inputs, samples outputs, and then lets clocks
/// tick. Copies are independent. A test runs on any design that has the same ports.
class Test {
public:
    /// A test that opens with reset, if the design has one.
    explicit Test(const Design& design, std::string name = "test");
    /// A test with no steps yet. If the design's reset was named, it must open with it to earn coverage.
    static Test without_reset(const Design& design, std::string name = "test");

    /// Adds a step. An input that is not named keeps its value. At first all are 0, and resets are released. A bit
    /// that is `x` is unknown. `clocks` says what ticks, as in a vector file: "a b", "a+", or "-" for nothing. If it is
    /// empty, each clock has a whole cycle, but those with a period do what is next for them. Ticks that the clocks
    /// cannot give at that point are an error once the test is used.
    Test& step(const std::vector<PortValue>& inputs = {}, std::string_view clocks = {});
    /// Says what outputs should be in the last step. It drops any values that a vector file had recorded for that step.
    Test& expect(const std::vector<PortValue>& outputs);
    /// Makes the last step, with what it expects so far, happen `times` times in all.
    Test& repeat(std::uint64_t times);
    /// Adds the design's reset steps. Resets are released after them.
    Test& reset();

    [[nodiscard]] const std::string& name() const;
    /// The number of steps, those of reset too.
    [[nodiscard]] std::uint64_t steps() const;
    /// What a step applies to an input.
    [[nodiscard]] Value input(std::uint64_t step, std::string_view port) const;
    /// Whether a clock ticks in a step.
    [[nodiscard]] bool ticks(std::uint64_t step, std::string_view clock) const;
    /// All that ticks in a step, as step() takes it.
    [[nodiscard]] std::string clocks(std::uint64_t step) const;

private:
    friend detail::Access;
    struct State;
    explicit Test(std::shared_ptr<State> state) : state_(std::move(state)) {}
    State& edit();
    std::shared_ptr<State> state_;
};

/// Writes the test as a vector file would hold it.
std::ostream& operator<<(std::ostream& stream, const Test& test);

/// The tests in a vector file.
std::vector<Test> read_vectors(const Design& design, const std::filesystem::path& file);
/// Writes a vector file that `hilt run` takes. A name that is taken gets a number.
void write_vectors(const std::vector<Test>& tests, const std::filesystem::path& file);

// Generators. Their tests open with reset, and expect nothing: a model judges them.

/// A small MC/DC suite, under the design's `--criterion`, `--seed` and `--timeout`.
std::vector<Test> mcdc_tests(const Design& design);
/// `count` tests, each with `steps` random steps after reset. A seed gives the same tests on every machine.
std::vector<Test> random_tests(const Design& design, std::size_t count, std::uint64_t steps, std::uint64_t seed = 1);

}  // namespace hilt::v1
