#include "tests/commands/user.hpp"

namespace hilt::testing {
namespace {

/// The coverage in a report, without the name of the run that measured it.
Json coverage_of(const Json& report) {
    Json flat = Json{report.at("decisions"), report.at("branches")}.flatten();
    for (const auto& [key, value] : flat.items()) {
        if (key.ends_with("/run")) value = nullptr;
    }
    return flat;
}

}  // namespace

TEST_CASE("outputs that nothing judged are never called passed") {
    const User user;
    user.write("inputs.csv", "rst,enable\n1,0\n0,1\n");
    for (const std::vector<std::string>& command : std::vector<std::vector<std::string>>{
             {"mcdc", "counter.sv"}, {"run", "counter.sv", "--vectors", "inputs.csv"}}) {
        CHECK_THAT(user.type(command), ContainsSubstring("UNCHECKED") && !ContainsSubstring("PASSED"));
        CHECK(user.report().at("oracle") == "recorded");
        CHECK(user.report().at("summary").at("verdict") == "unchecked");
    }
}

TEST_CASE("hilt run measures the same coverage from the tests that hilt mcdc wrote") {
    const User user;
    user.write("hilt.toml", "timeout = 600");
    const std::string design = (source_folder() / "tests/cases/ring.sv").string();
    for (const std::string criterion : {"masking", "unique-cause"}) {
        user.type({"mcdc", design, "--criterion", criterion});
        const Json generated = user.report();
        const std::string vectors = user.read("hilt-out/vectors.csv");
        user.write("kept.csv", vectors);
        user.type({"run", design, "--criterion", criterion, "--vectors", "kept.csv", "--fail-under", "100"});
        CHECK(coverage_of(user.report()) == coverage_of(generated));
        CHECK(user.report().at("summary").at("unreachable") == 2);
        CHECK(user.read("hilt-out/vectors.csv") == vectors);
    }
}

TEST_CASE("the option --fail-under tests closure") {
    const User user;
    // Two of four conditions, and five of six branches.
    user.write("half.csv", "rst,enable,count\n1,0,x\n0,1,0\n0,0,1\n");
    CHECK_THAT(user.type({"run", "counter.sv", "--vectors", "half.csv", "--fail-under", "70"}),
               ContainsSubstring("PASSED"));
    CHECK(user.report().at("summary").at("closure") == 70);
    CHECK_THAT(user.type({"run", "counter.sv", "--vectors", "half.csv", "--fail-under", "70.1"}, 1),
               ContainsSubstring("FAILED") && !ContainsSubstring("PASSED"));
}

TEST_CASE("a wrong expected value fails, with a shrunk test that fails again and a waveform") {
    const User user;
    user.write("wrong.csv", "test,repeat,rst,enable,count\nup,1,1,0,x\nup,3,0,1,x\nup,1,0,0,5\nup,9,0,1,x\n");
    CHECK_THAT(user.type({"run", "counter.sv", "--vectors", "wrong.csv"}, 1),
               ContainsSubstring("FAILED") && ContainsSubstring("step 4") && ContainsSubstring("count") &&
                   ContainsSubstring("0x5") && ContainsSubstring("0x3") && ContainsSubstring("failures/up.csv"));
    const Json mismatches = Json::parse(
        R"([{"test": "up", "step": 4, "port": "count", "expected": "0x5", "actual": "0x3", "source": "vectors"}])");
    CHECK(user.report().at("mismatches") == mismatches);
    CHECK_THAT(user.read("hilt-out/failures/up.vcd"), ContainsSubstring("$enddefinitions"));

    user.type({"run", "counter.sv", "--vectors", "hilt-out/failures/up.csv"}, 1);
    CHECK(user.report().at("mismatches") == mismatches);
    CHECK(user.report().at("summary").at("steps") == 5);
}

}  // namespace hilt::testing
