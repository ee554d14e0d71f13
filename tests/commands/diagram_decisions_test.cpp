#include <fmt/format.h>

#include "tests/commands/gate_user.hpp"
#include "tests/support/diagnoses.hpp"

using namespace hilt;
using namespace hilt::testing;

namespace {

using Conditions = std::set<std::string>;

/// A diagram with the inputs `a`, `b` and `c`, whose ids are 1 to 3.
std::string sheet(std::string_view nodes, std::string_view edges, std::string_view testgen = "{}") {
    return fmt::format(R"({{"format": "intrepyd-diagram", "version": 3, "testgen": {}, "circuit": {{"nodes": [
  {{"id": 1, "kind": "input", "name": "a", "type": "bool"}}, {{"id": 2, "kind": "input", "name": "b", "type": "bool"}},
  {{"id": 3, "kind": "input", "name": "c", "type": "bool"}}{}], "edges": [{}]}}}})",
                       testgen, nodes, edges);
}

/// `either` is `both || c`, and `both` is `a && b`. There is no output.
std::string two_gates(std::string_view testgen = "{}", std::string_view nodes = "", std::string_view edges = "") {
    return sheet(fmt::format(R"(, {{"id": 4, "kind": "gate", "name": "both", "op": "and"}},
  {{"id": 5, "kind": "gate", "name": "either", "op": "or"}}{})",
                             nodes),
                 fmt::format(R"({{"from": 1, "to": 4, "port": "a"}}, {{"from": 2, "to": 4, "port": "b"}},
  {{"from": 4, "to": 5, "port": "a"}}, {{"from": 3, "to": 5, "port": "b"}}{})",
                             edges),
                 testgen);
}

}  // namespace

TEST_CASE("a diagram that names no decision uses the gates that feed nothing") {
    const User user;
    user.write("d.json", two_gates());
    CHECK_THAT(user.type({"mcdc", "d.json", "--fail-under", "100"}), ContainsSubstring("UNCHECKED"));
    CHECK(conditions_with(user.report(), "pair") == Conditions{"a of either", "b of either", "c of either"});
    user.type({"check", "hilt-out"});

    // Beside an output's gate, and behind a pin of a sub-system that leads nowhere.
    user.write("d.json", two_gates("{}", R"(, {"id": 6, "kind": "output", "name": "y"},
  {"id": 7, "kind": "subsystem", "name": "s"}, {"id": 8, "kind": "input", "name": "pin", "type": "bool", "parent": 7})",
                                   R"(, {"from": 4, "to": 6, "port": "in"}, {"from": 5, "to": 7, "port": "pin"})"));
    user.type({"mcdc", "d.json"});
    CHECK(conditions_with(user.report(), "pair") ==
          Conditions{"a of y", "b of y", "a of either", "b of either", "c of either"});
}

TEST_CASE("the option --decision replaces a diagram's decisions, and its bundle is checked and merged by them") {
    const User user;
    user.write("d.json", two_gates(R"({"decisions": [{"block": 5, "stops": [4]}]})"));
    user.type({"mcdc", "d.json", "--out", "own"});
    CHECK(conditions_with(Json::parse(user.read("own/report.json")), "pair") ==
          Conditions{"both of either", "c of either"});

    const Json printed = Json::parse(user.type(
        {"mcdc", "d.json", "--decision", "5", "--decision", "4", "--decision", "5", "--format", "intrepyd", "-q"}));
    REQUIRE(printed["results"].size() == 2);
    CHECK(printed["results"][0]["decision"] == 5);
    CHECK(printed["results"][0]["covered"] == 3);
    CHECK(printed["results"][1]["decision"] == 4);

    user.type({"init", "d.json", "--decision", "4"});
    user.type({"mcdc"});
    CHECK(conditions_with(user.report(), "pair") == Conditions{"a of both", "b of both"});
    user.type({"check", "hilt-out"});
    user.type({"merge", "hilt-out"});
    CHECK(user.report()["summary"]["covered"] == 2);
    CHECK_THAT(user.type({"merge", "hilt-out", "own"}, 2), ContainsSubstring("decisions"));

    CHECK_THAT(user.type({"mcdc", "--decision", "9"}, 2), Diagnoses("[unknown-block] block 9"));
    CHECK_THAT(user.type({"mcdc", "--decision", "both"}, 2), Diagnoses("[bad-value] --decision | 'both'"));
    CHECK_THAT(user.type({"mcdc", "counter.sv", "--decision", "4"}, 2), Diagnoses("[not-a-diagram]"));
}

TEST_CASE("a diagram with nothing to test is an error") {
    const User user;
    user.write("t.csv", "a,b,c\n0,0,0\n");
    user.write("bare.json", sheet("", ""));
    user.write("wire.json",
               sheet(R"(, {"id": 4, "kind": "output", "name": "y"})", R"({"from": 1, "to": 4, "port": "in"})"));
    user.write("constant.json", sheet(R"(, {"id": 4, "kind": "const", "value": "true", "type": "bool"},
  {"id": 5, "kind": "gate", "op": "not"})",
                                      R"({"from": 4, "to": 5, "port": "in"})"));
    for (const char* file : {"bare.json", "wire.json", "constant.json"}) {
        for (const char* command : {"mcdc", "mutate"})
            CHECK_THAT(user.type({command, file}, 2),
                       Diagnoses("[nothing-to-test]") && ContainsSubstring("--decision"));
    }
    CHECK_THAT(user.type({"run", "bare.json", "--vectors", "t.csv"}, 2), Diagnoses("[nothing-to-test]"));
    CHECK(!fs::exists(user.path() / "hilt-out"));
    user.type({"run", "wire.json", "--vectors", "t.csv"});
    user.type({"emit", "bare.json"});
}

