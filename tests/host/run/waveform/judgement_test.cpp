// A test's verdict, from its log and from the JUnit files of cocotb and VUnit.

#include <catch2/generators/catch_generators.hpp>

#include "tests/host/run/waveform/bench.hpp"
#include "tests/support/diagnoses.hpp"

namespace hilt::testing {
namespace {

class Judge : public Bench {
public:
    Judge() {
        for (const std::string& name : {std::string("tb.vcd"), std::string("other.vcd"), vunit_waveform()}) {
            write(name, R"($scope module vote $end $var wire 1 a a $end $var wire 1 b b $end $var wire 1 c c $end
                $var wire 1 y y $end $upscope $end $enddefinitions $end #0 1a 1b 0c 1y #1 0a 0y #2
)");
        }
    }

    static std::string vunit_waveform() {
        return "vunit_out/test_output/lib.tb_vote.two_of_three_" + std::string(40, 'a') + "/ghdl/wave.vcd";
    }

    std::string judge(std::vector<std::string> more, int status) const {  // NOLINT(*-use-nodiscard)
        more.insert(more.begin(), {"vote.sv", "--vcd", "tb.vcd"});
        return measure_with(more, status);
    }

    // NOLINTNEXTLINE(*-use-nodiscard)
    std::string by_log(const std::string& log, int status, const std::string& pass = "^all \\d+ passed$") const {
        write("sim.log", log);
        return judge({"--log", "sim.log", "--pass-pattern", pass, "--fail-pattern", "wrong"}, status);
    }

    [[nodiscard]] Json verdict(std::size_t test = 0) const { return report().at("tests").at(test).at("verdict"); }
};

std::string cocotb_results(std::string_view second) {
    return fmt::format(R"(<testsuites name="results"><testsuite name="all" package="all">
        <property name="random_seed" value="1" />
        <testcase name="first" classname="test_vote" file="test_vote.py" lineno="3" time="0.1" sim_time_ns="1.0" />
        <testcase name="second" classname="test_vote" time="0.1" sim_time_ns="1.0">{}</testcase>
        </testsuite></testsuites>)",
                       second);
}

}  // namespace

TEST_CASE("a waveform is unchecked, and earns coverage, until its log passes it") {
    const Judge user;
    CHECK_THAT(user.judge({}, 0), ContainsSubstring("UNCHECKED") && ContainsSubstring("--pass-pattern"));
    CHECK(user.statuses("a && b || c") == "covered unknown unknown");
    user.write("sim.log", "terror\nMismatch at 3\nall 2 passed\n");
    CHECK_THAT(
        user.judge({"--log", "sim.log", "--fail-pattern", "wrong"}, 0),
        ContainsSubstring("UNCHECKED") && ContainsSubstring("sim.log:2: Mismatch") && !ContainsSubstring("terror"));
    CHECK_THAT(user.by_log("start\r\nall 2 passed\r\n", 0), ContainsSubstring("PASSED"));
    CHECK(user.entry().at("judgement").at("log").at("pass") == Json{{"line", 2}, {"text", "all 2 passed"}});
    user.type({"merge", "hilt-out", "--out", "merged"});
    CHECK_THAT(user.type({"check", "merged"}), ContainsSubstring("its verdict is 'passed'"));
    user.write("kept.csv", user.vectors());
    CHECK_THAT(user.type({"run", "vote.sv", "--vectors", "kept.csv"}), ContainsSubstring("UNCHECKED"));
}

TEST_CASE("a log fails a test by its fail pattern, by a simulator's error, or by lacking its pass pattern") {
    const Judge user;
    user.by_log(GENERATE("all 2 passed\nwrong\n", "ERROR: tb.v:3: no\nall 2 passed", "", "not all 2 passed\n",
                         "[5] %Error: tb.v:3: Assertion failed\nall 2 passed\n"),
                1);
    CHECK(user.verdict() == "failed");
    CHECK(user.report().at("summary").at("covered") == 0);
}

TEST_CASE("a simulator's error fails a test wherever it stands in its line") {
    const Judge user;
    const std::string line = GENERATE("checking... ERROR: tb.v:3: no", "stepERROR: tb.v:3: no",
                                      "\x1b[31mERROR\x1b[0m: tb.v:3: no", "Error: no", "UVM_ERROR tb.sv(3) @ 10: no",
                                      "UVM_FATAL @ 0: no", "# UVM_ERROR :    2", "xmsim: *E,ASRTST (tb.v,3)");
    user.by_log(line + "\nall 2 passed\n", 1);
    CHECK(user.entry().at("judgement").at("log").at("failure").at("line") == 1);
}

TEST_CASE("a count of no errors fails no test, and a simulator's notice passes none") {
    const Judge user;
    user.by_log("UVM_ERROR :    0\nUVM_FATAL :    0\nErrors: 0\nError: 0\n\x1b[32mall 2 passed\x1b[0m\n", 0);
    CHECK(user.verdict() == "passed");
    const std::string notice = "VCD info: dumpfile bypass.vcd opened for output.\npass.v:3: $finish called at 5 (1s)\n";
    user.by_log(notice, 1, "(?i)pass");
    user.by_log(notice + "PASS\n", 0, "(?i)pass");
    CHECK(user.entry().at("judgement").at("log").at("pass").at("line") == 3);
}

TEST_CASE("a waveform that is named after one of cocotb's cases has all that ran with it") {
    const Judge user;
    user.write("first.vcd", user.read("tb.vcd"));
    for (const auto& [second, status] : {std::pair("<failure/>", 1), std::pair("<skipped/>", 0)}) {
        user.write("results.xml", cocotb_results(second));
        user.measure_with({"vote.sv", "--vcd", "first.vcd", "--verdicts", "results.xml"}, status);
        CHECK(user.verdict() == (status == 0 ? "passed" : "failed"));
    }
}

