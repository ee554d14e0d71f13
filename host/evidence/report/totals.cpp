#include "host/evidence/report/totals.hpp"

#include <algorithm>

namespace hilt {

Totals totals_of(const Report& report) {
    Totals totals{tallies_of(report.coverage)};
    for (std::size_t i = 0; report.classes && i < report.classes->states.size(); ++i) {
        for (const ClassResults::Cell& cell : report.classes->states[i].cells) totals.state_pairs.add(cell.status);
    }
    for (std::size_t test = 0; test < report.tests.size(); ++test) totals.steps += report.steps_of(test);
    for (const Failure& failure : report.failures) totals.mismatches += failure.mismatch_count;
    return totals;
}

const char* verdict_of(const TestResult& result) {
    if (result.has_failed) return "failed";
    if (!result.has_finished) return "not run";
    return result.checked_bits > 0 || result.is_vouched ? "passed" : "unchecked";
}

Checks verdict_of(const Report& report) {
    const auto says = [&](std::string Section::* what) {
        return std::ranges::any_of(report.sections, [&](const Section& section) { return !(section.*what).empty(); });
    };
    if (!report.failures.empty() || says(&Section::failed)) return Checks::failed;
    if (report.ended_early() || says(&Section::incomplete)) return Checks::incomplete;
    if (says(&Section::passed)) return Checks::passed;
    return report.oracle == OracleKind::recorded || report.checked_bits == 0 ? Checks::unchecked : Checks::passed;
}

std::optional<double> percent(std::uint64_t part, std::uint64_t whole) {
    if (whole == 0) return std::nullopt;
    const std::uint64_t tenths = part * 1000 / whole;
    return static_cast<double>(tenths) / 10;
}

bool misses_closure(const Report& report, std::optional<double> fail_under) {
    if (!fail_under) return false;
    const Tally all = totals_of(report).objectives;
    if (all.total() == 0 || !report.blocker.empty()) return *fail_under > 0;
    // One division of exact numbers rounds as the limit's own digits did, so a closure at the limit meets it.
    return static_cast<double>(all.closed() * 100) / static_cast<double>(all.total()) < *fail_under;
}

ExitStatus exit_status(const Report& report, std::optional<double> fail_under) {
    if (report.ended_early() || verdict_of(report) == Checks::incomplete) return ExitStatus::tool_failed;
    const bool failed = verdict_of(report) == Checks::failed || misses_closure(report, fail_under);
    return failed ? ExitStatus::check_failed : ExitStatus::passed;
}

std::string to_text(Checks verdict) {
    if (verdict == Checks::incomplete) return "incomplete";
    return verdict == Checks::passed ? "passed" : verdict == Checks::failed ? "failed" : "unchecked";
}

}  // namespace hilt
