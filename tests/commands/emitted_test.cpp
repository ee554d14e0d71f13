#include <fmt/format.h>

#include "tests/commands/user.hpp"
#include "tests/support/diagnoses.hpp"

using namespace hilt;
using namespace hilt::testing;

namespace {

/// `armed` is set by `arm` and stays so. The assertion `calm` can fail, and `sane` cannot.
std::string diagram(std::string_view testgen, bool with_assertions = false) {
    return fmt::format(R"({{"format": "intrepyd-diagram", "version": 3, "circuit": {{"nodes": [
  {{"id": 1, "kind": "input", "name": "arm", "type": "bool"}},
  {{"id": 2, "kind": "input", "name": "go", "type": "bool"}},
  {{"id": 3, "kind": "const", "value": "false", "type": "bool"}},
  {{"id": 4, "kind": "latch", "name": "armed", "type": "bool"}},
  {{"id": 5, "kind": "gate", "name": "keep", "op": "or"}},
  {{"id": 6, "kind": "gate", "name": "fire", "op": "and"}},
  {{"id": 7, "kind": "gate", "name": "either", "op": "or"}},
  {{"id": 8, "kind": "output", "name": "out"}}{}],
 "edges": [{{"from": 3, "to": 4, "port": "init"}}, {{"from": 5, "to": 4, "port": "next"}},
  {{"from": 1, "to": 5, "port": "a"}}, {{"from": 4, "to": 5, "port": "b"}},
  {{"from": 2, "to": 6, "port": "a"}}, {{"from": 4, "to": 6, "port": "b"}},
  {{"from": 6, "to": 7, "port": "a"}}, {{"from": 4, "to": 7, "port": "b"}}, {{"from": 6, "to": 8, "port": "in"}}{}]}},
 "testgen": {}}})",
                       !with_assertions ? "" : R"(,
  {"id": 9, "kind": "gate", "op": "not"}, {"id": 10, "kind": "assertion", "name": "calm"},
  {"id": 11, "kind": "gate", "op": "implies"}, {"id": 12, "kind": "assertion", "name": "sane"},
  {"id": 13, "kind": "target", "name": "fires"}, {"id": 14, "kind": "target", "name": "never"})",
                       !with_assertions ? "" : R"(,
  {"from": 6, "to": 9, "port": "in"}, {"from": 9, "to": 10, "port": "in"}, {"from": 6, "to": 11, "port": "a"},
  {"from": 4, "to": 11, "port": "b"}, {"from": 11, "to": 12, "port": "in"}, {"from": 6, "to": 13, "port": "in"},
  {"from": 3, "to": 14, "port": "in"})",
                       testgen);
}

Json statuses(const Json& list) {
    Json found = Json::array();
    for (const Json& entry : list) found.push_back(entry["status"]);
    return found;
}

}  // namespace

TEST_CASE("a diagram gets its fewest steps, and can print intrepyd's results") {
    const User user;
    const std::string file = source_folder() / "tests/cases/interlock.intrepyd.json";
    CHECK_THAT(user.type({"mcdc", file}), ContainsSubstring("matched the interpreter"));
    CHECK(user.report()["summary"]["covered"] == 3);
    CHECK(user.report()["summary"]["steps"] == 4);
    CHECK(user.report()["decisions"][0]["conditions"][2]["text"] == "service");
    const Json printed = Json::parse(user.type({"mcdc", file, "--format", "intrepyd", "--quiet"}));
    CHECK(statuses(printed["results"][0]["conditions"]) == Json{"covered", "covered", "covered"});
    CHECK(printed["results"][0]["tests"].size() == 4);
}

TEST_CASE("a diagram's decisions follow its start and its depth, and a net met twice is one condition") {
    const User user;
    user.write("d.json", diagram(R"({"decisions": [{"block": 6, "start": 3}, {"block": 7}]})"));
    user.type({"mcdc", "d.json"});
    Json decisions = user.report()["decisions"];
    for (const Json& condition : decisions[0]["conditions"]) {
        for (const Json& half : condition["pair"]) CHECK(half["step"] >= 4);
    }
    // go && armed || armed
    CHECK(statuses(decisions[1]["conditions"]) == Json{"unreachable", "covered"});
    CHECK_THAT(decisions[1]["conditions"][0]["reason"].get<std::string>(), ContainsSubstring("redundant logic"));

    user.write("d.json", diagram(R"({"decisions": [{"block": 6}], "depth": 0})"));
    CHECK_THAT(user.type({"mcdc", "d.json"}), ContainsSubstring("within the depth of 0"));
    CHECK(statuses(user.report()["decisions"][0]["conditions"]) == Json{"unknown", "unknown"});
}

TEST_CASE("assertions are proved or refuted, and targets reached or ruled out") {
    const User user;
    user.write("d.json", diagram(R"({"decisions": [{"block": 6}]})", true));
    CHECK_THAT(user.type({"mcdc", "d.json"}, 1), ContainsSubstring("FAILED: 1 assertion was refuted"));
    const Json properties = user.report()["properties"];
    CHECK(statuses(properties) == Json{"refuted", "proved", "reached", "unreachable"});
    CHECK(properties[0]["step"] == 2);

    user.write("t.csv", "test,rst,arm,go\nt,1,0,0\n,0,0,1\n");
    CHECK_THAT(user.type({"run", "d.json", "--vectors", "t.csv"}),
               ContainsSubstring("4 assertions or targets are unknown"));
}

TEST_CASE("words run on an automaton, and a wrong expectation fails") {
    const User user;
    const std::string output = user.type({"run", "--regex", "(0|1)*0", "--word", "110", "--word", "", "--word", "01"});
    CHECK_THAT(output,
               ContainsSubstring("110 -> accept\n\"\" -> reject\n01 -> reject\n") && ContainsSubstring("PASSED"));
    user.write("words.txt", "10 -> accept\n11 -> accept\n");
    user.type({"run", "--regex", "(0|1)*0", "--words", "words.txt"}, 1);
    CHECK(user.report()["failures"].size() == 1);
    CHECK_THAT(user.type({"run", "--regex", "(0|1)*0", "--word", "012"}, 2), ContainsSubstring("--word:1:3: error"));
    CHECK_THAT(user.type({"run", "counter.sv", "--word", "0"}, 2), Diagnoses("[not-an-automaton]"));
}

TEST_CASE("what hilt emits is a design, a specification and a drawing") {
    const User user;
    for (const char* name : {"m.v", "m.dot", "m.svg"}) user.type({"emit", "--regex", "(0|1)*0", "-o", name});
    CHECK_THAT(user.read("m.svg"), ContainsSubstring("<svg"));
    CHECK_THAT(user.type({"emit", "--regex", "(0|1)*0"}), ContainsSubstring(user.read("m.v")));
    CHECK_THAT(user.type({"mcdc", "m.dot", "--fail-under", "100"}), ContainsSubstring("matched the interpreter"));
    user.type({"conform", "--regex", "1*0(0|11*0)*", "m.dot"});
    user.type({"conform", "m.dot", "m.v", "--symbol", "0: valid=1", "--symbol", "1: valid=1, symbol=1"});
    CHECK_THAT(user.type({"emit", "m.dot", "-o", "m.dot"}, 2), Diagnoses("[would-overwrite] m.dot"));
    CHECK_THAT(user.type({"emit", "counter.sv"}, 2), Diagnoses("[nothing-to-emit]"));
    CHECK_THAT(user.type({"mcdc", "m.dot", "counter.sv"}, 2), ContainsSubstring("hilt emit"));
}
