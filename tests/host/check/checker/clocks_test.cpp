#include "tests/host/check/checker/reviewer.hpp"
#include "tests/support/diagnoses.hpp"

namespace hilt::testing {

TEST_CASE("results name their clocking, and are checked and merged by it", "[slow]") {
    const Reviewer user;
    user.write("cross.v",
               R"(module cross_over(input fast, slow, other, rst, d, output reg hit, late, taken, output both);
    reg odd = 0, half = 0, data = 0;
    always @(posedge fast) odd <= !odd;
    always @(posedge slow) if (rst) hit <= 0; else if (odd || d) hit <= 1;
    always @(posedge fast) begin half <= !half; data <= d; end
    always @(posedge half) late <= data;
    always @(posedge other) taken <= d;
    assign both = other && d;
endmodule
)");
    user.write("tests.csv",
               "repeat,clocks,rst,d,hit,both\n8,* other+,1,0,,0\n1,other+,0,0,0,0\n1,fast slow,0,1,0,1\n1,-,0,0,1,0\n");
    const auto run = [&](const std::string& slow, const std::string& folder, int status = 0) {
        return user.type({"run", "cross.v", "--vectors", "tests.csv", "--clock", "fast:5", "--clock", slow, "--clock",
                          "other", "--reset", "rst", "--reset-steps", "2", "--export", "markdown", "--out", folder},
                         status);
    };
    const std::string summary = run("slow:10", "hilt-out");
    CHECK_THAT(summary, Diagnoses("[race] cross.v:"));
    for (const std::string& text : {summary, user.read("hilt-out/summary.md")}) {
        CHECK_THAT(text, ContainsSubstring("slow, pulsed, rising edge, period 10, phase 0") &&
                             ContainsSubstring("other, toggled") && ContainsSubstring("4 rounds"));
    }
    for (const std::string& text : {summary, user.read("hilt-out/summary.md"), user.read("hilt-out/report.html")}) {
        CHECK_THAT(text, ContainsSubstring("are as 1 : 2") && ContainsSubstring("proofs exclude metastability") &&
                             ContainsSubstring("1 variable may become unknown"));
    }
    CHECK_THAT(user.read("hilt-out/report.html"), ContainsSubstring("<td class=bus>fast slow other+"));
    CHECK(user.report()["design"]["clocks"][1] ==
          Json{{"name", "slow"}, {"edge", "rising"}, {"kind", "pulsed"}, {"period", 10}, {"phase", 0}});
    user.confirms();

    const auto rejects_design = [&](const std::function<void(Json&)>& forge) {
        return user.rejects_report([&](Json& report) { forge(report["design"]); });
    };
    CHECK_THAT(rejects_design([](Json& design) { design["clocks"][1].erase("kind"); }),
               ContainsSubstring("'clocks' of the design"));
    CHECK_THAT(rejects_design([](Json& design) { design.erase("proofs_exclude"); }),
               ContainsSubstring("'proofs_exclude' of the design"));
    CHECK_THAT(user.rejects([&] { user.replace("vectors.csv", ",1,fast slow,", ",1,-,"); }),
               ContainsSubstring("'hit' is 0 and 1 is expected"));
    CHECK_THAT(user.rejects([&] { user.replace("vectors.csv", ",8,* other+,", ",8,*,"); }),
               ContainsSubstring("the test does not open with reset"));

    CHECK_THAT(run("slow:15", "off", 2), Diagnoses("[tick-against-periods] tests.csv:4:3"));
    run("slow:5", "even");
    CHECK_THAT(user.type({"merge", "hilt-out", "even", "--out", "all"}, 2), Diagnoses("[runs-differ] other periods"));
    CHECK_THAT(user.type({"merge", "hilt-out", "--out", "all"}), ContainsSubstring("may become unknown"));
    CHECK(user.read("all/vectors.csv") == user.read("hilt-out/vectors.csv"));
    user.confirms("all");
}

}  // namespace hilt::testing
