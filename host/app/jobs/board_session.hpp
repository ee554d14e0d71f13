#pragma once

// Runs on a board the tests that simulation has already run, and records how that went.

#include <future>

#include "host/app/jobs/jobs.hpp"
#include "host/run/pipeline/examiner.hpp"
#include "host/run/pipeline/meter.hpp"
#include "host/run/targets/board_image.hpp"

namespace hilt {

/// What simulation found for one test.
struct Simulated {
    Expectation expectation;
    MaskedTrace response;
};

class BoardSession {
public:
    /// Finds the board, and starts to build its image. All arguments must outlive it, and the options have a board.
    /// The report gains `board` when the first test runs. If the board fails after that, the failure is recorded there
    /// and not thrown, and no more tests run.
    BoardSession(const Design& design, const SessionOptions& options, Report& report);

    /// Throws what the build threw, if it has ended.
    void check_build() const;
    [[nodiscard]] bool has_failed() const { return report_.ended_early(); }

    /// `comparable` has the output bits that do not depend on earlier tests.
    using OnResponse = std::function<void(std::size_t test, const Trace& actual, const Trace& comparable)>;
    /// Runs tests, whose expected values say which outputs must be as they would be from power-up. With probes, a
    /// `meter` gets the evaluations.
    void play(std::span<const Test> tests, const OnResponse& on_response, const Meter* meter = nullptr);
    /// Runs and judges the report's tests.
    void run(std::vector<Simulated> simulated, Examiner& examiner, const Meter& meter);

private:
    void connect();

    const Design& design_;
    const SessionOptions& options_;
    const BoardOptions& board_options_;
    Report& report_;
    Board board_;
    UsbDevice device_;
    std::shared_future<BoardImage> image_;
    std::unique_ptr<BoardTarget> target_;
    std::function<bool(const Test&)> needs_power_up_;  ///< For the tests that are being played.
};

}  // namespace hilt
