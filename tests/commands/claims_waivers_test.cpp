// What a verdict must not keep quiet about: a waiver for other logic, a check that never ran, and a search cut short.

#include "tests/commands/user.hpp"

namespace hilt::testing {
namespace {

std::string worn_design(const std::string& worn) {
    return R"(module w(input clk, input rst, input en, input over, output reg trip);
  reg [31:0] age;
  wire worn = )" +
           worn + R"(;
  always @(posedge clk)
    if (rst) begin age <= 0; trip <= 0; end
    else begin age <= age + 1; trip <= en && worn; end
endmodule
)";
}

std::string final_line_of(const std::string& output) {
    const std::size_t start = output.rfind('\n', output.size() - 2);
    return output.substr(start == std::string::npos ? 0 : start + 1);
}

/// An adder whose `alarm` should be `status[2]`, and is not.
class AlarmUser : public User {
public:
    AlarmUser() {
        write("d.v", R"(module add(input [7:0] a, b, input en, input [7:0] status, output [7:0] sum, output alarm);
  assign sum = en ? a + b : 0;
  assign alarm = 1'b0;
endmodule
)");
        write("t.csv", "a,b,en,status\n200,100,1,4\n1,1,0,0xff\n");
    }

    void write_model(const std::string& more) const {
        write("m.cpp",
              "#include \"hilt_model.hpp\"\nstruct M { void step(const hilt::Inputs& in, hilt::Outputs& out) {\n"
              "out.sum = in.en ? in.a + in.b : 0; " +
                  more + " } };\nHILT_MODEL(M);\n");
    }

    [[nodiscard]] std::string verdict(const std::vector<std::string>& words) const {
        return final_line_of(type(words));
    }
};

constexpr const char* alarm_is_unchecked = "nothing checked output 'alarm'\n";

}  // namespace

TEST_CASE("claims: a waiver that was stamped on other logic is stale") {
    const User user;
    user.write("before.v", worn_design("age == 32'hF000_0000"));
    user.write("after.v", worn_design("age[2]"));
    user.write("t.csv", "test,rst,en,over,trip\nt,1,0,0,x\nt,0,0,0,0\nt,0,1,0,0\nt,1,1,0,0\nt,0,0,0,0\n");
    user.write("waivers.toml", R"([[waiver]]
instance = "w"
decision = "en && worn"
conditions = ["en", "worn"]
branches = [true]
category = "test-shortcoming"
reason = "worn needs four billion cycles"
author = "YOUR NAME"
)");
    const auto run = [&](const char* design, int status) {
        return user.type({"run", design, "--vectors", "t.csv", "--waivers", "waivers.toml", "--fail-under", "100"},
                         status);
    };
    CHECK_THAT(run("after.v", 1), ContainsSubstring("1 waiver has no stamp"));
    user.type({"waive", "before.v", "--waivers", "waivers.toml"});
    run("before.v", 0);
    user.type({"check", "hilt-out"});
    user.type({"waive", "after.v", "--waivers", "waivers.toml"}, 1);
    CHECK_THAT(run("after.v", 1), ContainsSubstring("1 waiver is stale") && ContainsSubstring("has changed"));
    CHECK(user.report().at("waivers").at(0).at("status") == "stale");
    CHECK(user.report().at("summary").at("waived") == 0);
}

TEST_CASE("claims: an assertion of the design is listed as not checked") {
    const User user;
    user.write("d.sv", R"(module a(input clk, input rst, input x, input y, output logic g0, g1);
  always_ff @(posedge clk) if (rst) begin g0<=0; g1<=0; end else begin g0 <= x; g1 <= y; end
  assert property (@(posedge clk) disable iff (rst) !(g0 && g1)) else $fatal(1,"both granted");
endmodule
)");
    user.write("t.csv", "rst,x,y,g0\n1,0,0,x\n0,1,1,0\n0,0,0,1\n1,0,0,0\n");
    const std::string said = "1 assertion of the design was not run";
    const std::string output = user.type({"run", "d.sv", "--vectors", "t.csv", "--export", "junit,markdown"});
    CHECK_THAT(output, ContainsSubstring("not checked: d.sv:3:3: assert property"));
    CHECK_THAT(final_line_of(output), ContainsSubstring(said) && ContainsSubstring("output 'g1'"));
    for (const std::string file : {"report.html", "junit.xml", "summary.md"})
        CHECK_THAT(user.read("hilt-out/" + file), ContainsSubstring(said));
    CHECK_THAT(user.read("hilt-out/report.html"), ContainsSubstring("<td>d.sv:3<td>assert property"));
    Json report = user.report();
    REQUIRE(report.at("assertions").size() == 1);
    CHECK(report["assertions"][0].at("status") == "not checked");
    CHECK(report["assertions"][0].at("line") == 3);

    CHECK_THAT(final_line_of(user.type({"merge", "hilt-out", "--out", "merged"})), ContainsSubstring(said));
    CHECK(Json::parse(user.read("merged/report.json")).at("assertions") == report["assertions"]);
    CHECK_THAT(user.type({"check", "merged"}), ContainsSubstring("1 assertion of the design, which nothing ran"));
    report["assertions"] = report["unchecked_outputs"] = Json::array();
    user.write("hilt-out/report.json", report.dump());
    CHECK_THAT(user.type({"check", "hilt-out"}, 1),
               ContainsSubstring("nothing ran this assertion") && ContainsSubstring("all of the output 'g1'"));
}

