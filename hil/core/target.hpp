#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "hil/core/bits.hpp"
#include "hil/core/test.hpp"

namespace hilt {

/// An index into a design's table of decisions and case arms.
using PointId = std::uint32_t;

/// One execution of a decision, or of a case arm (which has no conditions, and the outcome true).
struct Evaluation {
    PointId point = 0;
    Bits conditions;  ///< Bit 0 is the leftmost condition.
    bool outcome = true;

    friend std::strong_ordering operator<=>(const Evaluation&, const Evaluation&) = default;
};

/// Sorts a step's evaluations and drops the duplicates, as an Observer expects them.
inline void normalise(std::vector<Evaluation>& evaluations) {
    std::ranges::sort(evaluations);
    evaluations.erase(std::ranges::unique(evaluations).begin(), evaluations.end());
}

struct TargetInfo {
    std::string kind;
    bool is_virtual = false;
    bool can_measure = false;
};

/// Where a target delivers its results. Tests are numbered by their place in the batch, and finish in order.
struct Observer {
    /// Receives each step's evaluations, sorted and without duplicates. Leave it empty to measure nothing.
    std::function<void(std::size_t test, std::uint64_t step, std::span<const Evaluation>)> on_step;
    /// Receives the outputs sampled in each step of a finished test.
    std::function<void(std::size_t test, Trace outputs)> on_response;
};

/// Something that runs tests on a design. Every test starts from power-up, whatever ran before it.
class Target {
public:
    Target() = default;
    Target(const Target&) = delete;
    Target& operator=(const Target&) = delete;
    virtual ~Target() = default;

    [[nodiscard]] virtual TargetInfo info() const = 0;
    /// Throws Error if the target fails. The tests that finished before that have been delivered.
    virtual void run(std::span<const Test> tests, const Observer& observer) = 0;
};

}  // namespace hilt
