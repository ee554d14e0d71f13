// What `hilt measure` once claimed of testbenches, and was false.

#include "tests/host/measure/bench.hpp"

namespace hilt::testing {
namespace {

class Claimant : public Bench {
public:
    explicit Claimant(const std::string& folder) { fs::copy(source_folder() / "tests/cases/claims" / folder, path()); }

    std::string run(std::vector<std::string> more = {}, int status = 0) const {  // NOLINT(*-use-nodiscard)
        more.insert(more.begin(), {"d.v", "--testbench", "tb.v"});
        return measure_with(more, status);
    }

    void measure_icarus(const std::string& waveform) const {
        REQUIRE(run_process({{"iverilog", "-g2012", "-o", "sim", "d.v", "tb.v"}, path()}).ok());
        REQUIRE(run_process({{"vvp", "-n", "sim"}, path()}).ok());
        fs::rename(path() / waveform, path() / "tb.vcd");
        measure_with({"d.v", "--vcd", "tb.vcd"}, 0);
    }
};

}  // namespace

TEST_CASE("claims: a design is measured with its testbench's parameters", "[slow]") {
    const Claimant user("bench-parameter");
    CHECK_THAT(user.run(), ContainsSubstring("from the testbench: -G CHECK=1"));
    const Json decisions = user.report().at("decisions");
    user.run({"-G", "CHECK=1"});
    CHECK(user.report().at("decisions") == decisions);
    CHECK_THAT(user.statuses("CHECK && b"), Catch::Matchers::EndsWith("unknown"));
    user.type({"mcdc", "d.v", "-G", "CHECK=1", "--from", "hilt-out", "--out", "closed", "--fail-under", "100"});
    CHECK_THAT(user.run({"-G", "CHECK=0"}, 2), ContainsSubstring("tb.v:1:") && ContainsSubstring("contradicts"));
}

TEST_CASE("claims: a testbench that prints an error has not passed", "[slow]") {
    const Claimant user("bench-prints-error");
    CHECK_THAT(user.run({"--requirement", "R"}),
               ContainsSubstring("UNCHECKED") && ContainsSubstring("testbench.log:3: TEST FAILED: 2 errors"));
    CHECK(user.statuses("a || b") == "covered covered");
    CHECK(user.report().at("requirements").at("list").at(0).at("verdict") == "unchecked");
    CHECK_THAT(user.run({"--fail-pattern", "TEST FAILED"}, 1), ContainsSubstring("FAILED: a test did not pass"));
    CHECK(user.report().at("summary").at("covered") == 0);
    user.run({"--pass-pattern", "TEST PASSED"}, 1);
}

TEST_CASE("claims: a testbench that hangs has not passed", "[slow]") {
    CHECK_THAT(Claimant("bench-hangs").run({"--pass-pattern", "TEST PASSED"}, 1),
               ContainsSubstring("no line of testbench.log matches 'TEST PASSED'"));
}

TEST_CASE("claims: an input that a testbench leaves undriven is unknown", "[slow]") {
    const Claimant user("bench-unknown-input");
    user.measure_icarus("x.vcd");
    const std::string expected = user.vectors() + user.evaluations();
    user.run();
    CHECK(user.vectors() + user.evaluations() == expected);
    CHECK(user.statuses("a || b") == "unknown unknown");
}

TEST_CASE("claims: logic that the testbench did not run is not measured") {
    CHECK_THAT(Claimant("bench-other-logic").run({}, 2),
               ContainsSubstring("d.v:4:") && ContainsSubstring("the testbench runs other logic"));
}

TEST_CASE("claims: a reset that is active from time 0 acts", "[slow]") {
    const Claimant user("bench-reset-at-zero");
    user.measure_icarus("w.vcd");
    const std::string expected = user.vectors() + user.evaluations();
    user.run();
    CHECK(user.vectors() + user.evaluations() == expected);
    CHECK(user.statuses("en && n != 12") == "unknown covered");
}

TEST_CASE("claims: an unknown input is still unknown when the vectors are run again") {
    const Claimant user("unknown-replayed");
    user.measure_icarus("x.vcd");
    CHECK(user.statuses("a && !b") == "unknown unknown");
    user.write("kept.csv", user.vectors());
    CHECK_THAT(user.type({"run", "d.v", "--vectors", "kept.csv"}), ContainsSubstring("UNCHECKED"));
    CHECK(user.statuses("a && !b") == "unknown unknown");
}

}  // namespace hilt::testing