TEST_CASE("claims: a model's even number for one bit is an error, and an output that it skips is named", "[slow]") {
    const AlarmUser user;
    const std::vector<std::string> run{"run", "d.v", "--vectors", "t.csv", "--model", "m.cpp"};
    user.write_model("out.alarm = in.status & 4;");
    CHECK_THAT(user.type(run, 3),
               ContainsSubstring("'alarm'") && ContainsSubstring("!= 0") && ContainsSubstring("& 1"));
    user.write_model("");
    CHECK_THAT(user.verdict(run), ContainsSubstring(alarm_is_unchecked));
    CHECK(user.report().at("unchecked_outputs") == Json::parse(R"([{"port": "alarm", "whole": true, "bits": "1"}])"));
    CHECK_THAT(user.verdict({"mcdc", "d.v", "--model", "m.cpp"}), ContainsSubstring(alarm_is_unchecked));
    CHECK_THAT(user.verdict({"classes", "d.v", "--model", "m.cpp"}), ContainsSubstring(alarm_is_unchecked));

    user.write("t.vcd", R"($scope module dut $end
$var wire 8 a a $end $var wire 8 b b $end $var wire 1 e en $end $var wire 8 t status $end
$var wire 8 s sum $end $var wire 1 m alarm $end
$upscope $end $enddefinitions $end
#0 b1 a b1 b 1e b0 t b10 s 0m
#5 0e b0 s
#10
)");
    CHECK_THAT(user.verdict({"measure", "d.v", "--vcd", "t.vcd", "--model", "m.cpp"}),
               ContainsSubstring(alarm_is_unchecked));
    user.write("r.mrdsl", R"(input Features { a : Int  b : Int  en : Int }
output Features { sum : Int }
MetamorphicRelations {
  Commutes = [ (a(t2) == b(t1) and b(t2) == a(t1) and en(t2) == en(t1)) implies (sum(t2) == sum(t1)) ]
}
)");
    CHECK_THAT(user.verdict({"relations", "r.mrdsl", "d.v"}), ContainsSubstring(alarm_is_unchecked));
}

TEST_CASE("an output counts as checked if any step of any run checks it", "[slow]") {
    const AlarmUser user;
    SECTION("merged") {
        user.write("low.csv", "a,b,en,status,sum\n1,1,1,0,0bxxxx0010\n");
        user.write("high.csv", "a,b,en,status,sum\n1,1,0,0,0b0000xxxx\n");
        user.write("seen.csv", "origin,a,b,en,status,alarm\nrecorded,1,1,0,0,0\n");
        CHECK_THAT(user.verdict({"run", "d.v", "--vectors", "low.csv", "--out", "low"}),
                   ContainsSubstring("nothing checked 4 bits of output 'sum' and output 'alarm'"));
        user.type({"run", "d.v", "--vectors", "high.csv", "--out", "high"});
        user.type({"run", "d.v", "--vectors", "seen.csv", "--out", "seen"});
        CHECK_THAT(user.verdict({"merge", "low", "high", "seen"}), ContainsSubstring(alarm_is_unchecked));
        user.type({"check", "hilt-out"});
    }
    SECTION("streamed") {
        std::string rows = "a,b,en,status,sum,alarm\n";
        while (rows.size() < 4'400'000) rows += "100,100,1,0x0000000000000000000000000000000000000000000000000,200,x\n";
        user.write("long.csv", rows);
        CHECK_THAT(user.verdict({"run", "d.v", "--vectors", "long.csv"}), ContainsSubstring(alarm_is_unchecked));
        user.write("long.csv", rows + "1,1,0,0,x,0\n");
        CHECK_THAT(user.verdict({"run", "d.v", "--vectors", "long.csv"}), !ContainsSubstring("nothing checked"));
    }
    SECTION("in one sequence of a sweep") {
        user.write("m.cpp", R"(#include "hilt_model.hpp"
struct M {
    unsigned seen = 1;
    void step(const hilt::Inputs& in, hilt::Outputs& out) {
        out.sum = in.en ? in.a + in.b : 0;
        if ((seen = seen * 2 + in.en) == 0b1101101) out.alarm = 0;
    }
};
HILT_MODEL(M);
)");
        CHECK_THAT(user.verdict({"classes", "d.v", "--model", "m.cpp", "--length", "6"}),
                   ContainsSubstring("PASSED") && !ContainsSubstring("nothing checked"));
    }
}

TEST_CASE("the verdict says which search the time-out cut short", "[slow]") {
    const User user;
    user.write("d.v", worn_design("age == 32'hF000_0000"));
    user.write("t.csv", "rst,en,over,trip\n1,0,0,x\n0,0,0,0\n");
    const std::string tests = "the search for tests was cut short";
    const std::string proofs = "the search for proofs was cut short";
    CHECK_THAT(final_line_of(user.type({"run", "d.v", "--vectors", "t.csv"})), !ContainsSubstring("cut short"));
    CHECK_THAT(final_line_of(user.type({"run", "d.v", "--vectors", "t.csv", "--timeout", "0.000001"})),
               ContainsSubstring(proofs));
    CHECK_THAT(final_line_of(user.type({"mcdc", "d.v", "--timeout", "0.2", "--out", "searched"})),
               ContainsSubstring(tests));
    CHECK_THAT(final_line_of(user.type({"merge", "hilt-out", "searched", "--out", "merged"})),
               ContainsSubstring(tests) && ContainsSubstring(proofs));
}

}  // namespace hilt::testing
