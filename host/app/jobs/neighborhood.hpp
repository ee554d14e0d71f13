#pragma once

// The jobs that use neighborhoods of the input. Like those of jobs.hpp, they throw Error.

#include "host/app/jobs/jobs.hpp"
#include "host/generate/neighborhood/options.hpp"

namespace hilt {

/// The tests that a user gives: words if there are any, and else a vector file.
struct GivenTests {
    fs::path vectors;
    automata::GivenWords words;
    const automata::Loaded* automaton = nullptr;  ///< Needed for words.
};

/// Runs and judges all the tests, and shows which inputs were used by those that the question is about.
Report run_explained(const SessionOptions& options, const GivenTests& given, const neighborhood::Question& question,
                     double timeout);

/// Runs and judges the tests, and each of them `times` more with its free bits refilled.
Report run_varied(const SessionOptions& options, const GivenTests& given, std::size_t times,
                  const SearchLimits& limits);

}  // namespace hilt
