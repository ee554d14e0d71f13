#include "host/check/assess/assessment.hpp"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "host/check/assess/cases.hpp"
#include "host/check/assess/reports.hpp"
#include "tests/support/workspace.hpp"

namespace hilt::assess {
namespace {

using Catch::Matchers::ContainsSubstring;
using testing::Workspace;

/// The built-in answers of the first run, with one piece of text replaced.
std::string first_run_with(const std::string& right, const std::string& wrong) {
    std::string answers(built_in_answers());
    answers.erase(answers.find("[[run]]", answers.find("[[run.case]]")));
    REQUIRE_THAT(answers, ContainsSubstring(right));
    return answers.replace(answers.find(right), right.size(), wrong);
}

/// What an assessment that must fail shows.
std::string failure_of(const std::string& answers) {
    const Workspace work;
    std::string shown;
    const auto show = [&](const std::string& line) { shown += line + '\n'; };
    CHECK(run_assessment(testing::hilt_program(), answers, work.path(), show) == ExitStatus::check_failed);
    return shown;
}

}  // namespace

TEST_CASE("hilt assess gets the known answer of every case, and keeps the record", "[slow]") {
    const Workspace work;
    work.write("hilt.toml", "top = 'the_users_own'");
    const ProcessResult result = work.hilt({"assess", "--out", "kept"});
    CHECK(result.exit_code == 0);
    for (const std::string name :
         {// Faults that other coverage tools have shipped.
          "continuous-assignment", "loop-iterations", "one-arm-a-step", "lookup-table", "unread-result", "side-effect",
          "constant-conditions", "outer-negation", "merge-with-itself", "merge-two-runs",
          // hilt's own claims.
          "outcomes-are-not-pairs", "masking", "unique-cause", "unknown-bits", "combinational-proof", "induction-proof",
          "pdr-proof", "deep-state-missed", "deep-state-reached", "planted-bug", "failing-test", "honest-coverage",
          "honest-proofs", "forged-status"}) {
        CHECK_THAT(result.output, ContainsSubstring("\nok      " + name + " "));
    }
    CHECK_THAT(result.output, ContainsSubstring("Verilator 5") && ContainsSubstring("Yosys 0") &&
                                  ContainsSubstring("PASSED: 24 of 24"));
    CHECK(work.read("kept/assessment.txt") == result.output);
    CHECK(work.read("kept/answers.toml") == built_in_answers());
}

TEST_CASE("a planted wrong answer fails its case, and no other") {
    CHECK_THAT(failure_of(first_run_with("[1, 0, 2, 0]", "[1, 0, 1, 0]")),
               ContainsSubstring("FAILED  continuous-assignment") &&
                   ContainsSubstring("decisions.conditions.pair.step should be [1,0,1,0], but is [1,0,2,0]") &&
                   ContainsSubstring("FAILED: 6 of 7"));
}

TEST_CASE("a command that ends with another status fails all of its cases") {
    CHECK_THAT(
        failure_of(first_run_with("pairs.csv", "absent.csv")),
        ContainsSubstring("should exit with status 0, but ended with status 2") && ContainsSubstring("FAILED: 0 of 7"));
}

TEST_CASE("an answer is not given by what a report lacks") {
    const Workspace work;
    const Case known{.instance = "top.u", .answers = {{{"decisions", "status"}, {R"("covered")"}}}};
    const auto passes = [&](std::string_view report) {
        return differences(known, work.write("r.json", report)).empty();
    };
    CHECK(passes(R"({"decisions": [{"instance": "top.u", "status": "covered"}, {"instance": "top.v"}]})"));
    CHECK_FALSE(passes(R"({"decisions": [{"instance": "top.v", "status": "covered"}]})"));
    CHECK_FALSE(passes(R"({"decisions": [{"instance": "top.u", "status": "covered"}, {"instance": "top.u"}]})"));
    CHECK_FALSE(passes("{}"));
    CHECK_FALSE(passes(R"({"decisions": [)"));
    CHECK_FALSE(differences(known, work.path() / "absent.json").empty());
    CHECK_THROWS_WITH(read_runs(first_run_with("report.decisions", "reprot.decisions")), ContainsSubstring("reprot"));
}

TEST_CASE("hilt assess refuses other options, a folder in use and a broken tool") {
    const Workspace work;
    work.write("used/answers.toml", "mine");
    for (const std::vector<std::string>& words :
         std::vector<std::vector<std::string>>{{"assess", "a.sv"},
                                               {"assess", "--out"},
                                               {"assess", "--out=used"},
                                               {"assess", "--out", "used/answers.toml"}}) {
        CHECK(work.hilt(words).exit_code == 2);
    }
    CHECK(work.read("used/answers.toml") == "mine");
    const ProcessResult broken = run_process({.arguments = {testing::hilt_program().string(), "assess"},
                                              .environment = {{"HILT_CXX", (work.path() / "absent").string()}}});
    CHECK(broken.exit_code == 3);
    CHECK_THAT(broken.output, ContainsSubstring("HILT_CXX"));
}

TEST_CASE("docs/internals/assessment.md lists every case") {
    const std::string page = read_file(testing::source_folder() / "docs/internals/assessment.md");
    for (const Run& run : read_runs(built_in_answers())) {
        for (const Case& known : run.cases) CHECK_THAT(page, ContainsSubstring("| `" + known.name + "` |"));
    }
}

}  // namespace hilt::assess
