#pragma once

// Tests that are too many to list leave only their sums, and those that fail.

#include <vector>

#include "host/run/judge/judge.hpp"

namespace hilt {

struct Unlisted {
    static constexpr std::size_t most_failures = 100;

    std::uint64_t tests = 0;
    std::uint64_t steps = 0;
    std::uint64_t end = 0;                         ///< The number after that of the last test.
    std::vector<std::vector<PlayedBlock>> failed;  ///< As Judged::pieces.
    Bits checked_outputs;                          ///< The caller takes it from the judge.
    std::uint64_t checked_bits = 0;                ///< Of the tests that passed, like the next.
    std::uint64_t compared_bits = 0;

    /// For Judge::on_test. False once a test has not finished, or too many have failed.
    bool add(Judged& judged) {
        if (!judged.has_finished) return false;
        ++tests;
        steps += judged.steps;
        end = judged.test + 1;
        if (!judged.has_failed()) {
            checked_bits += judged.verdict.checked_bits;
            compared_bits += judged.compared_bits;
        } else if (failed.size() < most_failures) {
            failed.push_back(std::move(judged.pieces));
        }
        return failed.size() < most_failures;
    }
};

}  // namespace hilt