TEST_CASE("runs in which a decision starts at different steps are not merged") {
    const User user;
    user.write("d.json", two_gates(R"({"decisions": [{"block": 4, "start": 2}]})",
                                   R"(, {"id": 6, "kind": "latch", "name": "held", "type": "bool", "output": true})",
                                   R"(, {"from": 1, "to": 6, "port": "init"}, {"from": 5, "to": 6, "port": "next"})"));
    user.type({"mcdc", "d.json", "--out", "late"});
    user.type({"mcdc", "d.json", "--decision", "4", "--out", "early"});
    CHECK_THAT(user.type({"merge", "late", "early"}, 2), Diagnoses("[runs-differ]"));
}

TEST_CASE("a diagram with no output does not pass on a vacuous assertion") {
    const User user;
    // `both` implies `either`.
    user.write(
        "d.json",
        two_gates("{}",
                  R"(, {"id": 6, "kind": "gate", "op": "implies"}, {"id": 7, "kind": "assertion", "name": "kept"})",
                  R"(, {"from": 4, "to": 6, "port": "a"}, {"from": 5, "to": 6, "port": "b"},
  {"from": 6, "to": 7, "port": "in"})"));
    CHECK_THAT(user.type({"mcdc", "d.json"}), ContainsSubstring("PASSED: 1 assertion was proved"));
    user.type({"check", "hilt-out"});
    CHECK_THAT(user.type({"mcdc", "d.json", "--assume", "!a"}),
               ContainsSubstring("UNCHECKED") && ContainsSubstring("1 assertion is vacuous"));
    user.type({"check", "hilt-out"});
}

TEST_CASE("a guard that is written with other gates can make an assertion vacuous too", "[slow]") {
    const User user;
    // `either || !both`, and `!(both && !either)`.
    const std::string nodes = R"(, {"id": 6, "kind": "gate", "op": "not"}, {"id": 7, "kind": "assertion"}, )";
    for (const std::string& diagram :
         {two_gates("{}", nodes + R"({"id": 8, "kind": "gate", "op": "or"})",
                    R"(, {"from": 4, "to": 6, "port": "in"}, {"from": 5, "to": 8, "port": "a"},
  {"from": 6, "to": 8, "port": "b"}, {"from": 8, "to": 7, "port": "in"})"),
          two_gates("{}", nodes + R"({"id": 8, "kind": "gate", "op": "and"}, {"id": 9, "kind": "gate", "op": "not"})",
                    R"(, {"from": 5, "to": 6, "port": "in"}, {"from": 4, "to": 8, "port": "a"},
  {"from": 6, "to": 8, "port": "b"}, {"from": 8, "to": 9, "port": "in"}, {"from": 9, "to": 7, "port": "in"})")}) {
        user.write("d.json", diagram);
        CHECK_THAT(user.type({"mcdc", "d.json"}), ContainsSubstring("PASSED: 1 assertion was proved"));
        CHECK_THAT(user.type({"mcdc", "d.json", "--assume", "!a"}),
                   ContainsSubstring("UNCHECKED") && ContainsSubstring("1 assertion is vacuous"));
        user.type({"check", "hilt-out"});
        CHECK_THAT(user.type({"merge", "hilt-out", "--out", "merged"}), ContainsSubstring("UNCHECKED"));
    }
}

TEST_CASE("an assertion that no circuit could make false is vacuous", "[slow]") {
    const User user;
    // `either || !either`, `(a && b) implies a` with a gate that has no name, and `n <= n`.
    const std::string nodes = R"(, {"id": 6, "kind": "gate", "name": "neither", "op": "not"},
  {"id": 7, "kind": "gate", "name": "sure", "op": "or"}, {"id": 8, "kind": "assertion"},
  {"id": 9, "kind": "gate", "op": "and"}, {"id": 10, "kind": "gate", "op": "implies"}, {"id": 11, "kind": "assertion"},
  {"id": 12, "kind": "input", "name": "n", "type": "int8"}, {"id": 13, "kind": "gate", "op": "leq"},
  {"id": 14, "kind": "assertion"})";
    const std::string edges = R"(, {"from": 5, "to": 6, "port": "in"}, {"from": 5, "to": 7, "port": "a"},
  {"from": 6, "to": 7, "port": "b"}, {"from": 7, "to": 8, "port": "in"}, {"from": 1, "to": 9, "port": "a"},
  {"from": 2, "to": 9, "port": "b"}, {"from": 9, "to": 10, "port": "a"}, {"from": 1, "to": 10, "port": "b"},
  {"from": 10, "to": 11, "port": "in"}, {"from": 12, "to": 13, "port": "a"}, {"from": 12, "to": 13, "port": "b"},
  {"from": 13, "to": 14, "port": "in"})";
    user.write("d.json", two_gates("{}", nodes, edges));
    CHECK_THAT(user.type({"mcdc", "d.json"}),
               ContainsSubstring("UNCHECKED") && ContainsSubstring("3 assertions are vacuous"));
    user.type({"check", "hilt-out"});
}
