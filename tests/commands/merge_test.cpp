#include <random>

#include <fmt/format.h>

#include "tests/commands/gate_user.hpp"
#include "tests/support/diagnoses.hpp"

using namespace hilt;
using namespace hilt::testing;

namespace {

using Names = std::set<std::string>;
using Words = std::vector<std::string>;

/// What a single run and its merged shards must agree on.
Json outcome_of(const Json& report) {
    Json outcome = report.at("summary");
    const Json flat = Json{report.at("decisions"), report.at("branches")}.flatten();
    for (const auto& [key, value] : flat.items()) {
        if (key.ends_with("/status")) outcome[key] = value;
    }
    outcome["mismatches"] = report.at("mismatches");
    return outcome;
}

/// Runs a command into `whole`, and in three shards that it merges into `merged`.
void run_in_shards(const User& user, Words command, int status = 0) {
    command.insert(command.end(), {"--out", "whole"});
    user.type(command, status);
    command.pop_back();
    for (const std::string part : {"1", "2", "3"}) {
        Words shard = command;
        shard.insert(shard.end(), {part, "--shard", part + "/3"});
        const ProcessResult result = user.hilt(shard);
        CAPTURE(result.output);
        REQUIRE((result.exit_code == 0 || result.exit_code == status));
    }
    user.type({"merge", "3", "1", "2", "--out", "merged"}, status);
    CHECK(Json::parse(user.read("merged/report.json")).at("merge").at("missing_shards").is_null());
    user.type({"check", "merged"});
}

}  // namespace

TEST_CASE("a merge forms pairs across runs and targets, in any order and however often a run comes", "[slow]") {
    const GateUser user;
    user.write_tests("high.csv", "t,R1,1,1,0,1\n");
    user.write_tests("low.csv", "t,R2,0,1,0,0\n");
    user.type({"run", "--vectors", "high.csv", "--out", "high"});
    user.type({"run", "--vectors", "low.csv", "--out", "low", "--target", "systemc"});
    CHECK(user.report_in("high").at("summary").at("covered") == 0);
    fs::remove(user.path() / "gate.sv");

    user.type({"merge", "high", "low"});
    const Json merged = user.report();
    CHECK(conditions_with(merged, "requirement_pair") == Names{"a of a && b", "a of a || c"});
    CHECK(merged.at("summary").at("conditions") == 4);
    CHECK(merged.at("summary").at("tests") == 2);
    const Json& pair = merged.at("decisions").at(0).at("conditions").at(0).at("pair");
    CHECK(pair.at(0).at("run") == user.report_in("low").at("run"));
    CHECK(pair.at(0).at("target") == "systemc");
    CHECK(pair.at(1).at("target") == "verilator");
    CHECK(pair.at(0).at("test") != pair.at(1).at("test"));

    for (const Words& again :
         {Words{"merge", "low", "high", "low"}, {"merge", "hilt-out"}, {"merge", "high", "hilt-out"}}) {
        user.type(again);
        CHECK(user.report() == merged);
    }
    user.type({"check", "hilt-out"});
}

TEST_CASE("a merge refuses other sources, another criterion and edited results") {
    const GateUser user;
    user.type({"mcdc", "--out", "first"});
    user.type({"mcdc", "--out", "strict", "--criterion", "unique-cause"});
    CHECK_THAT(user.type({"merge", "first", "strict"}, 2), Diagnoses("[runs-differ] criterion"));
    user.write("gate.sv", user.read("gate.sv") + "// A comment.\n");
    user.type({"mcdc", "--out", "second"});
    CHECK_THAT(user.type({"merge", "first", "second"}, 2), Diagnoses("[runs-differ] sources | 'gate.sv'"));
    CHECK_THAT(user.type({"mcdc", "--from", "first"}, 2), Diagnoses("[runs-differ] --from"));
    user.write("first/evaluations.csv", user.read("first/evaluations.csv") + "\n");
    CHECK_THAT(user.type({"merge", "first"}, 2), ContainsSubstring("evaluations.csv"));
    CHECK_THAT(user.type({"merge", "."}, 2), Diagnoses("[no-bundle] bundle.json"));
    CHECK(!fs::exists(user.path() / "hilt-out"));
}