TEST_CASE("a pass in the log does not outweigh a mismatch or a truncated waveform") {
    const Judge user;
    std::string text = user.read("tb.vcd");
    user.write("tb.vcd", text + "b1");
    user.by_log("all 2 passed\n", 3);
    user.write("tb.vcd", text.replace(text.find("0y"), 2, "1y"));
    user.by_log("all 2 passed\n", 1);
}

TEST_CASE("all of a long log counts, however long its lines are", "[slow]") {
    const Judge user;
    const std::string filler = std::string(9'000'000, 'a') + "\n";
    user.by_log("wrong\n" + filler + "all 2 passed\n", 1);
    user.by_log(filler + "all 2 passed\n", 0, ".*passed");
    CHECK_THAT(user.type({"check", "hilt-out"}), ContainsSubstring("too long for the bundle"));
    CHECK_THAT(user.by_log(filler, 2, "(a|aa)+(b|c)"), ContainsSubstring("sim.log:1: error"));
}

TEST_CASE("cocotb's results pass a waveform only if all their cases have passed") {
    const auto [second, status, verdict] =
        GENERATE(table<std::string, int, std::string>({{"", 0, "passed"},
                                                       {"<skipped />", 0, "unchecked"},
                                                       {"<failure message='no' />", 1, "failed"},
                                                       {"<error />", 1, "failed"}}));
    const Judge user;
    user.write("results.xml", cocotb_results(second));
    user.judge({"--verdicts", "results.xml"}, status);
    CHECK(user.verdict() == verdict);
    CHECK(user.report().at("summary").at("verdict") == verdict);
}

TEST_CASE("each of VUnit's cases judges its own waveform") {
    const Judge user;
    user.write("vunit.xml", R"(<testsuite name="testsuite" errors="0" failures="1" skipped="0" tests="2">
        <testcase classname="lib.tb_vote" name="two of three" time="0.1"><system-out>fine</system-out></testcase>
        <testcase classname="lib.tb_vote" name="tb"><system-out /><failure message="Failed" /></testcase></testsuite>)");
    user.judge({"--vcd", Judge::vunit_waveform(), "--verdicts", "vunit.xml"}, 1);
    CHECK(user.verdict(0) == "failed");
    CHECK(user.verdict(1) == "passed");
    user.write("stray.xml", R"(<testsuite errors="1"><testcase name="tb" /></testsuite>)");
    user.judge({"--verdicts", "stray.xml"}, 1);
    CHECK_THAT(user.type({"measure", "vote.sv", "--vcd", "other.vcd", "--verdicts", "vunit.xml"}, 2),
               Diagnoses("[unknown-test] 'other'"));
}

TEST_CASE("what cannot judge a test is refused") {
    const Judge user;
    CHECK_THAT(user.by_log("", 2, "("), Diagnoses("[bad-regex] --pass-pattern"));
    CHECK_THAT(user.by_log("", 2, "ok|"), Diagnoses("[empty-match]"));
    CHECK_THAT(user.judge({"--pass-pattern", "ok"}, 2), ContainsSubstring("--log"));
    CHECK_THAT(user.judge({"--vcd", "other.vcd", "--log", "sim.log"}, 2), Diagnoses("[log-count] 1 log | 2 waveforms"));
    CHECK_THAT(user.judge({"--log", "none.log"}, 2), ContainsSubstring("none.log"));
    for (const std::string& text :
         {cocotb_results("").substr(0, 250), std::string("<testsuites/>"), std::string("<a/>")}) {
        user.write("results.xml", text);
        CHECK_THAT(user.judge({"--verdicts", "results.xml"}, 2), ContainsSubstring("results.xml"));
    }
}

TEST_CASE("a project's logs do not judge other waveforms") {
    const Judge user;
    user.write("results.xml", cocotb_results(""));
    user.write("hilt.toml", "design = ['vote.sv']\nvcd = ['tb.vcd']\nverdicts = ['results.xml']\n");
    CHECK_THAT(user.type({"measure"}), ContainsSubstring("PASSED"));
    CHECK_THAT(user.type({"measure", "--vcd", "other.vcd"}), ContainsSubstring("UNCHECKED"));
}

TEST_CASE("hilt check rejects a pass that the log or the cases do not give") {
    const Judge user;
    const auto forge = [&](const char* where, const Json& value) {
        Json forged = user.report();
        forged["tests"][0]["verdict"] = forged["summary"]["verdict"] = "passed";
        forged["measure"][0]["judgement"][Json::json_pointer(where)] = value;
        user.write("hilt-out/report.json", forged.dump());
        return user.type({"check", "hilt-out"}, 1);
    };
    user.write("results.xml", cocotb_results("<skipped/>"));
    user.judge({"--verdicts", "results.xml"}, 0);
    CHECK_THAT(forge("/reason", "none"), ContainsSubstring("has the verdict 'passed', but"));
    CHECK_THAT(forge("/verdict", "passed"), ContainsSubstring("do not make test"));
    CHECK_THAT(forge("/cases/1/status", "passed"), ContainsSubstring("no such case"));
    user.by_log("all 2 passed\n", 0);
    CHECK_THAT(forge("/log/fail_pattern", "all"), ContainsSubstring("matches its fail pattern"));
    CHECK_THAT(forge("/log/pass_pattern", "none"), ContainsSubstring("does not match its pass pattern"));
}

}  // namespace hilt::testing
