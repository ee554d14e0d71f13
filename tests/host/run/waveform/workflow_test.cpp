#include "tests/host/run/waveform/bench.hpp"
#include "tests/support/diagnoses.hpp"

namespace hilt::testing {

TEST_CASE("measured vectors replay with the same evaluations") {
    const Bench user;
    user.simulate(random_steps);
    CHECK_THAT(
        user.measure({"--requirement", "R-1", "--requirement", "R-2"}),
        ContainsSubstring("UNCHECKED") && ContainsSubstring("61 steps of tb.dut") && !ContainsSubstring("warning"));
    CHECK(user.report().at("tests").at(0).at("requirements") == Json{"R-1", "R-2"});
    CHECK_THAT(user.read("hilt-out/bundle.json"), ContainsSubstring("\"waveform\""));
    CHECK(!fs::exists(user.path() / "hilt-out/inputs/waveform"));
    const std::string evaluations = user.evaluations();
    const Json summary = user.report().at("summary");
    user.write("kept.csv", user.vectors());
    user.type({"run", "unit.sv", "--vectors", "kept.csv"});
    CHECK(user.evaluations() == evaluations);
    CHECK(user.report().at("summary") == summary);
}

TEST_CASE("a recorded output that differs fails with its time, and earns nothing") {
    const Bench user;
    user.simulate("a = 1; repeat (3) tick; force dut.y = 0; tick; release dut.y; tick;");
    CHECK_THAT(user.measure({}, 1), ContainsSubstring("'y' first differs from the design at 45 ns (step 4)"));
    CHECK(user.report().at("mismatches") == Json::parse(R"([{"test": "tb", "step": 4, "port": "y", "expected": "0",
                                                             "actual": "1", "source": "waveform"}])"));
    CHECK(user.report().at("summary").at("covered") == 0);
    user.write("kept.csv", user.vectors());
    user.type({"run", "unit.sv", "--vectors", "kept.csv"}, 1);
}

TEST_CASE("an x on an output is not compared, and is warned of") {
    const Bench user;
    user.simulate("tick; force dut.y = 1'bx; tick;");
    CHECK_THAT(user.measure(), Diagnoses("[not-compared] 'y' at 25 ns | 1 bit"));
}

TEST_CASE("a truncated file is reported as such, and earns nothing") {
    const Bench user;
    user.simulate(random_steps);
    const std::string text = user.read("tb.vcd");
    user.write("tb.vcd", text.substr(0, text.rfind("\nb") + 3));
    CHECK_THAT(user.measure({}, 3), Diagnoses("[truncated-waveform]") && ContainsSubstring("INCOMPLETE"));
    CHECK(user.report().at("summary").at("covered") == 0);
    Json forged = user.report();
    forged["tests"][0]["verdict"] = "passed";
    user.write("hilt-out/report.json", forged.dump());
    CHECK_THAT(user.type({"check", "hilt-out"}, 1), ContainsSubstring("did not reach its end"));
    user.write("tb.vcd", text.substr(0, 300));
    CHECK_THAT(user.measure({}, 2), Diagnoses("[truncated-waveform]"));
}

TEST_CASE("a model judges the replayed steps too") {
    const Bench user;
    user.write("tb.vcd", R"($scope module vote $end $var wire 1 a a $end $var wire 1 b b $end $var wire 1 c c $end
        $var wire 1 y y $end $upscope $end $enddefinitions $end #0 1a 1b 0c 1y #1 0a 0y #2
)");
    user.write("model.cpp", R"(#include "hilt_model.hpp"
struct WithoutC {
    void step(const hilt::Inputs& in, hilt::Outputs& out) { out.y = in.a && in.b; }
};
HILT_MODEL(WithoutC);
)");
    const std::vector<std::string> command{"vote.sv", "--vcd", "tb.vcd", "--model", "model.cpp"};
    CHECK_THAT(user.measure_with(command, 0), ContainsSubstring("matched the model"));
    CHECK(user.statuses("a && b || c") == "covered unknown unknown");
    std::string text = user.read("tb.vcd");
    user.write("tb.vcd", text.replace(text.find("#2"), 2, "#2 1c 1y #3"));
    user.measure_with(command, 1);
    CHECK(user.report().at("mismatches").at(0).at("source") == "model");
    CHECK(user.report().at("summary").at("covered") == 0);

    user.write("tb.vcd", text.replace(text.find("#3"), 2, "#3 0y #4"));
    CHECK_THAT(user.measure_with(command, 1), ContainsSubstring("1 mismatch in 1 of 1 test"));
    CHECK(user.report().at("mismatches").at(0).at("source") == "waveform");
}

TEST_CASE("each waveform is a test, shards merge to the whole, and hilt mcdc closes the holes") {
    const Bench user;
    user.simulate("{a, b} = 3; tick;");
    user.write("one/tb.vcd", user.read("tb.vcd"));
    user.simulate("{a, b} = 1; tick;");
    const std::vector<std::string> second{"--vcd", "one/tb.vcd"};
    user.measure(second);
    CHECK(user.statuses("a && b") == "covered unknown");
    const std::string vectors = user.vectors();
    CHECK_THAT(vectors, ContainsSubstring("\ntb,") && ContainsSubstring("\none/tb,"));

    for (const std::string shard : {"1", "2", "3"})
        user.measure({"--vcd", "one/tb.vcd", "--shard", shard + "/3", "--out", shard});
    user.type({"merge", "3", "2", "1"});
    CHECK(user.vectors() == vectors);
    CHECK(user.statuses("a && b") == "covered unknown");
    CHECK(user.report().at("measure").size() == 2);
    user.type({"mcdc", "unit.sv", "--from", "hilt-out", "--out", "closed", "--fail-under", "100"});
    user.type({"check", "closed"});
}

TEST_CASE("a test that is too long for the report keeps every step in its vector file") {
    const Bench user;
    user.simulate("a = 1; repeat (30000) tick; b = 1; tick; a = 0; tick;");
    user.measure();
    CHECK(user.report().at("summary").at("steps") == 30003);
    CHECK(user.statuses("a && b") == "covered covered");
    const std::string evaluations = user.evaluations();
    user.write("kept.csv", user.vectors());
    user.type({"run", "unit.sv", "--vectors", "kept.csv"});
    CHECK(user.evaluations() == evaluations);
}

TEST_CASE("what cannot be measured is refused") {
    const Bench user;
    CHECK_THAT(user.type({"measure", "unit.sv"}, 2), Diagnoses("[no-tests] --vcd"));
    user.write("tb.vcd", "");
    CHECK_THAT(user.measure({"--criterion", "observable"}, 2),
               Diagnoses("[unsupported] hilt run --criterion observable"));
    CHECK_THAT(user.measure({"--plusarg", "a"}, 2), Diagnoses("[bad-usage] --testbench"));
    CHECK_THAT(user.measure({}, 2), ContainsSubstring("tb.vcd"));
}

}  // namespace hilt::testing
