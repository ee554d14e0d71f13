#include <set>
#include <sstream>

#include <pugixml.hpp>

#include "tests/commands/user.hpp"

using namespace hilt;
using namespace hilt::testing;

namespace {

constexpr const char* all_exports = "--export=junit,lcov, ucis,markdown,testbench";

/// Runs the exported testbench in Icarus, requires the exit status, and returns what it printed.
std::string simulate(const User& user, const std::string& design, int status, const std::string& language = "-g2001") {
    const ProcessResult built =
        run_process({{"iverilog", language, "-o", "bench", "hilt-out/testbench.v", design}, user.path()});
    CAPTURE(built.output);
    REQUIRE(built.ok());
    const ProcessResult result = run_process({{"vvp", "bench"}, user.path()});
    CAPTURE(result.output);
    REQUIRE(result.exit_code == status);
    return result.output;
}

std::string with_first_replaced(std::string text, std::string_view from, std::string_view to) {
    return text.replace(text.find(from), from.size(), to);
}

std::size_t count(const User& user, const std::string& file, const char* xpath) {
    pugi::xml_document document;
    REQUIRE(document.load_string(user.read("hilt-out/" + file).c_str()));
    return document.select_nodes(xpath).size();
}

/// The counter's tests: one that holds, one that checks nothing, and one that expects `last` of a count of 2.
void write_tests(const User& user, const std::string& last) {
    user.write("tests.csv",
               "test,repeat,rst,enable,count\ngood,1,1,0,x\n,3,0,1,x\n,2,0,0,0bx11\nidle,1,1,0,x\n"
               "\"<b>&\"\"%d\\`|]]>\",1,1,0,x\n,2,0,1,x\n,1,0,0," +
                   last + "\n");
}

}  // namespace

TEST_CASE("exports tell passed, failed and unchecked tests apart, and names stay text") {
    const User user;
    write_tests(user, "2");
    user.type({"run", "counter.sv", "--vectors", "tests.csv", all_exports});
    CHECK(user.report()["attachments"].size() == 5);
    CHECK(count(user, "junit.xml", "//failure") == 0);
    CHECK(count(user, "junit.xml", "//testcase[@name='good' and not(*)]") == 1);
    CHECK(count(user, "junit.xml", "//testcase[@name='idle']/skipped") == 1);
    CHECK(count(user, "ucis.xml", "//historyNodes[@testStatus='true']") == 1);
    CHECK_THAT(simulate(user, "counter.sv", 0, "-g2012"), ContainsSubstring("PASSED"));

    user.type({"run", "counter.sv", "--vectors", "tests.csv", all_exports, "--fail-under", "100"}, 1);
    CHECK(count(user, "junit.xml", "//testcase[@name='verdict']/failure") == 1);
    CHECK(user.read("hilt-out/summary.md").starts_with("# FAILED"));

    write_tests(user, "5");
    user.type({"run", "counter.sv", "--vectors", "tests.csv", all_exports}, 1);
    CHECK(count(user, "junit.xml", "//testcase[@name='<b>&\"%d\\`|]]>']/failure") == 1);
    CHECK(count(user, "junit.xml", "//testsuite[@tests=4 and @failures=2 and @skipped=1]") == 1);
    CHECK(count(user, "ucis.xml", "//historyNodes[@testStatus='false']") == 1);
    CHECK_THAT(user.read("hilt-out/summary.md"), ContainsSubstring("- `` <b>&\"%d\\`|]]> ``: `step 3: count is"));
    CHECK_THAT(simulate(user, "counter.sv", 1, "-g2012"), ContainsSubstring("mismatch in <b>&\"%d\\`|]]>, step 3"));
}

TEST_CASE("exports do not pass a run that only recorded its outputs") {
    const User user;
    user.write("hilt.toml", "design = ['counter.sv']\nexport = ['junit', 'markdown', 'testbench']\n");
    user.type({"mcdc"});
    CHECK(count(user, "junit.xml", "//testcase") > 1);
    CHECK(count(user, "junit.xml", "//testcase[not(skipped)]") == 0);
    CHECK(user.read("hilt-out/summary.md").starts_with("# UNCHECKED"));
    CHECK_THAT(simulate(user, "counter.sv", 0, "-g2012"), ContainsSubstring("UNCHECKED"));
    user.write("bug.sv", with_first_replaced(user.read("counter.sv"), "== 7", "== 6"));
    CHECK_THAT(simulate(user, "bug.sv", 1, "-g2012"), ContainsSubstring("FAILED"));
    CHECK_THAT(user.type({"mcdc", "--export", "junit,lcvo"}, 2), ContainsSubstring("lcov"));
}

