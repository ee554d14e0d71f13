#pragma once

// A design whose responses are known without any simulator, to try a board, its cable and the tools.

#include <cstdint>

#include "hil/board/connection.hpp"

namespace hilt {

/// 32 inputs and 32 outputs.
DesignModule selftest_design();

struct SelftestResult {
    std::uint64_t steps = 0;
    std::uint64_t wrong_steps = 0;
    bool burst_was_unbroken = false;   ///< For a test that fits the buffers.
    double seconds = 0;                ///< Of the longest test, by the host's clock.
    std::uint64_t streamed_steps = 0;  ///< In that test.
    std::size_t restarts = 0;
    LinkStatistics link;
};

/// Runs a burst, held vectors and a long stream, with a restart between them.
SelftestResult run_selftest(BoardSetup setup);

}  // namespace hilt
