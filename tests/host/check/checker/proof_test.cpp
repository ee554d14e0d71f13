#include "tests/host/check/checker/reviewer.hpp"

namespace hilt::testing {
namespace {

/// An invariant that says that `count` is never odd and above 3, which 5 is.
Json false_invariant(int depth) {
    return {{"assumptions", Json::array()},
            {"depth", depth},
            {"signals", {{{"register", "count"}, {"bit", 0}}, {{"register", "count"}, {"bit", 2}}}},
            {"gates", {{1, 2}}},
            {"clauses", {{-3}}}};
}

}  // namespace

TEST_CASE("nothing that was covered can be called unreachable") {
    const Reviewer user;
    for (const std::string criterion : {"masking", "unique-cause", "observable"}) {
        CAPTURE(criterion);
        user.type({"mcdc", "guard.sv", "--criterion", criterion, "--timeout", "600", "--fail-under", "100"});
        CHECK_THAT(user.confirms(), ContainsSubstring("proofs hold") && !ContainsSubstring(" 0 from the invariants"));
        for (const std::string proof : {"combinational", "pdr"}) {
            std::size_t forged = 0;
            const std::string output = user.rejects_report([&](Json& report) {
                const auto forge = [&](Json& list) {
                    for (Json& entry : list) {
                        if (entry["status"] != "covered") continue;
                        call_unreachable(entry, proof);
                        ++forged;
                    }
                };
                for (Json& decision : report["decisions"]) forge(decision["conditions"]);
                forge(report["branches"]);
            });
            CHECK(forged > 20);
            CHECK_THAT(output, ContainsSubstring("REJECTED: " + std::to_string(forged) + " claims do not hold"));
        }
    }
}

TEST_CASE("a forged certificate is rejected") {
    const Reviewer user;
    user.type({"run", "guard.sv", "--vectors", "good.csv"});
    const auto with_invariant = [&](const Json& invariant) {
        return user.rejects([&] {
            user.edit("proofs.json", [&](Json& proofs) { proofs["invariants"].push_back(invariant); });
            user.edit("report.json", [](Json& report) {
                // The totals stay as they are.
                call_unreachable(branch_in(report, "count == 5", true), "induction");
                branch_in(report, "count == 7", true)["status"] = "unknown";
            });
        });
    };
    CHECK_THAT(with_invariant(false_invariant(1)),
               ContainsSubstring("proofs.json: error: invariant 2 does not hold: clause 1 is not inductive") &&
                   ContainsSubstring("the true branch of `count == 5` in guard is called unreachable"));
    CHECK_THAT(with_invariant(false_invariant(8)), ContainsSubstring("clause 1 can be false in step 6 of a test"));

    Json invariant = false_invariant(1);
    invariant["clauses"] = {Json::array()};
    CHECK_THAT(with_invariant(invariant), ContainsSubstring("can be false in step 0"));
    invariant["depth"] = 0;
    CHECK_THAT(with_invariant(invariant), ContainsSubstring("invariant 2 is damaged: its depth"));
    invariant = false_invariant(1);
    invariant["gates"][0][1] = -3;
    CHECK_THAT(with_invariant(invariant), ContainsSubstring("-3 is no signal and no earlier gate"));
    invariant["signals"][0]["bit"] = 3;
    CHECK_THAT(with_invariant(invariant), ContainsSubstring("the design has no signal"));

    CHECK_THAT(user.rejects([&] { user.edit("proofs.json", [](Json& proofs) { proofs["invariants"].clear(); }); }),
               ContainsSubstring("no invariant in proofs.json rules it out"));
    CHECK_THAT(
        user.rejects_report([](Json& report) { branch_in(report, "count == 7", true)["proof"] = "combinational"; }),
        ContainsSubstring("one step alone does not rule it out"));
}

TEST_CASE("a certificate about one flip does not serve for another", "[slow]") {
    const Reviewer user;
    user.type({"mcdc", "guard.sv", "--criterion", "observable", "--timeout", "600", "--fail-under", "100"});
    Json report = user.report();
    const Json hidden = branch_in(report, "b || go", true)["id"];
    const Json visible = branch_in(report, "a && b ||", true)["id"];
    const auto with_flips = [&](const std::function<void(Json&)>& change) {
        return user.rejects([&] {
            user.edit("proofs.json", [&](Json& proofs) {
                for (Json& invariant : proofs["invariants"]) {
                    if (invariant.contains("flip") && invariant["flip"]["decision"] == hidden) change(invariant);
                }
            });
        });
    };
    const auto is_rejected = ContainsSubstring("does not keep the flip from the outputs");
    CHECK_THAT(with_flips([](Json& invariant) { invariant["clauses"].clear(); }), is_rejected);
    CHECK_THAT(with_flips([&](Json& invariant) { invariant["flip"]["decision"] = visible; }), is_rejected);
    CHECK_THAT(with_flips([](Json& invariant) { invariant["flip"]["registers"].clear(); }),
               ContainsSubstring("of `b || go` in guard is called unreachable"));
}

TEST_CASE("a proof has only the assumptions that it states") {
    const Reviewer user;
    user.type({"mcdc", "guard.sv", "--assume", "!go || count < 3", "--assume", "a || b", "--timeout", "600"});
    user.confirms();
    const auto assuming = [&](const Json& assumptions) {
        return user.rejects_report([&](Json& report) {
            Json& branch = branch_in(report, "count == 5", true);
            REQUIRE(branch["assumptions"] == Json::array({"!go || count < 3"}));
            branch["assumptions"] = assumptions;
            branch["premises"] = {"reset rst for 1 step"};
            for (const std::string text : assumptions) branch["premises"].push_back("assume " + text);
        });
    };
    CHECK_THAT(assuming(Json::array()),
               ContainsSubstring("the true branch of `count == 5` in guard is called unreachable"));
    CHECK_THAT(assuming(Json::array({"a || b"})), ContainsSubstring("is called unreachable"));
    CHECK_THAT(assuming(Json::array({"!go"})), ContainsSubstring("the run did not assume `!go`"));
    CHECK_THAT(user.rejects_report([](Json& report) { branch_in(report, "count == 5", true).erase("assumptions"); }),
               ContainsSubstring("its assumptions are not those among its premises"));
    CHECK_THAT(user.rejects_report([](Json& report) { report["assumptions"].clear(); }),
               ContainsSubstring("'assumptions'"));
}

TEST_CASE("a refuted assertion cannot be called proved") {
    const Reviewer user;
    // `armed` follows `arm`, and `off` stays false.
    user.write("d.json", R"({"format": "intrepyd-diagram", "version": 3, "circuit": {"nodes": [
  {"id": 1, "kind": "input", "name": "arm", "type": "bool"}, {"id": 2, "kind": "const", "value": "false", "type": "bool"},
  {"id": 3, "kind": "latch", "name": "armed", "type": "bool"}, {"id": 4, "kind": "latch", "name": "off", "type": "bool"},
  {"id": 5, "kind": "gate", "op": "and", "output": true, "name": "both"}, {"id": 6, "kind": "gate", "op": "not"},
  {"id": 7, "kind": "assertion", "name": "calm"}, {"id": 8, "kind": "target", "name": "on"}],
 "edges": [{"from": 2, "to": 3, "port": "init"}, {"from": 1, "to": 3, "port": "next"},
  {"from": 2, "to": 4, "port": "init"}, {"from": 5, "to": 4, "port": "next"}, {"from": 1, "to": 5, "port": "a"},
  {"from": 4, "to": 5, "port": "b"}, {"from": 3, "to": 6, "port": "in"}, {"from": 6, "to": 7, "port": "in"},
  {"from": 4, "to": 8, "port": "in"}]}, "testgen": {"decisions": [{"block": 5}]}})");
    user.type({"mcdc", "d.json"}, 1);
    REQUIRE(user.report()["properties"][1]["proof"] == "induction");
    user.confirms();
    CHECK_THAT(user.rejects_report(
                   [](Json& report) { report["properties"][0].update({{"status", "proved"}, {"proof", "pdr"}}); }),
               ContainsSubstring("the failure of assertion 'calm' is called unreachable, but no invariant"));
    CHECK_THAT(user.rejects_report([](Json& report) { report["properties"].erase(0); }),
               ContainsSubstring("leaves out assertion 'calm'"));
}

TEST_CASE("what is said of a class in a state is checked") {
    const Reviewer user;
    user.type({"classes", "guard.sv", "--state", "full: count == 5", "--state", "beyond: count == 6"});
    CHECK_THAT(user.confirms(), ContainsSubstring("sightings of a class"));
    const std::string output = user.rejects_report([](Json& report) {
        Json& states = report["classes"]["states"];
        REQUIRE(states[1]["classes"][0]["status"] == "unreachable");
        std::swap(states[0]["classes"][0], states[1]["classes"][0]);
    });
    CHECK_THAT(output, ContainsSubstring("in state 'full' is called unreachable") &&
                           ContainsSubstring("in state 'beyond' is said to happen"));
}

}  // namespace hilt::testing