TEST_CASE("exports do not pass a test whose expected bits the design leaves unknown") {
    const User user;
    user.write("top.v", "module top(input a, output y, z); assign y = a; assign z = 1'bx; endmodule\n");
    user.write("tests.csv", "test,a,y,z\nknown,0,0,x\n,1,1,x\nlost,0,x,0\n");
    user.type({"run", "top.v", "--vectors", "tests.csv", all_exports}, 1);
    CHECK(count(user, "junit.xml", "//testcase[@name='known' and not(*)]") == 1);
    CHECK(count(user, "junit.xml", "//testcase[@name='lost']/failure") == 1);
    CHECK_THAT(simulate(user, "top.v", 1), ContainsSubstring("mismatch in lost"));
}

TEST_CASE("exports fail a run with a refuted assertion") {
    const User user;
    user.write("d.json", R"({"format": "intrepyd-diagram", "version": 3, "circuit": {"nodes": [
  {"id": 1, "kind": "input", "name": "a", "type": "bool"}, {"id": 2, "kind": "assertion", "name": "high"},
  {"id": 3, "kind": "output", "name": "y"}],
  "edges": [{"from": 1, "to": 2, "port": "in"}, {"from": 1, "to": 3, "port": "in"}]}})");
    user.type({"mcdc", "d.json", all_exports}, 1);
    CHECK(count(user, "junit.xml", "//testcase[@name='properties' or @name='verdict']/failure") == 2);
    CHECK(count(user, "ucis.xml", "//historyNodes[@testStatus='false']") == 1);
    CHECK(user.read("hilt-out/summary.md").starts_with("# FAILED"));
    const std::string top = user.report()["design"]["top"];
    CHECK_THAT(simulate(user, "hilt-out/" + top + ".v", 1), ContainsSubstring("FAILED: no mismatch here"));
}

TEST_CASE("exports keep the coverage of instances and of decisions on one line apart") {
    const User user;
    const std::string design = R"(module gate(input a, b, output y, z);
    assign y = a && b; assign z = a || b;
endmodule
module top(input a, b, c, output [5:0] y);
    gate full(a, b, y[0], y[1]), idle(a, c, y[2], y[3]), tied(a, 1'b0, y[4], y[5]);
endmodule
)";
    user.write("top.v", design);
    user.write("tests.csv", "a,b,c,y\n0,0,0,0\n0,1,0,2\n1,0,0,0b101010\n1,1,0,0b101011\n");
    user.type({"run", "top.v", "--vectors", "tests.csv", all_exports});
    const Json summary = user.report()["summary"];
    REQUIRE(summary["unknown"] > 0);
    REQUIRE(summary["unreachable"] > 0);

    const std::string group = "MCDC:2," + std::to_string(12 - summary["unreachable"].get<int>());
    std::istringstream lines(user.read("hilt-out/lcov.info"));
    std::set<std::string> hit;
    std::set<std::string> missed;
    std::set<std::string> branches;
    for (std::string line; std::getline(lines, line);) {
        const std::string key = line.substr(0, line.find('\''));
        if (line.starts_with(group + ",t,1,")) hit.insert(key);
        if (line.starts_with(group + ",t,0,")) missed.insert(key);
        if (line.starts_with("BRDA:") && line.ends_with(",1")) branches.insert(key);
    }
    CHECK(summary["covered"] == hit.size());
    CHECK(summary["unknown"] == missed.size());
    CHECK(summary["branches"]["covered"] == branches.size());

    CHECK(summary["covered"] == count(user, "ucis.xml", "//bin[contents/@coverageCount=1]"));
    CHECK(summary["unreachable"] == count(user, "ucis.xml", "//bin[@excluded='true']"));
    CHECK(summary["branches"]["covered"] == count(user, "ucis.xml", "//branchBin[contents/@coverageCount=1]"));
    CHECK(count(user, "ucis.xml", "//instanceCoverages[@alias='top.idle']//bin[contents/@coverageCount=1]") == 1);

    CHECK_THAT(simulate(user, "top.v", 0), ContainsSubstring("PASSED"));
    user.write("bug.v", with_first_replaced(design, "a || b", "a ^ b"));
    CHECK_THAT(simulate(user, "bug.v", 1), ContainsSubstring("step 3: y is"));
}

TEST_CASE("exports have a testbench for a falling clock, parameters and escaped names, from power-up") {
    const User user;
    const std::string design = R"(module \odd+top #(parameter STEP = 1)
        (input \c+k , rst_n, \wire , output reg [3:0] \q%"s , output reg [1099:0] age = 0);
    always @(negedge \c+k  or negedge rst_n)
        if (!rst_n) \q%"s <= 0;
        else if (\wire ) \q%"s <= \q%"s + STEP;
    always @(negedge \c+k ) age <= age + 1;
endmodule
)";
    user.write("odd.v", design);
    user.write("tests.csv",
               "test,repeat,rst_n,wire,\"q%\"\"s\",age\n"
               "one,1,0,0,0,0\n,2,1,1,x,x\n,1,1,0,6,3\ntwo,1,0,1,0,0\n,1,1,1,0,1\n,1,1,1,3,2\n,1,0,1,0,3\n");
    user.type({"run", "odd.v", "-G", "STEP=3", "--vectors", "tests.csv", "--export", "testbench"});
    CHECK_THAT(simulate(user, "odd.v", 0), ContainsSubstring("PASSED"));
    user.write("unknown.v", with_first_replaced(design, "age = 0", "age"));
    CHECK_THAT(simulate(user, "unknown.v", 1), ContainsSubstring("FAILED: 2 of 2"));
}

