#pragma once

#include <cstdint>
#include <iosfwd>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <hilt/v1/design.hpp>
#include <hilt/v1/test.hpp>
#include <hilt/v1/value.hpp>

namespace hilt::v1 {

/// The outputs that a target gave in one test.
class Response {
public:
    [[nodiscard]] const Test& test() const;
    /// An output as it was sampled in a step, before any clock ticked.
    [[nodiscard]] Value at(std::uint64_t step, std::string_view port) const;
    /// The same for the last step.
    [[nodiscard]] Value last(std::string_view port) const;

private:
    friend detail::Access;
    struct State;
    explicit Response(std::shared_ptr<const State> state) : state_(std::move(state)) {}
    std::shared_ptr<const State> state_;
};

/// MC/DC conditions and branches, counted together.
struct Coverage {
    std::uint64_t covered = 0;         ///< Measured.
    std::uint64_t unreachable = 0;     ///< Proved.
    std::uint64_t unknown = 0;         ///< Neither.
    std::vector<std::string> holes;    ///< What is not covered, with its place and the reason.
    std::vector<std::string> skipped;  ///< Logic that hilt does not analyse, and so does not count.
    std::string measured_on;           ///< As Target::kind().

    /// The share that is covered. It is 0 if there is nothing to cover.
    [[nodiscard]] double covered_percent() const;
    /// The share that is covered or unreachable. It is 0 if there is nothing to cover.
    [[nodiscard]] double closure_percent() const;
};

/// Runs tests, each from power-up whatever ran before. Opening one is slow and running is quick, so keep it. Copies
/// share it, and a board stays claimed until the last copy and the last response are gone.
class Target {
public:
    /// Opens the target that the design's options name, which is Verilator by default. `words` are further options,
    /// as in {"--target", "board", "--board", "icebreaker"}. They cannot change the design.
    explicit Target(const Design& design, const std::vector<std::string>& words = {});

    /// As `--target` names it.
    [[nodiscard]] std::string kind() const;
    /// Runs one test.
    [[nodiscard]] Response run(const Test& test) const;
    /// Runs a suite, and gives the responses in its order.
    [[nodiscard]] std::vector<Response> run(const std::vector<Test>& tests) const;
    /// Runs a suite with probes, and tries briefly to prove the rest unreachable. It judges no output.
    [[nodiscard]] Coverage measure(const std::vector<Test>& tests) const;

private:
    friend detail::Access;
    struct State;
    std::shared_ptr<State> state_;
};

/// Writes the test's name and length.
std::ostream& operator<<(std::ostream& stream, const Response& response);
/// Writes the counts, and the first holes.
std::ostream& operator<<(std::ostream& stream, const Coverage& coverage);

}  // namespace hilt::v1
