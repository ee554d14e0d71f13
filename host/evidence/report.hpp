#pragma once

// Every result of a run. report.json and the terminal summary are views of this.

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "hil/core/interface.hpp"
#include "hil/core/target.hpp"
#include "hil/core/test.hpp"
#include "host/design/objectives.hpp"
#include "host/design/options.hpp"
#include "host/design/points.hpp"
#include "host/oracle/mismatch.hpp"

namespace hilt {

enum class Status : std::uint8_t { covered, unreachable, unknown };

/// Where a target measured an evaluation.
struct Sighting {
    std::size_t test = 0;  ///< An index into Report::tests.
    std::uint64_t step = 0;
    /// Which of the point's distinct evaluations in that step it was, from 0, in Evaluation's order.
    std::uint32_t ordinal = 0;
    Bits conditions;
    bool outcome = true;
};

struct ConditionResult {
    Status status = Status::unknown;
    std::optional<std::array<Sighting, 2>> pair;  ///< If covered: the condition false, then true.
    Finding finding;                              ///< If not.
};

struct BranchResult {
    Branch branch;
    Status status = Status::unknown;
    std::optional<Sighting> sighting;  ///< If covered.
    Finding finding;                   ///< If not.
};

struct Coverage {
    std::vector<std::vector<ConditionResult>> conditions;  ///< By point, then by condition.
    std::vector<BranchResult> branches;                    ///< In the order of branches_of().
};

/// A test in which a check failed.
struct Failure {
    std::vector<Mismatch> mismatches;  ///< The earliest ones, in order. Never empty.
    std::uint64_t mismatch_count = 0;  ///< All of them, listed or not.
    /// A short test that fails on the same port as the first mismatch, with its expected values; and its waveform.
    /// Both are empty for a failure past the number that one run shrinks.
    std::optional<Test> shrunk;
    std::string waveform;
};

enum class OracleKind : std::uint8_t {
    model,     ///< A C++ model, beside any expected values in the tests.
    vectors,   ///< The expected values in the user's file.
    recorded,  ///< Nothing judged the responses: the expected values are the design's own.
};

enum class Equivalence : std::uint8_t {
    proved,     ///< ABC proved that the instrumented copy equals the original.
    undecided,  ///< It did not finish, so the responses come from the original.
};

enum class SearchEnd : std::uint8_t {
    finished,     ///< Nothing was cut short, so the same seed gives the same suite.
    time_out,     ///< The time-out ended the search, or a part of it.
    interrupted,  ///< Ctrl-C did.
};

struct SearchSummary {
    std::uint64_t seed = 0;
    double timeout = 0;
    double seconds = 0;
    SearchEnd end = SearchEnd::finished;
};

struct Report {
    std::string command;  ///< "mcdc" or "run".
    std::string run;      ///< Names this run: a hash of the design, the tests and the target.
    TargetInfo target;
    Criterion criterion = Criterion::masking;
    OracleKind oracle = OracleKind::recorded;

    Interface interface;
    std::vector<std::string> sources;     ///< The files that were read, includes too.
    std::vector<std::string> defines;     ///< As given.
    std::vector<std::string> parameters;  ///< As given.
    PowerUp power_up = PowerUp::zero;
    std::vector<std::string> registers_without_reset;  ///< No initial value, and the opening steps do not define them.
    Equivalence equivalence = Equivalence::undecided;
    std::optional<SearchSummary> search;  ///< Absent when the tests were given.

    std::vector<Point> points;
    std::vector<Skipped> skipped;
    std::vector<Test> tests;  ///< With their expected values, as vectors.csv holds them.
    Coverage coverage;
    std::uint64_t checked_bits = 0;  ///< Output bits that the oracle compared, over all steps. 0 if `recorded`.
    std::vector<Failure> failures;
    std::vector<Diagnostic> warnings;
};

}  // namespace hilt
