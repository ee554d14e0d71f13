#include <fmt/format.h>

#include "tests/commands/user.hpp"
#include "tests/support/diagnoses.hpp"

using namespace hilt;
using namespace hilt::testing;

namespace {

using Words = std::vector<std::string>;

Words memory(const Words& more, const std::string& model = "") {
    const fs::path folder = source_folder() / "examples/memory";
    Words words{"classes", "--project", folder / "hilt.toml", "--out", "hilt-out"};
    if (!model.empty()) words.insert(words.end(), {"--model", folder / model});
    words.insert(words.end(), more.begin(), more.end());
    return words;
}

}  // namespace

TEST_CASE("the memory has 54 classes, and passes all their sequences and every state") {
    const User user;
    const std::string output = user.type(memory({"--length", "3"}));
    CHECK_THAT(output, ContainsSubstring("54 classes make 157464 sequences of 3 steps"));
    CHECK_THAT(output, ContainsSubstring("162 of 3 x 54 state and class pairs applied"));
    const Json report = user.report();
    CHECK(report["classes"]["count"] == 54);
    CHECK(report["classes"]["sequences"] == 157'464);
    CHECK(report["summary"]["verdict"] == "passed");
    CHECK(report["summary"]["checked_bits"] > 157'464 * 4 * 9);

    // The tests that were kept have the coverage that the report gives.
    user.write("kept.csv", user.read("hilt-out/vectors.csv"));
    user.type({"run", (source_folder() / "examples/memory/memory.sv").string(), "--vectors", "kept.csv"});
    CHECK(user.report()["summary"]["covered"] == report["summary"]["covered"]);
}

TEST_CASE("the memory passes on SystemC, and against a SystemC model", "[slow]") {
    const User user;
    user.type(memory({"--length", "2", "--target", "systemc"}, "memory_model.cpp"));
    CHECK(user.report()["target"]["kind"] == "systemc");
    CHECK(user.report()["summary"]["verdict"] == "passed");
    CHECK_THAT(user.type(memory({}, "memory_systemc.cpp")), ContainsSubstring("PASSED"));
}

TEST_CASE("planted errors in the memory's model are caught, named by rule and shrunk") {
    const User user;
    // After the reset: the invalid mode alone; or a write, the failed write that erases, and a read.
    for (const auto& [model, steps] : {std::pair("forgets_invalid_mode.cpp", 2), {"skips_erase.cpp", 4}}) {
        CHECK_THAT(user.type(memory({"--length", "3"}, model), 1), ContainsSubstring("(model, rule '"));
        const Json report = user.report();
        CHECK(report["failures"][0]["shrunk"]["steps"] == steps);
        for (const Json& failure : report["failures"])
            CHECK_THAT(user.read("hilt-out/vectors.csv"), ContainsSubstring(failure["test"].get<std::string>() + ","));
    }
}

TEST_CASE("the few sequences that are measured have the coverage of all") {
    const User user;
    for (const std::string criterion : {"masking", "unique-cause"}) {
        const Words words{"classes", "counter.sv", "--length", "8", "--criterion", criterion};
        user.type(words);
        const Json few = user.report();
        Words all = words;
        all.emplace_back("--write-all");
        user.type(all);
        CHECK(user.report()["summary"]["tests"] == 256);
        CHECK(few["summary"]["tests"] < 10);
        for (const char* key : {"covered", "branches", "unknown"})
            CHECK(few["summary"][key] == user.report()["summary"][key]);
    }
}

TEST_CASE("a class in a state is applied, or proved impossible with its assumption") {
    const User user;
    user.type({"classes", "counter.sv", "--state", "top: count == 7", "--state", "odd: wraps && count == 0", "--state",
               "again: $past(wraps)", "--assume", "$past(wraps) -> !enable", "--length", "9"});
    const Json classes = user.report()["classes"];
    const auto status = [&](int state, int of_class) {
        return classes["states"][state]["classes"][of_class]["status"];
    };
    CHECK(Json{status(0, 0), status(0, 1), status(2, 0)} == Json{"covered", "covered", "covered"});
    CHECK(Json{status(1, 0), status(1, 1), status(2, 1)} == Json{"unreachable", "unreachable", "unreachable"});
    CHECK(classes["states"][0]["classes"][1]["step"] == 8);
    CHECK_FALSE(classes["states"][1]["classes"][0].contains("assumptions"));
    CHECK(classes["states"][2]["classes"][1]["assumptions"] == Json{"$past(wraps) -> !enable"});
    // Only nine times `enable` wraps and then goes on.
    CHECK(classes["excluded"] == 1);
    CHECK(classes["sequences"] == 511);
}

TEST_CASE("a vector is mapped back to its class") {
    const User user;
    user.type(memory({"--strength", "2", "--length", "6", "--boundaries"}));
    const Json classes = user.report()["classes"];
    CHECK(classes["sequences"] == 2 * 59 * 59);
    for (const int index : {0, 17, 53}) {
        const Json& each = classes["table"][index];
        CHECK_THAT(user.type(memory({"--classify", each["members"].back()})),
                   ContainsSubstring(fmt::format("the vector is in c{},", index)));
    }
    CHECK_THAT(user.type(memory({"--classify", "address=1, value=3"}), 2), Diagnoses("[missing-value] mode=VALUE"));
    CHECK_THAT(user.type(memory({"--classify", "adress=1"}), 2), Diagnoses("[unknown-port] 'adress' | 'address'"));
}

TEST_CASE("a bad proposition, state or monitor gets its place and a hint") {
    const User user;
    user.write("talks.sv", "module talks(input clk, output wraps); assign wraps = 1; endmodule");
    user.write("falls.sv", "module falls(input clk); logic q; always_ff @(negedge clk) q <= !q; endmodule");
    const std::vector<std::pair<std::string, std::string>> cases{
        {R"(proposition = ["on: 1 && enabel"])", "[bad-verilog] hilt.toml:2:26: error | 'enabel' | did you mean"},
        {R"(proposition = ["on: wraps"])", "[needs-state] hilt.toml:2:21: error | 'wraps'"},
        {R"(proposition = ["on: clk"])", "[reads-clock] 'clk'"},
        {R"x(proposition = ["on: $past(enable)"])x", "[bad-sampling] $past"},
        {R"(proposition = ["on: enable &&"])", "hilt.toml:2:"},
        {R"x(proposition = ["on: enable) | (rst"])x", "[not-an-expression]"},
        {R"(proposition = ["on: enable ? 1'bx : 0"])", "[needs-state] 'on'"},
        {R"(proposition = ["enable"])", "[bad-value] NAME: EXPR"},
        {R"(proposition = ["a: enable", "a: rst"])", "[duplicate] 'a'"},
        {R"(proposition = ["on: enable", "b if onn: rst"])", "[unknown-parent] 'onn' | 'on'"},
        {"monitor = 'talks.sv'\nstate = ['s: count']", "[bad-monitor]"},
        {"monitor = 'falls.sv'\nstate = ['s: monitor.q']", "[monitor-clock]"},
        {"length = 40", "[too-many] --strength 2"}};
    for (const auto& [line, expected] : cases) {
        user.write("hilt.toml", "design = ['counter.sv']\n" + line);
        const std::string output = user.type({"classes"}, 2);
        CHECK_THAT(output, Diagnoses(expected) && ContainsSubstring("hint: "));
    }
}