TEST_CASE("tests from earlier results aim at the holes alone") {
    const GateUser user;
    user.write_tests("tests.csv", "mine,R1,1,1,0,1\n,,0,1,0,0\n,,0,1,1,0\n");
    user.type({"run", "--vectors", "tests.csv", "--out", "mine"});
    user.type({"mcdc", "--from", "mine", "--fail-under", "100"});
    const Json report = user.report();
    CHECK(report.at("summary").at("covered") == 4);
    CHECK(report.at("requirements").at("coverage").at("conditions") == 3);
    // The three given steps, and one pair for `b`.
    CHECK(report.at("summary").at("steps") <= 5);
    user.type({"run", "--vectors", "hilt-out/generated.csv", "--out", "new"});
    CHECK(conditions_with(user.report_in("new"), "pair").contains("b of a && b"));

    user.type({"mcdc", "--from", "hilt-out", "--out", "again"});
    CHECK(user.report_in("again").at("summary").at("steps") == report.at("summary").at("steps"));
}

TEST_CASE("merged shards of random tests equal the single run") {
    const GateUser user;
    for (const unsigned seed : {1U, 2U, 3U}) {
        CAPTURE(seed);
        std::mt19937 random(seed);
        std::string rows;
        // The first seed leaves a shard empty, and the last has a test that fails.
        for (unsigned test = 0; test < 2 * seed; ++test) {
            const auto bits = random();
            const bool is_wrong = test == 5;
            rows += fmt::format("n{},R{},{},{},{},{:d}\n", test, test % 2, bits & 1, (bits >> 1) & 1, (bits >> 2) & 1,
                                ((bits & 3) == 3) != is_wrong);
        }
        user.write_tests("tests.csv", rows);
        run_in_shards(user, {"run", "--vectors", "tests.csv"}, seed == 3 ? 1 : 0);
        CHECK(outcome_of(user.report_in("merged")) == outcome_of(user.report_in("whole")));
        CHECK(user.report_in("merged").at("requirements") == user.report_in("whole").at("requirements"));
        CHECK(user.read("merged/vectors.csv") == user.read("whole/vectors.csv"));
    }
    CHECK_THAT(user.type({"merge", "1", "2"}, 3), ContainsSubstring("INCOMPLETE: shard 3/3"));
    user.type({"check", "hilt-out"});
    user.type({"merge", "hilt-out", "3"}, 1);
    CHECK_THAT(user.type({"mcdc", "--shard", "4/3"}, 2), ContainsSubstring("--shard"));
}

TEST_CASE("merged shards of each generator equal the single run", "[slow]") {
    const GateUser user;
    std::string same;
    SECTION("mcdc") {
        run_in_shards(user, {"mcdc", "counter.sv"});
        CHECK(user.read("merged/vectors.csv") == user.read("whole/vectors.csv"));
        same = "/summary";
    }
    SECTION("classes") {
        run_in_shards(user, {"classes", "--length", "2"});
        same = "/classes";
    }
    SECTION("mutate") {
        run_in_shards(user, {"mutate"});
        CHECK(user.report_in("merged").at("mutation").at("score") ==
              user.report_in("whole").at("mutation").at("score"));
        same = "/mutation/total";
    }
    SECTION("relations") {
        const fs::path folder = source_folder() / "examples/relations";
        run_in_shards(user, {"relations", (folder / "adder.mrdsl").string(), (folder / "adder.sv").string()});
        same = "/summary/verdict";
        CHECK(user.report_in("merged").at("relations").size() == user.report_in("whole").at("relations").size());
    }
    SECTION("conform") {
        run_in_shards(user, {"conform", "--project", (source_folder() / "examples/turnstile/hilt.toml").string()});
        same = "/summary";
    }
    const Json merged = user.report_in("merged");
    const Json whole = user.report_in("whole");
    CHECK(merged.at(Json::json_pointer(same)) == whole.at(Json::json_pointer(same)));
    CHECK(conditions_with(merged, "pair") == conditions_with(whole, "pair"));
}
