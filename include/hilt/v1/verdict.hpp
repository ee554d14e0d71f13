#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <iosfwd>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <hilt/v1/target.hpp>

namespace hilt::v1 {

/// What a clock does in one step, once the outputs have been sampled. A pulse has both edges.
struct ClockStep {
    bool ticks = false;
    bool rises = false;
    bool falls = false;
    bool level = false;  ///< Before that, while they are sampled.
};

/// One step, as a model in the test program sees it. It lasts for one call.
class Step {
public:
    Step(const Step&) = delete;
    Step& operator=(const Step&) = delete;

    /// An input.
    Value operator[](std::string_view port) const;
    /// A clock. Only a model from Model::clocked() may ask.
    [[nodiscard]] ClockStep clock(std::string_view name) const;
    /// Says what an output should be before any clock ticks. Other outputs are not checked.
    void expect(std::string_view port, const Literal& value);

private:
    friend detail::Access;
    struct State;
    explicit Step(State* state) : state_(state) {}
    State* state_;
};

/// Says what a design's outputs should be. Its word on the reset steps that open a test is ignored. Copies share it.
class Model {
public:
    /// A C++ model file, as for `--model`.
    Model(const Design& design, const std::filesystem::path& file);
    /// A callable for each cycle of a design with at most one clock. Every test gets a new copy of it, so it keeps its
    /// state in what it holds by value.
    Model(const Design& design, std::function<void(Step&)> step);
    /// The same for any clocks. It is called in every step, and for each edge of a toggled clock, whatever ticks.
    static Model clocked(const Design& design, std::function<void(Step&)> step);

private:
    friend detail::Access;
    struct State;
    explicit Model(std::shared_ptr<State> state) : state_(std::move(state)) {}
    std::shared_ptr<State> state_;
};

/// An output that did not have its expected value.
struct Mismatch {
    std::string test;
    std::uint64_t step = 0;
    std::string port;
    Value expected;    ///< With x for the bits that were not checked.
    Value actual;      ///< With x for those, and for the bits that the design leaves unknown.
    std::string text;  ///< All of this in one line, and who expected it.
};

/// How responses compare with what was expected.
struct Verdict {
    std::vector<Mismatch> mismatches;            ///< The earliest ones of each test that failed.
    std::uint64_t mismatch_count = 0;            ///< All of them, listed or not.
    std::uint64_t compared_bits = 0;             ///< Over all steps. Those of recorded values are not among them.
    std::vector<std::string> warnings;           ///< Of unknown outputs that were not compared.
    std::optional<Test> shrunk;                  ///< A short test that fails like the first, with its expected values.
    std::vector<std::string> unchecked_outputs;  ///< The ports with a bit that was compared in no step.

    /// At least one bit was compared, and none differed.
    [[nodiscard]] bool passed() const { return mismatch_count == 0 && compared_bits > 0; }
    /// For people: the outcome, the first mismatches and the shrunk test.
    [[nodiscard]] std::string text() const;
};

/// Compares responses with their tests' expected values, and with the model that the design's options name, if any.
/// A board's responses must also equal the simulation.
[[nodiscard]] Verdict judge(std::span<const Response> responses);
[[nodiscard]] Verdict judge(const Response& response);

/// Compares responses with this model alone. A board's responses must also equal the simulation.
[[nodiscard]] Verdict judge(std::span<const Response> responses, const Model& model);
[[nodiscard]] Verdict judge(const Response& response, const Model& model);

/// Writes Verdict::text().
std::ostream& operator<<(std::ostream& stream, const Verdict& verdict);

}  // namespace hilt::v1
