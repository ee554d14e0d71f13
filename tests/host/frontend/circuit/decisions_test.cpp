#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <fmt/format.h>

#include "host/app/jobs/jobs.hpp"
#include "host/evidence/report/json_text.hpp"
#include "host/frontend/load.hpp"
#include "host/generate/mcdc/generate.hpp"
#include "tests/host/frontend/circuit/fixture.hpp"

namespace hilt::testing {
namespace {

/// "DECISION: CONDITION CONDITION;" for each.
std::string decisions_of(const Sheet& sheet) {
    const circuit::Loaded loaded = sheet.load();
    std::string text;
    for (const GivenDecision& decision : *loaded.emitted.design.decisions) {
        text += decision.point.text + ":";
        for (const Condition& condition : decision.point.conditions) text += " " + condition.text;
        text += ";";
    }
    return text;
}

}  // namespace

TEST_CASE("a diagram's decision takes the fewest steps that its criterion allows") {
    const auto [inputs, masking, unique_cause] =
        GENERATE(table<int, std::uint64_t, std::uint64_t>({{2, 3, 3}, {3, 4, 4}, {6, 5, 7}}));
    Sheet s;
    for (int i = 0; i < inputs; ++i) s.input(std::string(1, static_cast<char>('a' + i)));
    const auto two = [&](const char* op, const std::string& a, const std::string& b) { return s.gate(op, {a, b}); };
    if (inputs == 2) s.output("y", two("and", "1", "2"));
    if (inputs == 3) s.output("y", two("or", two("and", "1", "2"), "3"));
    if (inputs == 6)
        s.output("y", two("or", two("and", two("or", "1", "2"), two("or", "3", "4")), two("and", "5", "6")));
    const Design design = load_design(s.load().emitted.design);
    for (const Criterion criterion : {Criterion::masking, Criterion::unique_cause}) {
        const Generated generated = generate_mcdc(design, {criterion});
        CHECK(generated.findings.empty());
        REQUIRE(generated.tests.size() == 1);
        CHECK(generated.tests[0].steps() == (criterion == Criterion::masking ? masking : unique_cause));
    }
}

TEST_CASE("conditions are found by walking back through logic and sub-systems") {
    Sheet sheet;
    const std::string a = sheet.input("a");
    const std::string b = sheet.input("b");
    const std::string outer = sheet.parent = sheet.block("subsystem", "outer", "", {{"p", b}, {"q", a}});
    const std::string p = sheet.input("p");
    const std::string q = sheet.input("q");
    const std::string inner = sheet.parent = sheet.block("subsystem", "inner", "", {{"x", p}, {"y", q}});
    const std::string implied = sheet.gate("implies", {sheet.input("x"), sheet.input("y")}, "g");
    sheet.output("o", implied);
    sheet.parent = outer;
    sheet.output("first", q);
    sheet.output("second", inner);
    sheet.parent.clear();
    const std::string timer =
        sheet.block("component", "t", R"("symbol": "mk_ton")", {{"in", a}, {"pt", sheet.constant("2")}});
    const std::string same = sheet.gate("eq", {a, b}, "same");
    const std::string choice = sheet.gate(
        "ite", {outer + ".1", sheet.gate("iff", {a, timer}), sheet.gate("or", {same, sheet.constant("false")})});
    const std::string y = sheet.output("y", choice);
    sheet.output("plain", a);
    sheet.block("latch", "l", "", {{"init", a}, {"next", sheet.gate("not", {b})}});
    CHECK(decisions_of(sheet) == "y: b a t.Q same;l.next: b;");

    const Tree tree = sheet.load().emitted.design.decisions->at(0).point.tree;
    for (unsigned values = 0; values < 16; ++values) {
        const Bits v(4, values);
        CHECK(tree.outcome(v) == (!v[0] || v[1] ? v[1] == v[2] : v[3]));
    }

    sheet.testgen =
        fmt::format(R"("decisions": [{{"block": {0}, "stops": [{1}]}}, {{"block": {1}, "stops": [{1}, {2}]}}, {3}])", y,
                    implied, p, same);
    CHECK(decisions_of(sheet) == "y: outer.inner.g a t.Q same;outer.inner.g: outer.p a;same: same;");
}

TEST_CASE("results are given in intrepyd's form") {
    Sheet sheet;
    const std::string go = sheet.input("go");
    const std::string level = sheet.input("level", "int8");
    const std::string timer = sheet.block("component", "t", R"("symbol": "mk_ton")", {{"in", go}, {"pt", "4"}});
    sheet.constant("3");
    const std::string low = sheet.gate("lt", {level, sheet.constant("-100")}, "low");
    const std::string manual = sheet.input("manual");
    const std::string alarm = sheet.gate("or", {sheet.gate("and", {timer, low}), manual}, "alarm");
    sheet.output("y", alarm);
    sheet.block("assumption", "automatic", "", {{"in", sheet.gate("not", {manual})}});
    sheet.testgen = fmt::format(R"("decisions": [{}, {{"block": {}, "start": 1}}], "depth": 9, "timeout": 2.5)",
                                sheet.constant("true"), alarm);
    const circuit::Loaded loaded = sheet.load();
    CHECK(loaded.testgen.timeout == 2.5);
    CHECK(loaded.emitted.design.depth == 9);
    CHECK(loaded.emitted.warnings.size() == 1);

    const Report report = run_mcdc({.design = loaded.emitted.design, .emitted = loaded.emitted}, {.timeout = 600});
    CHECK((report.failures.empty() && report.checked_bits > 0));
    const Json all = Json::parse(to_intrepyd_json(loaded, report));
    INFO(all.dump());
    CHECK(all["criterion"] == "masking");
    CHECK(all["results"][0]["total"] == 0);
    const Json& result = all["results"][1];
    CHECK((result["decision"] == 9 && result["name"] == "alarm" && result["start"] == 1));
    CHECK((result["covered"] == 2 && result["total"] == 3 && result["conditions"][2]["status"] == "unreachable"));
    CHECK((result["conditions"][0]["block"] == 3 && result["conditions"][0]["output"] == 1 &&
           result["conditions"][0]["name"] == "t"));
    for (std::size_t condition = 0; condition < 2; ++condition) {
        for (std::size_t half = 0; half < 2; ++half) {
            const Json& test = result["tests"][result["conditions"][condition]["pair"][half].get<std::size_t>()];
            const std::string value = half == 0 ? "F" : "T";
            CHECK((test["conditions"][condition] == value && test["decision"] == value &&
                   test["values"]["9.0"].back() == value));
            CHECK((test["steps"] >= (half == 0 ? 2 : 4) && test["steps"] <= 10 &&
                   test["stimuli"]["1"].size() == test["steps"]));
            CHECK((test["values"]["3.0"][0] == "0" && test["stimuli"]["7"][0] == "false"));
            CHECK((std::stoi(test["stimuli"]["2"].back().get<std::string>()) < -100) == (test["conditions"][1] == "T"));
        }
    }
}

}  // namespace hilt::testing