TEST_CASE("the exported testbench sets the registers that are stated to start at 0") {
    const User user;
    user.write("z.sv", R"(module flip(input clk, output reg q); always @(posedge clk) q <= !q; endmodule
module z(input clk, a, output [5:0] y);
    enum logic {off, on} state;
    reg [1:0] words[2:3][1:0];
    reg one = 1, held;
    always_ff @(posedge clk) if (state == off) state <= on;
    always @(posedge clk) begin words[2][1] <= 3; one <= one; end
    always @* if (a) held = 1;
    for (genvar i = 0; i < 2; i++) begin : lane flip \u+ (clk, y[i]); end
    assign y[5:2] = {state == on, words[2][1][0], one, held};
endmodule
)");
    user.write("tests.csv", "a,y\n0,0b001000\n1,0b111111\n");
    user.type({"run", "z.sv", "--vectors", "tests.csv", "--power-up", "zero", "--export", "testbench"});
    CHECK_THAT(simulate(user, "z.sv", 0, "-g2012"), ContainsSubstring("PASSED"));

    // The others stay unknown.
    user.type({"run", "z.sv", "--vectors", "tests.csv", "--power-up", "zero:words", "--export", "testbench"}, 1);
    CHECK_THAT(simulate(user, "z.sv", 1, "-g2012"), ContainsSubstring("FAILED"));
    CHECK_THAT(user.read("hilt-out/testbench.v"), ContainsSubstring("words") && !ContainsSubstring("state "));
}

TEST_CASE("the exported testbench follows any clocking, and leaves out what simulators get wrong", "[slow]") {
    const User user;
    const std::string design = R"(module mixed(input a, b, fast, slow, load, d,
        output reg between, odd, seen, loaded, late, behind, output level);
    initial {between, odd, seen, loaded, late, behind} = 0;
    reg p = 0, n = 0, half = 0, data = 0, open = 0, gated = 0;
    always @(posedge a) p <= !p;
    always @(negedge a) n <= p;
    always @(posedge b) between <= p != n;
    assign level = a && d;
    always @(posedge fast) odd <= !odd;
    always @(posedge slow) seen <= odd;
    always @(posedge b or posedge load) if (load) loaded <= d; else loaded <= 0;
    always @(posedge b) half = !half;
    always @(posedge b) data <= d;
    always @(posedge half) late <= data;
    always @* if (!b) open <= d;
    always @* gated <= b & open;
    always @(posedge gated) behind <= data;
endmodule
)";
    user.write("mixed.v", design);
    user.write("tests.csv",
               "test,repeat,clocks,load,d,between,odd,seen,loaded,level,behind\n"
               "edges,1,a+,0,1,0,,,,0\n,1,b,0,1,0,,,,1\n,1,a-,0,1,,,,,1\n,1,a+,0,1,,,,,0\n,1,a-,0,0,,,,,0\n"
               ",1,a+,0,0,,,,,0\n,1,b,0,0,,,,,0\n,1,-,0,0,1,,,,0\n"
               "ratio,1,fast slow,0,0,,0,0,,\n,1,b,0,0,,1,0,,\n,2,fast,0,0,,,0,,\n,1,fast slow,0,0,,1,0,,\n"
               ",3,*,0,0,,,1,,\n,1,-,0,0,,1,0,,\n"
               "stale,1,-,0,0,,,,0,\n,1,-,1,0,,,,0,\n,1,-,1,1,,,,1,\n"
               "delayed,1,b,0,1,,,,,,0\n,1,b,0,1,,,,,,0\n");
    const std::vector<std::string> options{"mixed.v", "--clock=fast:1", "--clock=slow:3", "--no-reset",
                                           "--export=testbench"};
    const auto type = [&](std::vector<std::string> words) {
        words.insert(words.end(), options.begin(), options.end());
        user.type(words);
    };
    type({"run", "--vectors", "tests.csv"});
    CHECK_THAT(simulate(user, "mixed.v", 0), ContainsSubstring("PASSED"));
    CHECK_THAT(user.read("hilt-out/testbench.v"), ContainsSubstring("expected bits are not checked here"));
    user.write("ratio.v", with_first_replaced(design, "posedge slow", "posedge fast"));
    CHECK_THAT(simulate(user, "ratio.v", 1), ContainsSubstring("mismatch in ratio"));
    user.write("level.v", with_first_replaced(design, "a && d", "!a && d"));
    CHECK_THAT(simulate(user, "level.v", 1), ContainsSubstring("mismatch in edges"));

    type({"mcdc"});
    CHECK_THAT(simulate(user, "mixed.v", 0), ContainsSubstring("UNCHECKED"));
}
