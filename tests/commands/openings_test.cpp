// Openings, ratios and steps with no tick, from the source to a bundle that `hilt check` confirms.

#include <algorithm>

#include "tests/commands/user.hpp"

namespace hilt::testing {
namespace {

Json branch_of(const User& user, const std::string& text) {
    const Json branches = user.report().at("branches");
    const auto found = std::ranges::find_if(
        branches, [&](const Json& entry) { return entry.at("text") == text && entry.at("outcome") == true; });
    REQUIRE(found != branches.end());
    return *found;
}

/// The reset takes three ticks of `b` to reach `state`, which never holds 3 after that.
constexpr const char* late_reset =
    R"(module t(input a, b, rst, go, output reg lit, output reg odd, output reg [1:0] state);
  reg [1:0] pipe;
  always @(posedge a) lit <= go;
  always @(posedge b) pipe <= {pipe[0], rst};
  always @(posedge b) state <= pipe[1] ? 2'd0 : {state == 1, state == 0};
  always @* if (state == 3) odd = 1; else odd = 0;
endmodule
)";

}  // namespace

TEST_CASE("an opening lasts until reset has defined all that it can, in whatever order the clocks tick", "[slow]") {
    const User user;
    user.write("d.v", late_reset);
    user.type({"mcdc", "d.v", "--reset", "rst"});
    CHECK(user.report().at("design").at("reset_steps") == 3);
    CHECK(branch_of(user, "state == 3").at("premises") == Json::array({"reset rst for 3 rounds"}));
    CHECK_THAT(user.read("hilt-out/proofs.json"), ContainsSubstring(R"({"undefined":"state")"));
    user.type({"check", "hilt-out"});

    // Both tests hold the reset for six steps. Only the first has three rounds in them.
    user.write("t.csv", "rst,go,clocks\n1,0,a\n1,0,b\n1,0,b\n1,0,a\n1,0,a\n1,0,b\n0,0,b\n");
    user.type({"run", "d.v", "--reset", "rst", "--assume", "!rst", "--vectors", "t.csv"});
    CHECK(branch_of(user, "pipe[1]").at("status") == "covered");
    user.type({"check", "hilt-out"});
    user.write("t.csv", "rst,go,clocks\n1,0,a\n1,0,a\n1,0,a\n1,0,b\n1,0,b\n1,0,b\n0,0,b\n");
    user.type({"run", "d.v", "--reset", "rst", "--assume", "!rst", "--vectors", "t.csv"});
    CHECK(branch_of(user, "pipe[1]").at("status") == "unknown");
    user.type({"check", "hilt-out"});

    user.type({"mcdc", "d.v", "--reset", "rst", "--reset-steps", "2"});
    CHECK(branch_of(user, "state == 3").at("status") == "unknown");
}

TEST_CASE("a proof lists the ratio of the clocks if it needs that", "[slow]") {
    const User user;
    user.write("d.v", R"(module t(input fast, slow, output reg [1:0] y = 0);
  reg odd = 0, stuck = 0;
  always @(posedge fast) begin odd <= !odd; stuck <= stuck & odd; end
  always @(posedge slow) begin
    if (odd) y[0] <= 1;
    if (stuck) y[1] <= 1;
  end
endmodule
)");
    user.type({"mcdc", "d.v"});
    CHECK(branch_of(user, "odd").at("status") == "covered");
    user.type({"mcdc", "d.v", "--clock", "fast:2", "--clock", "slow:4"});
    CHECK(branch_of(user, "odd").at("premises") == Json::array({"clocks fast:2 slow:4"}));
    CHECK(branch_of(user, "stuck").at("premises") == Json::array());
    CHECK_THAT(user.type({"check", "hilt-out"}), ContainsSubstring("the premise 'clocks fast:2 slow:4'"));

    Json forged = user.report();
    for (Json& entry : forged["branches"]) {
        if (entry.at("status") == "unreachable") entry["premises"] = Json::array();
    }
    user.write("hilt-out/report.json", forged.dump());
    CHECK_THAT(user.type({"check", "hilt-out"}, 1), ContainsSubstring("`odd` in t is called unreachable"));
}

TEST_CASE("an assumption that only a stopped clock keeps to for ever proves nothing", "[slow]") {
    const User user;
    user.write("d.v", R"(module t(input a, b, d, output reg late = 0, output reg q = 0);
  reg [4:0] age = 0;
  always @(posedge a) begin age <= age + 1; if (age == 25) late <= 1; end
  always @(posedge b) q <= d;
endmodule
)");
    user.type({"mcdc", "d.v", "--assume", "age < 20"});
    CHECK(branch_of(user, "age == 25").at("status") == "unknown");
}

TEST_CASE("a plain clock rests only where a goal needs that", "[slow]") {
    const User user;
    user.write("d.v", R"(module t(input clk, rst_n, go, output reg seen, output reg [5:0] count);
  reg was = 0, up, late = 0;
  always @(posedge clk) begin was <= rst_n; late <= count == 40; end
  always @(posedge clk or negedge rst_n)
    if (!rst_n) {up, seen, count} <= 0;
    else begin
      up <= 1;
      if (go) count <= count + 1;
      if (`SHORT) seen <= 1;
    end
endmodule
)");
    const auto steps_with_no_tick = [&] {
        const std::string tests = user.read("hilt-out/vectors.csv");
        return std::ranges::count(tests, '-');
    };
    user.type({"mcdc", "d.v", "-D", "SHORT=late"});
    CHECK_THAT(user.read("hilt-out/vectors.csv"), !ContainsSubstring("clocks"));
    user.type({"mcdc", "d.v", "-D", "SHORT={was,up,late}==5", "--fail-under", "100"});
    CHECK(steps_with_no_tick() == 1);
    user.type({"check", "hilt-out"});
}

}  // namespace hilt::testing
