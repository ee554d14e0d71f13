#include <set>

#include "tests/commands/user.hpp"
#include "tests/support/diagnoses.hpp"

using namespace hilt;
using namespace hilt::testing;

namespace {

/// A user of the example with two clocks.
class CrossingUser : public User {
public:
    CrossingUser() { fs::copy(source_folder() / "examples/crossing", path()); }
};

/// `count` has an asynchronous reset, and `age` a synchronous one. `odd` needs a reset that no edge sees.
constexpr std::string_view mixed_resets = R"(
module mixed #(parameter BUG = 0) (input clk, rst, enable, output logic [1:0] count, output logic age, output odd);
    logic was_reset;
    always_ff @(posedge clk or posedge rst) if (rst) {count, was_reset} <= 1; else {count, was_reset} <= {count + 2'(enable), 1'b0};
    always_ff @(posedge clk) if (rst) age <= 0; else age <= 1;
    assign odd = was_reset && age && !rst && (enable ^ BUG[0]);
endmodule
)";

std::string model_of_mixed(std::string_view inputs, std::string_view ticks) {
    return R"(#include "hilt_model.hpp"
        struct M {
            unsigned count = 0;
            bool age = false, was_reset = false;
            void step(const hilt::)" +
           std::string(inputs) + R"(& in, hilt::Outputs& out) {
                if (in.rst) count = 0, was_reset = true;
                out.count = count; out.age = age; out.odd = was_reset && age && !in.rst && in.enable;
                if (!()" +
           std::string(ticks) + R"()) return;
                age = !in.rst;
                if (!in.rst) count += in.enable, was_reset = false;
            }
        };
        HILT_MODEL(M);)";
}

}  // namespace

TEST_CASE("a clocked model finds a register on the wrong clock, and the shrunk test fails again", "[slow]") {
    const CrossingUser user;
    const auto run = [&](const std::string& vectors, const std::string& bug, int status) {
        return user.type({"run", "crossing.sv", "--model", "crossing_model.cpp", "--vectors", vectors, "-G", bug},
                         status);
    };
    user.type({"mcdc", "crossing.sv", "--model", "crossing_model.cpp", "--fail-under", "100"});
    CHECK_THAT(run("apart.csv", "BUG=0", 0), ContainsSubstring("PASSED"));
    CHECK_THAT(run("apart.csv", "BUG=1", 1), ContainsSubstring("port valid"));
    CHECK(user.report()["failures"][0]["neighborhood"]["rows"][0]["clocks"] == "wclk rclk");
    for (const auto& [path, text] : user.results()) {
        if (path.parent_path().filename() == "failures" && path.extension() == ".csv") user.write("shrunk.csv", text);
    }
    run("shrunk.csv", "BUG=0", 0);
    run("shrunk.csv", "BUG=1", 1);
}

TEST_CASE("a short reset is left unjudged by a cycle model, and judged by a clocked one", "[slow]") {
    const User user;
    user.write("mixed.sv", mixed_resets);
    user.write("cycles.cpp", model_of_mixed("Inputs", "true"));
    user.write("clocked.cpp", model_of_mixed("ClockedInputs", "in.clk.rises"));
    const std::string output = user.type({"mcdc", "mixed.sv", "--model", "cycles.cpp"});
    CHECK_THAT(output, Diagnoses("[model-skips-steps] warning | hilt::ClockedInputs"));
    CHECK_THAT(output.substr(output.rfind("PASSED")), ContainsSubstring("left some steps unjudged"));
    CHECK_THAT(output, ContainsSubstring("PASSED"));
    CHECK_THAT(user.type({"mcdc", "mixed.sv", "--model", "clocked.cpp"}), !ContainsSubstring("model-skips-steps"));
    user.type({"mcdc", "mixed.sv", "--model", "clocked.cpp", "-G", "BUG=1"}, 1);
}

