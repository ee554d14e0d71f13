#include <fmt/format.h>

#include "tests/commands/gate_user.hpp"

using namespace hilt;
using namespace hilt::testing;

namespace {

using Line = std::vector<std::string>;

constexpr const char* guarded_diagram = R"({"format": "intrepyd-diagram", "version": 3, "circuit": {"nodes": [
  {"id": 1, "kind": "input", "name": "a", "type": "bool"}, {"id": 2, "kind": "input", "name": "b", "type": "bool"},
  {"id": 3, "kind": "gate", "op": "or"}, {"id": 4, "kind": "output", "name": "y"},
  {"id": 5, "kind": "target", "name": "high"}, {"id": 6, "kind": "assertion", "name": "some"}],
  "edges": [{"from": 1, "to": 3, "port": "a"}, {"from": 2, "to": 3, "port": "b"}, {"from": 3, "to": 4, "port": "in"},
  {"from": 1, "to": 5, "port": "in"}, {"from": 3, "to": 6, "port": "in"}]}})";

class Sharder : public GateUser {
public:
    Sharder() {
        write_tests("tests.csv", "p,R1,1,1,0,1\nq,R1,0,1,0,0\nr,R2,1,0,0,0\ns,R2,0,0,1,0\n");
        write("d.json", guarded_diagram);
        write("d.csv", "test,requirement,a,b\np,R1,0,1\nq,R2,1,0\nr,R3,0,0\ns,R3,0,0\n");
        write("rules.mrdsl", R"(input Features {
  context Test def: A: Int = steps->last().a
  context Test def: B: Int = steps->last().b
}
output Features { y : Int }
MetamorphicRelations {
  Swap = [ (A(t2) == B(t1) and B(t2) == A(t1)) implies (y(t2) == y(t1)) ]
  Again = [ (A(t2) == B(t1) and B(t2) == A(t1)) implies (y(t1) == y(t2)) ]
})");
    }

    /// Runs a command whole and in three shards, and compares the totals of their merge.
    void compare(const Line& command, int status = 0, const std::set<std::string>& may_differ = {}) const {
        const std::string alone = type(with(command, {"--out", "whole"}), status);
        for (const std::string part : {"1", "2", "3"}) {
            const ProcessResult result = hilt(with(command, {"--out", part, "--shard", part + "/3"}));
            CAPTURE(result.output);
            REQUIRE((result.exit_code == 0 || result.exit_code == status));
        }
        const std::string united = type({"merge", "3", "1", "2", "--out", "merged"}, status);
        CAPTURE(alone, united);
        Json whole = totals_in("whole");
        Json merged = totals_in("merged");
        for (const std::string& key : may_differ) CHECK(whole.erase(key) + merged.erase(key) == 2);
        CHECK(Json::diff(whole, merged) == Json::array());
        type({"check", "merged"});
    }

private:
    static Line with(Line words, const Line& more) {
        words.insert(words.end(), more.begin(), more.end());
        return words;
    }

    /// The summary, and of each other result its numbers and the lengths of its lists.
    [[nodiscard]] Json totals_in(const fs::path& folder) const {
        const Json all = report_in(folder);
        Json totals = all.at("summary").flatten();
        for (const std::string key :
             {"mutation", "classes", "conformance", "vary_free", "requirements", "relations", "properties", "words",
              "measure", "mismatches", "failures", "unchecked_outputs"}) {
            const Json section = all.value(key, Json());
            if (section.is_array()) totals[key] = section.size();
            if (!section.is_object()) continue;
            for (const auto& [name, value] : section.items())
                totals[fmt::format("{}/{}", key, name)] = value.is_array() ? Json(value.size()) : value;
        }
        for (const Json& each : all.value("relations", Json::array()))
            totals[each.at("name").get<std::string>()] = each;
        for (const Json& each : all.value("properties", Json::array()))
            totals[each.at("name").get<std::string>()] = {each.at("status"), each.value("failed_tests", Json()).size()};
        return totals;
    }
};

}  // namespace

