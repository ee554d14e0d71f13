#pragma once

#include <utility>
#include <vector>

#include "hil/core/target.hpp"

namespace hilt::testing {

/// All that a target delivered.
struct Results {
    std::vector<Trace> responses;
    std::vector<std::vector<Evaluation>> steps;

    friend bool operator==(const Results&, const Results&) = default;
};

/// Runs the tests as one batch.
inline Results run(Target& target, const std::vector<Test>& tests, bool measure) {
    Results results;
    Observer observer{
        .on_response = [&](std::size_t, Trace outputs) { results.responses.push_back(std::move(outputs)); }};
    if (measure) {
        observer.on_step = [&](std::size_t, std::uint64_t, auto seen) {
            results.steps.emplace_back(seen.begin(), seen.end());
        };
    }
    target.run(tests, observer);
    return results;
}

}  // namespace hilt::testing
