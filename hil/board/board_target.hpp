#pragma once

#include <functional>
#include <vector>

#include "hil/board/connection.hpp"
#include "hil/core/probe_layout.hpp"
#include "hil/core/target.hpp"

namespace hilt {

/// Where a board delivers its results. Tests are numbered by their place in the batch, and finish in order.
struct Observer {
    std::function<void(std::size_t test, std::uint64_t step, std::span<const Evaluation>)> on_step;
    std::function<void(std::size_t test, Trace outputs)> on_response;
};

/// Runs tests on an FPGA, back to back.
class BoardTarget {
public:
    /// Says whether a test's results could depend on what ran before it. The FPGA is reconfigured for each that could;
    /// in the others, outputs that the test does not check may differ from those of a design at power-up.
    using NeedsPowerUp = std::function<bool(const Test&)>;

    /// Connects at once. With `probes`, the image is of an instrumented design, and the target can measure.
    BoardTarget(BoardSetup setup, std::optional<ProbeLayout> probes, NeedsPowerUp needs_power_up);

    [[nodiscard]] TargetInfo info() const;
    void run(std::span<const Test> tests, const Observer& observer);

    /// How often run() would reconfigure the FPGA for these tests.
    [[nodiscard]] std::size_t restarts_for(std::span<const Test> tests) const;
    [[nodiscard]] std::size_t restarts() const { return restarts_; }
    /// For each finished test of the latest batch: whether it ran on consecutive cycles of the design's clock.
    [[nodiscard]] const std::vector<bool>& unbroken() const { return unbroken_; }
    [[nodiscard]] const Connection& connection() const { return connection_; }

private:
    void stream_tests(std::span<const Test> tests, std::size_t first, const Observer& observer);
    void deliver(std::size_t test, Trace response, const Observer& observer) const;

    Connection connection_;
    std::optional<ProbeLayout> probes_;
    NeedsPowerUp needs_power_up_;
    bool at_power_up_;
    std::size_t restarts_ = 0;
    std::vector<bool> unbroken_;
};

}  // namespace hilt
