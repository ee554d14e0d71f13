#include "host/evidence/exports/verdict.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/evidence/report/approach.hpp"
#include "host/evidence/views/holes.hpp"
#include "host/evidence/views/omission_notes.hpp"
#include "host/model/text/terminal.hpp"

namespace hilt {

CheckOutcome run_verdict(const Report& report, std::optional<double> fail_under) {
    Checks checks = verdict_of(report);
    std::vector<std::string> reasons;
    if (misses_closure(report, fail_under))
        reasons.push_back(fmt::format("closure does not meet --fail-under {}", *fail_under));
    if (!report.failures.empty()) reasons.push_back(counted(report.failures.size(), "test") + " had a mismatch");
    if (report.ended_early()) reasons.push_back("the run ended early: " + report.board->failure->message);
    if (checks == Checks::unchecked) reasons.emplace_back("nothing judged the outputs");
    if (checks == Checks::passed && report.checked_bits > 0)
        reasons.push_back(counted(report.checked_bits, "output bit") + " matched");
    for (const Section& section : report.sections) {
        if (!section.incomplete.empty()) reasons.push_back(section.incomplete);
        if (!section.failed.empty()) reasons.push_back(section.failed);
        if (checks == Checks::passed && !section.passed.empty()) reasons.push_back(section.passed);
        if (!section.caveat.empty()) reasons.push_back(section.caveat);
    }
    if (std::string caveat = omission_caveat(report.omissions); !caveat.empty()) reasons.push_back(std::move(caveat));
    if (report.target.is_virtual) reasons.emplace_back(virtual_board_caveat);
    if (const auto [index, count] = report.shard; count > 1)
        reasons.push_back(fmt::format("this is only shard {} of {}", index + 1, count));
    if (checks != Checks::incomplete && misses_closure(report, fail_under)) checks = Checks::failed;
    return {checks, fmt::format("{}", fmt::join(reasons, "; "))};
}

std::string describe(const Mismatch& mismatch) {
    const std::string cause = mismatch.cause.empty() ? "" : fmt::format("; {}; {}", mismatch.cause, mismatch.cure);
    return fmt::format("step {}: {} is {}, but {} was expected ({}){}", mismatch.step, mismatch.port,
                       to_text(mismatch.seen()), to_text(mismatch.expected), mismatch.source, cause);
}

std::string describe(const Finding& finding) {
    if (finding.waiver && finding.proof == ProofMethod::none) return to_text(*finding.waiver);
    if (finding.assumptions.empty()) return whole_reason(finding);
    return fmt::format("{} (assuming {})", finding.reason, fmt::join(finding.assumptions, "; "));
}

std::string outcome_name(const Report& report, Objective branch) {
    if (report.points[branch.point].is_arm()) return "arm";
    return branch.branch().outcome ? "true" : "false";
}

}  // namespace hilt