TEST_CASE("classes run with all clocks, and reach states that need them apart", "[slow]") {
    const CrossingUser user;
    // While the clocks tick together, the request is seen in the step after it.
    user.write("ahead.sv", R"(module ahead(input wclk, rclk, rst, request, input [1:0] request_seen);
        logic [1:0] waited;
        always_ff @(posedge wclk) waited <= rst ? 2'b0 : {waited[0], request != request_seen[0]};
    endmodule)");
    const std::vector<std::string> words{
        "classes",   "crossing.sv",   "--model",     "crossing_model.cpp",      "--length",
        "2",         "--proposition", "sends: send", "--random-members",        "2",
        "--monitor", "ahead.sv",      "--state",     "waiting: &monitor.waited"};
    CHECK_THAT(user.type(words), ContainsSubstring("2 of 1 x 2 state and class pairs applied"));

    const std::string related = user.type({"classes", "crossing.sv", "--model", "crossing_model.cpp", "--length", "2",
                                           "--proposition", "sends: send", "--clock", "wclk:1", "--clock", "rclk:3"});
    CHECK_THAT(related, ContainsSubstring("4 sequences of 6 steps"));
}

TEST_CASE("a relation can say that one clock's ticks do not matter", "[slow]") {
    const CrossingUser user;
    user.write("reader.mrdsl", R"(
        input Features {
          context Test def: Writes: List = steps->collect(wclk)
          context Test def: Idle: Boolean = steps->size() > 1 and not steps->get(steps->size() - 2).rclk
        }
        output Features {
          context Test def: Stands: Boolean = steps->last().valid = steps->get(steps->size() - 2).valid
        }
        MetamorphicRelations {
          Stands = [ (Idle(t1) and Idle(t2) and Writes(t2) == Writes(t1)) implies (Stands(t2) == Stands(t1)) ]
        })");
    user.type({"relations", "reader.mrdsl", "crossing.sv", "--cases", "400"});
    CHECK(user.report()["relations"][0]["status"] == "held");
    user.type({"relations", "reader.mrdsl", "crossing.sv", "--cases", "400", "-G", "BUG=1"}, 1);
    CHECK(user.report()["relations"][0]["status"] == "violated");
}

TEST_CASE("a mutant that only needs the clocks apart is killed, and is equivalent if they tick together", "[slow]") {
    const User user;
    user.write("twins.sv", R"(module twins(input a, b, rst, en, output apart);
    logic p, q;
    always_ff @(posedge a) p <= ~rst & ~p;
    always_ff @(posedge b) q <= ~rst & ~q;
    assign apart = p != q && en;
endmodule
)");
    const auto stuck = [&] {
        for (const Json& mutant : Json(user.report()["mutation"]["mutants"])) {
            if (mutant["line"] == 5 && mutant["to"] == "1'b0 && en") return mutant;
        }
        return Json();
    };
    user.type({"mutate", "twins.sv", "--kill"});
    CHECK(stuck()["status"] != "equivalent");
    CHECK((stuck()["status"] == "killed" || stuck()["killable"] == true));
    user.type({"mutate", "twins.sv", "--clock", "a:1", "--clock", "b:1", "--power-up", "zero"});
    CHECK(stuck()["status"] == "equivalent");
    CHECK_THAT(stuck()["premises"].dump(), ContainsSubstring("clock"));
    user.type({"mcdc", "twins.sv", "--criterion", "observable", "--fail-under", "100"});
    user.type({"check", "hilt-out"});
}

TEST_CASE("faults go into the enable of a clock gate and the select of a clock, but not into the gate", "[slow]") {
    const User user;
    user.write("derived.sv", R"(module derived(input clk, clk_a, clk_b, rst, en, test, sel, on, output logic p, q);
    logic open;
    always_latch if (!clk) open = en || test;
    wire gated = clk & open;
    wire chosen = sel && on ? clk_a : clk_b;
    always_ff @(posedge gated or posedge rst) if (rst) p <= 0; else p <= ~p;
    always_ff @(posedge chosen or posedge rst) if (rst) q <= 0; else q <= ~q;
endmodule
)");
    user.type({"mutate", "derived.sv", "--criterion", "observable"});
    const Json report = user.report();
    std::set<std::string> killed;
    for (const Json& mutant : report["mutation"]["mutants"]) {
        CHECK((mutant["from"] != "!clk" && mutant["line"] != 4));
        if (mutant["status"] == "killed") killed.insert(mutant["from"].get<std::string>());
    }
    CHECK(killed.contains("en || test"));
    CHECK(killed.contains("sel && on"));
}

