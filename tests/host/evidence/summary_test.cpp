#include "host/evidence/views/summary.hpp"

#include <algorithm>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "host/evidence/report/totals.hpp"
#include "host/evidence/views/holes.hpp"
#include "host/model/text/terminal.hpp"
#include "tests/host/evidence/sample_report.hpp"

namespace hilt {
namespace {

using Catch::Matchers::ContainsSubstring;
using testing::sample_report;

bool says_passed(const Report& report, std::optional<double> fail_under = {}) {
    return ContainsSubstring("passed", Catch::CaseSensitive::No).match(to_summary(report, {.fail_under = fail_under}));
}

/// A report with only branches of one arm, of which `unknown` are not covered.
Report report_of_arms(std::size_t total, std::size_t unknown) {
    Report report;
    report.points = {sample_report().points[1]};
    report.coverage.assign(total, {{ObjectiveKind::branch}, Status::covered});
    for (std::size_t i = 0; i < unknown; ++i) report.coverage[i].status = Status::unknown;
    return report;
}

TEST_CASE("the summary shows the design, the holes, the totals and the verdict") {
    CHECK(to_summary(sample_report(), {.files = {"out", "report.json", "vectors.csv"}}) ==
          R"(design      top (3 inputs, 1 output)
clock       clk, rising edge
reset       rst_n, active low, asynchronous, held for 1 step
power-up    1 register without reset, assumed to start at 0: top.count

a.v:2:6: unknown: condition 'a'
     2 | if (a && FAST || c)
       |     ^
  reason: no pair was found

a.v:2:11: unreachable: condition 'FAST'
     2 | if (a && FAST || c)
       |          ^^^^
  reason: constant parameter

             total   covered  unreachable   unknown
conditions       3         1            1         1
branches         3         3            0         0

coverage    83.3% closure, 66.6% covered (masking MC/DC and branches)
skipped     1 construct not analysed and not counted; see report.json
tests       1 test, 3 steps, run on verilator
results     out/report.json, out/vectors.csv

PASSED: 8 output bits matched the model, but 1 objective is unknown
)");
}

TEST_CASE("only a run whose outputs were judged, and which meets its limit, has passed") {
    Report report = sample_report();
    CHECK(says_passed(report, 83.3));
    CHECK(exit_status(report, 83.3) == ExitStatus::passed);
    CHECK_FALSE(says_passed(report, 83.4));
    CHECK(exit_status(report, 83.4) == ExitStatus::check_failed);

    SECTION("recorded") {
        report.oracle = OracleKind::recorded;
        CHECK_THAT(to_summary(report), ContainsSubstring("UNCHECKED: the outputs were only recorded"));
        CHECK(exit_status(report, {}) == ExitStatus::passed);
    }
    SECTION("no bits") {
        report.checked_bits = 0;
        CHECK_THAT(to_summary(report), ContainsSubstring("UNCHECKED: no output bit was compared"));
    }
    SECTION("a mismatch") {
        testing::add_failure(report, "t0");
        CHECK_THAT(
            to_summary(report, {.files = {.folder = "out", .failures = {{"f.csv", "f.vcd"}}}, .brief = true}),
            ContainsSubstring("mismatch: test t0, step 2, port y: expected 0b1x0x (model), actual 0x3\n"
                              "  and 4 more in this test\n  shrunk to 1 step: out/f.csv\n  waveform: out/f.vcd\n"));
        CHECK(exit_status(report, {}) == ExitStatus::check_failed);
    }
    CHECK_FALSE(says_passed(report));
}

TEST_CASE("shares are never rounded up, and there is no share of nothing") {
    CHECK_THAT(to_summary(report_of_arms(100'000, 1)), ContainsSubstring("99.9% closure, 99.9% covered"));
    CHECK(misses_closure(report_of_arms(100'000, 1), 100));
    CHECK_FALSE(misses_closure(report_of_arms(1000, 1), 99.9));
    CHECK_THAT(to_summary(Report{}), ContainsSubstring("nothing to measure") && !ContainsSubstring("%"));
    CHECK(misses_closure(Report{}, 100));
    CHECK_FALSE(misses_closure(Report{}, 0));
}

TEST_CASE("a branch is folded only into a hole of its own status") {
    Report report = sample_report();
    report.coverage[3] = {.objective = Objective::of(Branch{0, true}), .finding = {.reason = "never true"}};
    CHECK(subject_of(holes_of(report).at(0)) == "condition 'a' and the true branch");
    report.coverage[0] = report.coverage[1];
    report.coverage[0].objective.index = 0;
    const std::vector<Hole> holes = holes_of(report);
    REQUIRE(holes.size() == 2);
    CHECK(holes[0].status == Status::unknown);
    CHECK(subject_of(holes[0]) == "the true branch of 'a && FAST || c'");
    CHECK(subject_of(holes[1]) == "conditions 'a', 'FAST'");
}

TEST_CASE("instances are folded, and long lists are cut") {
    Report report = sample_report();
    for (std::size_t i = 0; i < 40; ++i) {
        report.points.push_back(report.points[0]);
        report.points.back().instance = "top.u" + std::to_string(i);
        if (i >= 10) report.points.back().place.line = 10 + i;
        for (std::size_t row = 0; row < 3; ++row) {
            report.coverage.push_back(report.coverage[row]);
            report.coverage.back().objective.point = static_cast<PointId>(report.points.size() - 1);
        }
    }
    std::ranges::sort(report.coverage, {}, &ObjectiveResult::objective);
    CHECK_THAT(to_summary(report), ContainsSubstring("in 11 instances: top, top.u0, top.u1 and 8 more") &&
                                       ContainsSubstring("... and 6 more unknown holes in report.json") &&
                                       ContainsSubstring("... and 21 more unreachable holes in report.json"));
}

TEST_CASE("marks stay under their condition") {
    Point point{.place = {"a.v", 1, 1}, .conditions = {{"ready", {"a.v", 1, 204}}}};
    const Hole hole{.point = &point, .conditions = {0}};
    point.source_line = "é" + std::string(200, 'w') + " ready;";
    const MarkedLine line = marked_line(hole);
    CHECK(line.text == "..." + std::string(29, 'w') + " ready;");
    CHECK(line.marks == std::string(33, ' ') + "^^^^^");
    point.source_line = std::string(203, ' ') + "`MACRO";
    CHECK(marked_line(hole).marks.empty());
}

TEST_CASE("a cut search and a missing equivalence proof are stated") {
    Report report = sample_report();
    report.search->end = SearchEnd::time_out;
    report.equivalence = Equivalence::undecided;
    CHECK_THAT(to_summary(report), ContainsSubstring("time-out of 60 s") && ContainsSubstring("not proved"));
    report.search->end = SearchEnd::interrupted;
    CHECK_THAT(to_summary(report, {.brief = true}), ContainsSubstring("interrupted after 0.5 s"));
}

TEST_CASE("only hilt's own colours reach the terminal") {
    Report report = sample_report();
    report.points[0].source_line += "\x1b[2J";
    testing::add_failure(report, "\x1b[2J\nname");
    CHECK_THAT(to_summary(report), !ContainsSubstring("\x1b") && ContainsSubstring("test ?[2J name"));
    CHECK_THAT(to_summary(report, {.colour = true}),
               ContainsSubstring("\x1b[31mFAILED\x1b[0m") && !ContainsSubstring("\x1b[2J"));
    CHECK(printable("é\t\x9b\xc2\x9b\r\n") == "é ??? ");
}

}  // namespace
}  // namespace hilt
