#pragma once

// Runs on a board the tests that simulation has already run, and records how that went.

#include <future>

#include "host/run/board_image.hpp"
#include "host/run/examiner.hpp"
#include "host/run/meter.hpp"
#include "host/run/session.hpp"

namespace hilt {

/// What simulation found for one test.
struct Simulated {
    Expectation expectation;
    MaskedTrace response;
};

class BoardSession {
public:
    /// Finds the board, and starts to build its image. The design and the options, which have a board, must outlive it.
    BoardSession(const Design& design, const SessionOptions& options);

    /// Throws what the build threw, if it has ended.
    void check_build() const;

    /// Runs the report's tests, and adds `board` to it. If the board fails once it is connected, that is recorded
    /// there and not thrown. With probes, `meter` gets the evaluations.
    void run(Report& report, std::vector<Simulated> simulated, Examiner& examiner, const Meter& meter);

private:
    const Design& design_;
    const SessionOptions& options_;
    const BoardOptions& board_options_;
    Board board_;
    UsbDevice device_;
    std::shared_future<BoardImage> image_;
};

}  // namespace hilt