TEST_CASE("a neighborhood keeps what ticks, and counts only ports", "[slow]") {
    const CrossingUser user;
    user.type({"explain", "crossing.sv", "--vectors", "apart.csv", "--step", "8", "--port", "got"});
    const Json pattern = user.report()["neighborhood"];
    CHECK(pattern["used"].get<int>() + pattern["free"].get<int>() == 12 * 6);
    const Json rows = pattern["tests"][0]["rows"];
    const auto sends = std::ranges::find(rows, Json(4), [](const Json& row) { return row["step"]; });
    REQUIRE(sends != rows.end());
    CHECK(Json{(*sends)["clocks"], (*sends)["inputs"]["data"]} == Json{"wclk", "0x9"});
    CHECK_THAT(user.type({"run", "crossing.sv", "--vectors", "apart.csv", "--vary-free", "20"}),
               ContainsSubstring("20 refilled tests gave the same results"));
}

TEST_CASE("conformance gives each symbol a cycle of every clock, and says so", "[slow]") {
    const User user;
    user.write("parity.dot", R"(digraph { __start0 -> e; e -> e [label="0/0"]; e -> o [label="1/0"];
        o -> o [label="0/1"]; o -> e [label="1/1"]; })");
    user.write("parity.sv", R"(module parity #(parameter BUG = 0) (input a, b, rst, flip, output odd);
    logic early, late, spare;
    always_ff @(posedge a) early <= rst ? 1'b0 : BUG != 0 ? early | flip : early ^ flip;
    always_ff @(negedge a) late <= early;
    always_ff @(posedge b) spare <= 1'b1;
    assign odd = late & spare;
endmodule
)");
    CHECK_THAT(user.type({"conform", "parity.dot", "parity.sv"}), ContainsSubstring("while its clocks tick together"));
    CHECK_THAT(user.type({"conform", "parity.dot", "parity.sv", "-G", "BUG=1"}, 1),
               ContainsSubstring("the shortest word that shows a fault: 11"));
    CHECK_THAT(user.type({"conform", "parity.dot", "parity.sv", "--clock", "a:2", "--clock", "b:4"}, 2),
               Diagnoses("[conform-ratio] error | 'a'"));
}

TEST_CASE("a requirement does not pass on a test that a cycle model judged in part", "[slow]") {
    const User user;
    user.write("mixed.sv", mixed_resets);
    user.write("cycles.cpp", model_of_mixed("Inputs", "true"));
    user.write("clocked.cpp", model_of_mixed("ClockedInputs", "in.clk.rises"));
    user.write("t.csv", R"(test,requirement,clocks,rst,enable,count
short,LOST,clk,1,1,
,,clk,0,1,
,,-,1,1,
,,clk,0,1,
at_once,SKIPPED,clk,1,1,
,,clk,0,1,
,,-,1,1,
,,clk,1,1,
by_hand,GIVEN,clk,1,1,
,,clk,0,1,
,,-,1,1,0
,,clk,1,1,
cycles,WHOLE,clk,1,1,
,,clk,0,1,
)");
    const auto verdicts = [&] {
        std::string all;
        const Json report = user.report();
        for (const Json& entry : report["requirements"]["list"]) all += entry["verdict"].get<std::string>() + " ";
        return all;
    };
    CHECK_THAT(user.type({"run", "mixed.sv", "--vectors", "t.csv", "--model", "cycles.cpp"}),
               Diagnoses("[judged-in-part] warning | 2 tests"));
    CHECK(verdicts() == "unchecked unchecked passed passed ");
    user.type({"check", "hilt-out"});
    user.type({"merge", "hilt-out", "--out", "hilt-out"});
    CHECK(verdicts() == "unchecked unchecked passed passed ");
    user.type({"run", "mixed.sv", "--vectors", "t.csv", "--model", "clocked.cpp"});
    CHECK(verdicts() == "passed passed passed passed ");
}