TEST_CASE("each total of merged shards equals the single run's", "[slow]") {
    const Sharder user;
    SECTION("run") {
        user.compare({"run", "--vectors", "tests.csv"});
    }
    SECTION("run with refills") {
        user.compare({"run", "--vectors", "tests.csv", "--vary-free", "5"});
    }
    SECTION("run with words") {
        user.compare({"run", "--regex", "(0|1)*0", "--word", "10", "--word", "1"});
    }
    SECTION("run with properties") {
        user.compare({"run", "d.json", "--vectors", "d.csv"}, 1);
    }
    SECTION("mcdc with properties") {
        user.compare({"mcdc", "d.json"}, 1);
    }
    SECTION("mutate") {
        user.compare({"mutate", "--vectors", "tests.csv"});
        CHECK(user.report_in("merged")["summary"]["checked_bits"] == 4);
    }
    SECTION("classes") {
        // Each shard keeps sequences of its own to show its coverage.
        user.compare({"classes", "--regex", "(0|1)*0", "--length", "2", "--boundaries"}, 0, {"/tests", "/steps"});
    }
    SECTION("classes, with every sequence kept") {
        user.compare({"classes", "--regex", "(0|1)*0", "--length", "2", "--boundaries", "--write-all"});
        user.type({"classes", "--regex", "(0|1)*0", "--length", "2", "--boundaries"});
        CHECK(user.report()["summary"]["checked_bits"] == user.report_in("whole")["summary"]["checked_bits"]);
    }
    SECTION("relations") {
        user.compare({"relations", "rules.mrdsl"});
        CHECK_THAT(user.type({"merge", "merged"}), ContainsSubstring("2 relations held in"));
    }
    SECTION("conform") {
        user.type({"emit", "--regex", "(0|1)*00", "-o", "m.dot"});
        user.compare({"conform", "--regex", "(0|1)*00", "m.dot"});
        user.compare({"conform", "--regex", "(0|1)*0", "m.dot", "--extra-states", "1"}, 1,
                     {"conformance/counterexample"});
        CHECK(user.report_in("merged")["conformance"]["counterexample"]["step"] ==
              user.report_in("whole")["conformance"]["counterexample"]["step"]);
    }
    SECTION("measure") {
        const std::string head =
            "$scope module gate $end $var wire 1 a a $end $var wire 1 b b $end $var wire 1 c c $end\n"
            "$var wire 1 y y $end $var wire 1 z z $end $upscope $end $enddefinitions $end\n";
        user.write("high.vcd", head + "#0 1a 1b 0c 1y 1z\n#10\n");
        user.write("low.vcd", head + "#0 0a 1b 0c 0y 0z\n#10\n");
        user.compare({"measure", "--vcd", "high.vcd", "--vcd", "low.vcd"});
    }
}

TEST_CASE("shards of other tests or other relations do not complete each other") {
    const Sharder user;
    user.write_tests("other.csv", "p,,1,1,0,1\n");
    user.type({"mutate", "--vectors", "tests.csv", "--shard", "1/2", "--out", "1"});
    user.type({"mutate", "--vectors", "other.csv", "--shard", "2/2", "--out", "2"});
    CHECK_THAT(user.type({"merge", "1", "2"}, 3), ContainsSubstring("INCOMPLETE"));

    user.type({"relations", "rules.mrdsl", "--shard", "1/2", "--out", "1"});
    user.write("rules.mrdsl", "// Edited.\n" + user.read("rules.mrdsl"));
    user.type({"relations", "rules.mrdsl", "--shard", "2/2", "--out", "2"});
    CHECK_THAT(user.type({"merge", "1", "2"}, 3), ContainsSubstring("INCOMPLETE"));
}

TEST_CASE("a given test that refutes an assertion fails, and so does its requirement") {
    const Sharder user;
    user.type({"run", "d.json", "--vectors", "d.csv"}, 1);
    const Json report = user.report();
    Json verdicts = Json::array();
    for (const Json& test : report["tests"]) verdicts.push_back(test["verdict"]);
    CHECK(verdicts == Json{"passed", "passed", "failed", "failed"});
    CHECK(report["requirements"]["list"][2]["verdict"] == "failed");
    user.type({"check", "hilt-out"});
}
