#include <regex>

#include "tests/boards/board_user.hpp"

using namespace hilt;
using namespace hilt::testing;

namespace {

/// Generates a suite, then runs it on the board, with probes or without. Returns the board's report.
Json check_same_results(const fs::path& design, bool probes, const Words& more = {}, bool runs_twice = false) {
    const User user;
    const Words source = Words{(source_folder() / design).string()} + more;
    user.type(Words{"mcdc"} + source);
    const Json simulated = user.report();
    std::string suite = user.read("hilt-out/vectors.csv");
    if (runs_twice)
        suite +=
            std::regex_replace(suite.substr(suite.find("\nt0,")), std::regex("\nt([0-9]+),"), "\nagain$1,").substr(1);
    user.write("suite.csv", suite);

    const Words run = Words{"run", "--vectors", "suite.csv"} + source + on_board();
    user.type(probes ? run + Words{"--probes"} : run);
    const Json report = user.report();
    CHECK(report["summary"]["verdict"] == simulated["summary"]["verdict"]);
    CHECK(report["target"] == Json{{"kind", "board"}, {"virtual", true}});
    CHECK(report["board"]["matches_simulation"] == true);
    CHECK(report["board"]["compared_bits"] > 0);
    CHECK(report["board"]["coverage_from"] == (probes ? "board" : "simulation"));
    CHECK(report["branches"][0]["taken"]["target"] == (probes ? "board" : "verilator"));
    CHECK(coverage_in(report) == coverage_in(simulated));
    return report;
}

}  // namespace

TEST_CASE("the interlock gives the same responses and coverage on a board, back to back", "[slow]") {
    if (passed_on_virtual_board()) return;
    const fs::path model = source_folder() / "examples/interlock/interlock_model.cpp";
    const Json report = check_same_results("examples/interlock/interlock.sv", true, {"--model", model.string()}, true);
    CHECK(report["tests"].size() > 1);
    CHECK(report["board"]["restarts"] == 0);
}

TEST_CASE("the watchdog gives the same responses and coverage on a board, and its long wait is one burst", "[slow]") {
    if (passed_on_virtual_board()) return;
    const Json report = check_same_results("tests/cases/watchdog.sv", true);
    CHECK(report["summary"]["steps"] > 20'000);
    CHECK(report["board"]["frequency"] == 12e6);
    for (const Json& test : report["board"]["tests"]) CHECK(test["unbroken"] == true);
}

TEST_CASE("the UART, which has no reset, gives the same responses and coverage on a board in one test", "[slow]") {
    if (passed_on_virtual_board()) return;
    const Json report = check_same_results("tests/cases/uart.v", false);
    CHECK(report["tests"].size() == 1);
    CHECK(report["board"]["restarts"] == 0);
}
