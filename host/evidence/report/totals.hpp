#pragma once

// The counts and the verdict, worked out in one place for report.json, the summary and the exit status.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "host/evidence/report/report.hpp"

namespace hilt {

struct Totals : Tallies {
    Tally state_pairs;  ///< Classes in abstract states.
    std::uint64_t steps = 0;
    std::uint64_t mismatches = 0;
};

/// What the checks of the outputs showed.
enum class Checks : std::uint8_t {
    passed,      ///< An oracle compared at least one bit, and none differed.
    failed,      ///< At least one differed.
    unchecked,   ///< Nothing judged the outputs.
    incomplete,  ///< None differed, but a board failed before all tests had run.
};

/// Counts everything in the report.
Totals totals_of(const Report& report);

/// "failed", "not run", "passed" if an oracle compared some bit of it or its testbench says so, else "unchecked".
const char* verdict_of(const TestResult& result);

/// The reason of a hole that the tests would cover if all had passed.
inline constexpr std::string_view only_failing_tests = "only tests that failed reach it, and those earn no coverage";
/// The reason of a hole for which another shard has the test.
inline constexpr std::string_view in_another_shard = "its test is in another shard";

/// `passed` only if something other than the design itself said what the outputs should be.
Checks verdict_of(const Report& report);

/// `part` as a percentage of `whole`, rounded down to one decimal. There is no share of nothing.
std::optional<double> percent(std::uint64_t part, std::uint64_t whole);

/// Whether closure is under the limit. A design with no objectives misses any limit above 0, and so
/// does a report with a blocker.
bool misses_closure(const Report& report, std::optional<double> fail_under);

/// `tool_failed` if the run ended early, `check_failed` on a mismatch or missed closure, else `passed`.
ExitStatus exit_status(const Report& report, std::optional<double> fail_under);

/// The word used in report.json and in the summary.
std::string to_text(Checks verdict);

}  // namespace hilt
