// Each forgery must be rejected for its own reason, and not for a hash or a total that the forger forgot.

#include "host/evidence/bundle/bundle.hpp"
#include "tests/host/check/checker/reviewer.hpp"

namespace hilt::testing {

TEST_CASE("an edited source is rejected, whatever is hashed again", "[slow]") {
    const Reviewer user;
    user.type({"run", "guard.sv", "--vectors", "good.csv"});
    const auto edit = [&] { user.replace("inputs/source/guard.sv", "? hidden : a", "? hidden : b"); };
    CHECK_THAT(user.rejects(edit, false), ContainsSubstring("guard.sv: error: this file has changed"));
    CHECK_THAT(user.rejects(edit), ContainsSubstring("the design hash is not that of the bundled sources"));

    const auto with_design_hash = [&](const std::string& text, const std::string& with) {
        return user.rejects([&] {
            user.replace("inputs/source/guard.sv", text, with);
            const Bundle bundle = read_bundle(user.path() / "forged");
            const std::string hash = design_hash(load_bundled_design(bundle), bundle.design);
            user.edit("bundle.json", [&](Json& json) { json["design_hash"] = hash; });
            user.edit("report.json", [&](Json& json) { json["design"]["hash"] = hash; });
        });
    };
    CHECK_THAT(with_design_hash("go && a", "go || a"), ContainsSubstring("leaves out the decision `go || a`"));
    // No decision changes here, and no expected value.
    CHECK_THAT(with_design_hash("twin + 1", "twin + 2"), ContainsSubstring("invariant 1 does not hold"));
    CHECK_THAT(user.rejects([&] { user.replace("inputs/source/guard.sv", "endmodule", ""); }),
               ContainsSubstring("guard.sv:"));
    CHECK_THAT(user.rejects([&] { fs::remove(user.path() / "forged/inputs/source/guard.sv"); }, false),
               ContainsSubstring("this file is missing"));
}

TEST_CASE("edited vectors and evaluations are rejected") {
    const Reviewer user;
    user.type({"run", "guard.sv", "--vectors", "good.csv", "--reset", "rst"});
    const auto edit_input = [&] { user.replace("vectors.csv", "or,,1,0,1,0,0,", "or,,1,0,1,0,1,"); };
    CHECK_THAT(user.rejects(edit_input, false), ContainsSubstring("vectors.csv: error: this file has changed"));
    CHECK_THAT(user.rejects(edit_input), ContainsSubstring("in test 'or', step 1 does not hold"));
    CHECK_THAT(user.rejects([&] { user.replace("vectors.csv", "and,R1,1,0,0,1,1,x,1", "and,R1,1,0,0,1,1,x,0"); }),
               ContainsSubstring("in step 1, 'y' is 1 and 0 is expected"));
    CHECK_THAT(user.rejects([&] { user.replace("vectors.csv", "or,,1,1,", "or,,1,0,"); }),
               ContainsSubstring("the test does not open with reset"));
    CHECK_THAT(user.rejects([&] { user.replace("evaluations.csv", "\nor,1,", "\nor,0,"); }),
               ContainsSubstring("step 0 does not hold"));
    CHECK_THAT(user.rejects([&] { user.replace("evaluations.csv", "\nor,1,", "\nor,9,"); }),
               ContainsSubstring("the test has no such step"));
    CHECK_THAT(user.rejects([&] { user.replace("evaluations.csv", "TTTF,T", "TTTT,T"); }),
               ContainsSubstring("evaluations.csv:") && ContainsSubstring("does not surely execute it"));
}

TEST_CASE("a false 'covered' is rejected") {
    const Reviewer user;
    user.type({"run", "guard.sv", "--vectors", "good.csv"});
    const std::string y = "a && b ||";
    CHECK_THAT(user.rejects_report([&](Json& report) { condition_in(report, y, "a")["status"] = "covered"; }),
               ContainsSubstring("guard.sv:13:16: error: condition `a`") && ContainsSubstring("it has no 'pair'"));
    CHECK_THAT(user.rejects_report([&](Json& report) {
        condition_in(report, y, "a").update({{"status", "covered"}, {"pair", condition_in(report, y, "b")["pair"]}});
    }),
               ContainsSubstring("are no masking pair"));
    CHECK_THAT(user.rejects_report([&](Json& report) { condition_in(report, y, "b")["pair"][0]["step"] = 1; }),
               ContainsSubstring("no such evaluation in test 'and', step 1"));
    CHECK_THAT(user.rejects_report([&](Json& report) { condition_in(report, y, "b")["pair"][0]["target"] = "board"; }),
               ContainsSubstring("was not measured by the run and the target that it names"));
    CHECK_THAT(user.rejects_report([&](Json& report) {
        branch_in(report, "rst", true)
            .update({{"status", "covered"}, {"taken", branch_in(report, "rst", false)["taken"]}});
    }),
               ContainsSubstring("its evaluation has the other outcome"));
    CHECK_THAT(user.rejects_report([&](Json& report) {
        Json& condition = condition_in(report, y, "go");
        condition["requirement_pair"] = condition["pair"];
    }),
               ContainsSubstring("test 'or' has no requirement"));
}

TEST_CASE("a masking pair does not pass for one of a stricter criterion") {
    const Reviewer user;
    user.write("masked.csv", "rst,go,a,b,y\n1,0,0,0,x\n0,0,1,1,1\n0,1,1,0,0\n0,0,1,0,0\n");
    user.type({"run", "guard.sv", "--vectors", "masked.csv"});
    CHECK_THAT(user.rejects_report([](Json& report) { report["criterion"] = "unique-cause"; }),
               ContainsSubstring("TFTT in test") && ContainsSubstring("are no unique-cause pair"));
    CHECK_THAT(user.rejects_report([](Json& report) { report["criterion"] = "observable"; }),
               ContainsSubstring("of `go && a` in guard is called covered, but flipping") &&
                   !ContainsSubstring("of `a && b ||"));
}

TEST_CASE("the report must have all of the design, and true totals") {
    const Reviewer user;
    user.type({"run", "guard.sv", "--vectors", "good.csv"});
    CHECK_THAT(user.rejects_report([](Json& report) { report["decisions"].erase(0); }),
               ContainsSubstring("leaves out the decision `rst`"));
    CHECK_THAT(user.rejects_report([](Json& report) { report["branches"].push_back(Json(report["branches"][1])); }),
               ContainsSubstring("is listed twice"));
    CHECK_THAT(
        user.rejects([&] { user.edit("report.json", [](Json& report) { report["summary"]["closure"] = 100; }); }),
        ContainsSubstring("'closure' of the summary is 100"));
    CHECK_THAT(user.rejects_report([](Json& report) { report.erase("tests"); }), ContainsSubstring("is damaged"));
    CHECK_THAT(user.rejects([&] { user.write("forged/report.json", "{"); }), ContainsSubstring("is damaged"));
}

TEST_CASE("a failure cannot be turned into a pass, or earn coverage") {
    const Reviewer user;
    user.type({"run", "guard.sv", "--vectors", "bad.csv"}, 1);
    CHECK_THAT(user.confirms(),
               ContainsSubstring("1 failed, 2 passed") && ContainsSubstring("its verdict is 'failed'"));
    CHECK_THAT(user.rejects_report([](Json& report) { report["summary"]["verdict"] = "passed"; }),
               ContainsSubstring(R"('verdict' of the summary is "passed", and should be "failed")"));
    CHECK_THAT(user.rejects_report([](Json& report) {
        report["tests"][2]["verdict"] = "passed";
        report["failures"] = report["mismatches"] = Json::array();
        report["summary"].update({{"verdict", "passed"}, {"mismatches", 0}, {"failed_tests", 0}});
    }),
               ContainsSubstring("test 'wrong' has the verdict 'passed', but in step 1, 'y' is 1 and 0 is expected"));
    CHECK_THAT(user.rejects_report([](Json& report) { report["requirements"]["list"][1]["verdict"] = "passed"; }),
               ContainsSubstring(R"(requirement 'R2' is "passed", and should be "failed")"));
    CHECK_THAT(user.rejects_report([](Json& report) { report["mismatches"][0]["step"] = 0; }),
               ContainsSubstring("is not as listed"));
    CHECK_THAT(user.rejects_report([](Json& report) {
        Json taken = branch_in(report, "rst", false)["taken"];
        taken.update({{"test", "wrong"}, {"step", 2}, {"values", {true}}, {"outcome", true}});
        branch_in(report, "rst", true).update({{"status", "covered"}, {"taken", taken}});
    }),
               ContainsSubstring("test 'wrong' earns nothing"));
}

TEST_CASE("a truncated waveform cannot be turned into a pass") {
    const Reviewer user;
    std::string waveform = "$timescale 1ns $end\n$scope module guard $end\n$var wire 3 n count $end\n";
    for (const char* port : {"c clk", "r rst", "g go", "a a", "b b", "y y", "l alarm", "s shown"})
        waveform += std::string("$var wire 1 ") + port + " $end\n";
    waveform +=
        "$upscope $end\n$enddefinitions $end\n#0\n0c\n1r\n0g\n1a\n1b\n1y\n0l\n1s\nb0 "
        "n\n#5\n1c\n#10\n0c\n0r\n#15\n1c\n#20\n0c\n";
    user.write("whole.vcd", waveform);
    user.type({"measure", "guard.sv", "--vcd", "whole.vcd"});
    CHECK_THAT(user.confirms(), ContainsSubstring("1 unchecked") && ContainsSubstring("the original waveform files"));
    user.write("cut.vcd", waveform + "#25\nb1");
    user.type({"measure", "guard.sv", "--vcd", "cut.vcd"}, 3);
    CHECK_THAT(user.confirms(), ContainsSubstring("its verdict is 'incomplete'"));
    CHECK_THAT(user.rejects_report([](Json& report) { report["tests"][0]["verdict"] = "passed"; }),
               ContainsSubstring("but it did not reach its end"));
}

TEST_CASE("recorded outputs cannot be turned into a pass") {
    const Reviewer user;
    user.type({"mcdc", "guard.sv"});
    CHECK_THAT(user.rejects_report([](Json& report) {
        for (Json& test : report["tests"]) test.update({{"verdict", "passed"}, {"checked_bits", 1}});
        report["summary"].update({{"verdict", "passed"}, {"checked_bits", report["tests"].size()}});
        report["oracle"] = "model";
    }),
               ContainsSubstring("this run had none such"));
}

TEST_CASE("a merged report cannot lose a failure") {
    const Reviewer user;
    user.type({"run", "guard.sv", "--vectors", "bad.csv", "--out", "bad"}, 1);
    user.type({"mcdc", "guard.sv", "--out", "generated"});
    user.type({"merge", "bad", "generated"}, 1);
    user.confirms();
    CHECK_THAT(user.rejects_report([](Json& report) {
        Json& run = branch_in(report, "rst", false)["taken"]["run"];
        run = report["runs"][run == report["runs"][0]["id"] ? 1 : 0]["id"];
    }),
               ContainsSubstring("its run measured no such evaluation"));
    CHECK_THAT(user.rejects([&] {
        user.replace("vectors.csv", "wrong,R2,1,0,1,0,1,x,0", "wrong,R2,1,0,1,0,1,x,1");
        user.edit("report.json", [](Json& report) {
            report["tests"][2]["verdict"] = "passed";
            report["failures"] = report["mismatches"] = Json::array();
            report["summary"].update({{"verdict", "passed"}, {"mismatches", 0}, {"failed_tests", 0}});
        });
    }),
               ContainsSubstring("test 'wrong' of run") && ContainsSubstring("is missing or changed"));
}

TEST_CASE("a waiver must be in the bundled file, and be of that hole") {
    const Reviewer user;
    user.write("waivers.toml", R"([[waiver]]
instance = "guard"
decision = "go&&a"
conditions = "go"
branches = [true]
category = "Unused function"
reason = "Nothing reads it."
author = "A. Person"
)");
    user.type({"waive", "guard.sv", "--waivers", "waivers.toml"});
    user.type({"run", "guard.sv", "--vectors", "good.csv", "--waivers", "waivers.toml"});
    CHECK_THAT(user.confirms(), ContainsSubstring("2 holes have their waivers"));
    CHECK_THAT(user.rejects_report([](Json& report) {
        condition_in(report, "go && a", "a")
            .update({{"status", "waived"}, {"waiver", condition_in(report, "go && a", "go")["waiver"]}});
    }),
               ContainsSubstring("condition `a` of `go && a` in guard is called waived"));
    CHECK_THAT(user.rejects([&] { user.replace("inputs/waivers/waivers.toml", "A. Person", "Another"); }),
               ContainsSubstring("2 claims do not hold"));
    CHECK_THAT(user.rejects([&] { user.replace("inputs/waivers/waivers.toml", "stamp = \"", "stamp = \"0"); }),
               ContainsSubstring("its waiver was stamped on other logic"));
    CHECK_THAT(user.rejects([&] { user.replace("inputs/waivers/waivers.toml", "stamp =", "# stamp ="); }),
               ContainsSubstring("its waiver has no stamp"));
}

}  // namespace hilt::testing
