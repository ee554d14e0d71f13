// A proof holds for the hardware under the premises that it lists, and under no convention of hilt's own.

#include <fmt/format.h>

#include "tests/commands/user.hpp"
#include "tests/support/diagnoses.hpp"

namespace hilt::testing {
namespace {

/// A user with `d.v`, whose every report `hilt check` must confirm.
class Prover : public User {
public:
    explicit Prover(const std::string& design) { write("d.v", design); }

    void run(std::vector<std::string> arguments) const {
        arguments.insert(arguments.begin() + 1, "d.v");
        type(arguments);
        type({"check", "hilt-out"});
    }

    /// The entry of the first branch with this text and outcome.
    [[nodiscard]] Json branch(const std::string& text, bool outcome = true) const {
        const Json all = report();
        for (const Json& entry : all.at("branches")) {
            if (entry.at("text") == text && entry.at("outcome") == outcome) return entry;
        }
        FAIL("no branch " << text);
        return {};
    }

    [[nodiscard]] int unreachable() const {
        const Json summary = report().at("summary");
        return summary.at("unreachable").get<int>() + summary.at("branches").at("unreachable").get<int>();
    }

    /// Sets a key of every proof in the report, and returns what the checker says of that.
    [[nodiscard]] std::string check_forged(const char* key, const Json& value) const {
        Json forged = report();
        for (Json& entry : forged["branches"]) {
            if (entry.at("status") == "unreachable") entry[key] = value;
        }
        write("hilt-out/report.json", forged.dump());
        return type({"check", "hilt-out"}, 1);
    }
};

constexpr const char* lock_up = R"(module lock(input clk, input rst, input req, input disarm, output reg fire);
  reg [1:0] st;
  always @(posedge clk)
    if (rst) fire <= 0;
    else fire <= req && st == 2;
  always @(posedge clk)
    case (st)
      0: st <= 1;
      1: st <= 2;
      2: st <= 0;
      default: st <= st;   // locks up for ever
    endcase
endmodule
)";

/// `bad` is never true once the input has cleared both bits.
std::string one_hot(const std::string& reset, const std::string& declaration = "reg") {
    return fmt::format(R"(module t(input clk, {0}, go, output reg bad);
  {1} left, right;
  always @(posedge clk) if ({0}) {{left, right}} <= 0; else {{left, right}} <= go ? 2'b10 : {{1'b0, left}};
  always @* if (left && right) bad = 1; else bad = 0;
endmodule
)",
                       reset, declaration);
}

}  // namespace

TEST_CASE("an asynchronous set is not taken for a reset", "[slow]") {
    const Prover user(R"(module a2(input clk, input rst_n, input trip, input run, output reg motor);
  reg tripped = 0;  // sticky until power is cycled
  always @(posedge clk or posedge trip)
    if (trip) tripped <= 1; else tripped <= tripped;
  always @(posedge clk or negedge rst_n)
    if (!rst_n) motor <= 0;
    else if (run && !tripped) motor <= 1;
    else motor <= 0;
endmodule
)");
    user.write("t.csv", R"(test,rst_n,trip,run,motor
start,0,0,0,0
start,1,0,1,0
start,1,0,1,1
trip,0,1,0,0
trip,1,0,1,0
trip,0,1,0,0
)");
    user.run({"run", "--vectors", "t.csv"});
    CHECK(user.unreachable() == 0);
    CHECK(user.branch("run && !tripped").at("status") == "covered");
    user.run({"mcdc"});
    CHECK(user.report().at("summary").at("covered_share") == 100.0);
}

TEST_CASE("the opening earns coverage where its bits are known", "[slow]") {
    const Prover user(R"(// Tells a cold start from a warm reset
module c(input clk, input rst, output reg cold = 0);
  reg booted = 0;
  always @(posedge clk)
    if (rst) begin
      if (!booted) cold <= 1;
      else cold <= 0;
      booted <= 1;
    end
endmodule
)");
    for (const char* criterion : {"masking", "unique-cause", "observable"}) {
        user.run({"mcdc", "--criterion", criterion});
        CHECK(user.report().at("summary").at("covered_share") == 100.0);
    }
}

TEST_CASE("a register without reset may hold anything, unless it is stated to start at 0", "[slow]") {
    const Prover user(lock_up);
    user.run({"mcdc"});
    CHECK(user.unreachable() == 0);
    CHECK_THAT(user.branch("case (st) default").at("reason").get<std::string>(),
               ContainsSubstring("'st' is unknown at power-up: reset it, or state power-up = \"zero\""));
    for (const std::string statement : {"zero", "zero:s*"}) {
        user.run({"mcdc", "--power-up", statement});
        const Json arm = user.branch("case (st) default");
        CHECK(arm.at("premises") == Json::array({"power-up " + statement}));
        CHECK_THAT(arm.at("reason").get<std::string>(), ContainsSubstring("power-up " + statement));
        CHECK_THAT(user.check_forged("premises", Json::array()), ContainsSubstring("no invariant"));
    }
    user.run({"mcdc", "--power-up", "zero:fire"});
    CHECK(user.unreachable() == 0);
}

TEST_CASE("a reset premise excuses only the registers that the reset defines", "[slow]") {
    const Prover user(R"(module t(input clk, rst, output reg alarm, fault);
  reg [1:0] free, cleared;
  always @(posedge clk) begin
    free <= free == 2 ? 0 : free + 1;
    cleared <= rst || cleared == 2 ? 0 : cleared + 1;
    if (free == 3) alarm <= 1; else alarm <= 0;
    if (cleared == 3) fault <= 1; else fault <= 0;
  end
endmodule
)");
    user.run({"mcdc"});
    CHECK(user.branch("free == 3").at("status") == "unknown");
    CHECK(user.branch("cleared == 3").at("premises") == Json::array({"reset rst for 1 step"}));
}

TEST_CASE("a pattern for power-up must name a register") {
    const Prover user(lock_up);
    CHECK_THAT(user.type({"mcdc", "d.v", "--power-up", "zero:ram"}, 2), Diagnoses("[no-match] 'zero:ram'"));
    user.type({"init", "d.v"});
    CHECK_THAT(user.read("hilt.toml"), ContainsSubstring("as a premise.\npower-up = \"unknown\"\n"));
}

TEST_CASE("only a written initialiser gives a two-state register its first value", "[slow]") {
    const Prover user(R"(module t(input clk, a, output logic [3:0] y);
  bit bare, declared = 0, assigned;
  bit [1:0] memory [2];
  initial assigned = 0;
  always_ff @(posedge clk) begin
    {bare, declared, assigned} <= {bare, declared, assigned} & {3{a}};
    memory[a] <= memory[!a];
  end
  always_comb begin
    y = 0;
    if (bare) y[0] = 1;
    if (declared) y[1] = 1;
    if (assigned) y[2] = 1;
    if (memory[0] != 0) y[3] = 1;
  end
endmodule
)");
    user.run({"mcdc"});
    for (const char* text : {"bare", "memory[0] != 0"}) CHECK(user.branch(text).at("status") == "unknown");
    for (const char* text : {"declared", "assigned"}) CHECK(user.branch(text).at("premises") == Json::array());
}

TEST_CASE("what an initial block leaves out of a two-state variable is unknown", "[slow]") {
    const Prover user(R"(module t #(parameter INIT = 0) (input clk, input [1:0] at, output logic [7:0] y);
  typedef bit flag_t;
  bit guarded;
  flag_t named, whole;
  bit [3:0] looped [4];
  byte unsigned loaded [4];
  initial if (INIT) {guarded, named} = 0;
  initial begin whole = 0; for (int i = 0; i < 2; i++) looped[i] = 0; end
  initial $readmemh("two.hex", loaded);
  always @(posedge clk) begin {guarded, named, whole} <= 0; looped[at] <= 0; loaded[at] <= 0; end
  always_comb begin
    y = 0;
    if (guarded) y[0] = 1;
    if (named) y[1] = 1;
    if (whole) y[2] = 1;
    if (looped[1] != 0) y[3] = 1;
    if (looped[3] != 0) y[4] = 1;
    if (loaded[1] != 0) y[5] = 1;
    if (loaded[3] != 0) y[6] = 1;
  end
endmodule
)");
    user.write("two.hex", "00\n00\n");
    user.run({"mcdc"});
    for (const char* text : {"guarded", "named", "looped[3] != 0", "loaded[3] != 0"})
        CHECK(user.branch(text).at("status") == "unknown");
    for (const char* text : {"whole", "looped[1] != 0", "loaded[1] != 0"})
        CHECK(user.branch(text).at("status") == "unreachable");
}

TEST_CASE("a reset between two edges is a behaviour, unless an assumption rules it out", "[slow]") {
    const Prover user(R"(module g3(input clk, input rst_n, output reg glitch_seen);
  reg was = 0, up;
  always @(posedge clk) was <= rst_n;
  always @(posedge clk or negedge rst_n)
    if (!rst_n) begin up <= 0; glitch_seen <= 0; end
    else begin up <= 1; if (was && !up) glitch_seen <= 1; end   // reset pulse shorter than a cycle
endmodule
)");
    user.write("tb.v", R"(module tb; reg clk=0,rst_n=1; wire y; g3 dut(clk,rst_n,y); always #5 clk=~clk;
initial begin $dumpfile("g3.vcd"); $dumpvars; #1 rst_n=0; #19 rst_n=1; #30 ; #1 rst_n=0; #2 rst_n=1; #7 $display("glitch_seen=%b",y); #30 $finish; end
endmodule
)");
    for (const std::vector<std::string>& command :
         {std::vector<std::string>{"iverilog", "-o", "tb.vvp", "tb.v", "d.v"}, {"vvp", "tb.vvp"}})
        REQUIRE(run_process({command, user.path()}).ok());
    user.run({"measure", "--vcd", "g3.vcd"});
    CHECK(user.unreachable() == 0);
    user.run({"mcdc"});
    CHECK(user.branch("was && !up").at("status") == "covered");
    user.run({"mcdc", "--assume", "rst_n"});
    CHECK(user.branch("was && !up").at("premises") == Json::array({"assume rst_n"}));
}

TEST_CASE("an asynchronous load sees the registers as they were when its control came", "[slow]") {
    const Prover user(R"(module t(input clk, rst_n, go, output reg aborted, busy);
  always @(posedge clk or negedge rst_n) if (!rst_n) busy <= 0; else busy <= go;
  always @(posedge clk or negedge rst_n)
    if (!rst_n) begin if (busy) aborted <= 1; else aborted <= 0; end
    else aborted <= aborted & go;
endmodule
)");
    user.write("t.csv", "rst_n,go\n0,0\n1,0\n");
    user.run({"run", "--vectors", "t.csv"});
    CHECK(user.unreachable() == 0);
}

TEST_CASE("logic that reads the clock sees both of its levels", "[slow]") {
    const Prover user(GENERATE(R"(module t(input clk, rst, a, b, output reg q, output y);
  reg held = 0;
  always @(posedge clk) if (rst) q <= 0; else q <= a;
  always @* if (clk) begin if (q && b) held = 1; else held = 0; end
  assign y = held;
endmodule
)",
                               R"(module t(input clk, a, b, output pin);
  reg p = 0, n = 0;
  always @(posedge clk) begin p <= a; n <= b; end
  assign pin = clk ? p : n;
endmodule
)"));
    user.run({"mcdc"});
    CHECK(user.unreachable() == 0);
    CHECK(user.branch("clk").at("status") == "covered");
}

TEST_CASE("a proof rests on an inferred reset only if a whole word of its name says so", "[slow]") {
    const Prover named(one_hot("nRst_i"));
    named.run({"mcdc"});
    CHECK(named.branch("left && right").at("premises") == Json::array({"reset nRst_i for 1 step"}));
    CHECK_THAT(named.check_forged("premises", Json::array({"power-up zero"})), ContainsSubstring("has no premise"));

    const Prover odd(one_hot("thirsty"));
    odd.run({"mcdc"});
    CHECK_THAT(odd.branch("left && right").at("reason").get<std::string>(), ContainsSubstring("--reset thirsty"));
    odd.run({"mcdc", "--reset", "thirsty"});
    CHECK(odd.branch("left && right").at("status") == "unreachable");
}

TEST_CASE("a test that does without an inferred reset wins over a proof under it", "[slow]") {
    const Prover user(R"(module t(input clk, rst, output reg early);
  reg was_reset = 0, ran = 0;
  always @(posedge clk) begin
    ran <= 1;
    if (rst) was_reset <= 1;
    if (rst) early <= 0; else if (ran && !was_reset) early <= 1;
  end
endmodule
)");
    const std::string text = "ran && !was_reset";
    user.write("t.csv", "rst\n0\n0\n1\n0\n");
    user.type({"mcdc", "d.v", "--out", "proved"});
    user.run({"run", "--vectors", "t.csv"});
    CHECK(user.branch(text).at("status") == "covered");
    user.type({"merge", "proved", "hilt-out"});
    user.type({"check", "hilt-out"});
    CHECK(user.branch(text).at("status") == "covered");
    CHECK(user.unreachable() == 0);

    user.run({"run", "--vectors", "t.csv", "--criterion", "observable"});
    CHECK(user.unreachable() == 0);

    user.type({"classes", "d.v", "--proposition", "idle: !rst", "--state", "odd: " + text, "--out", "classes"});
    user.type({"mutate", "d.v", "--out", "mutants"});
    user.type({"run", "d.v", "--vectors", "t.csv", "--out", "given"});
    user.type({"merge", "classes", "mutants"});
    CHECK(user.report().at("classes").at("pairs").at("unreachable") > 0);
    const int equivalent = user.report().at("mutation").at("equivalent");
    user.type({"merge", "classes", "mutants", "given"});
    user.type({"check", "hilt-out"});
    CHECK(user.report().at("classes").at("pairs").at("unreachable") == 0);
    CHECK(user.report().at("mutation").at("equivalent") < equivalent);

    user.run({"run", "--vectors", "t.csv", "--reset", "rst"});
    CHECK(user.branch(text).at("status") == "unreachable");
}

TEST_CASE("assumptions that end every test are an error, however deep the end") {
    const std::string once = GENERATE("!rst", "$past(!rst) -> !rst");
    const auto [width, end] = GENERATE(std::pair(8, 20), std::pair(12, 1000), std::pair(20, 70'000));
    const Prover user(fmt::format(R"(module l(input clk, rst, kick, output reg bite);
  reg [{0}-1:0] t;
  always @(posedge clk)
    if (rst) begin t <= 0; bite <= 0; end
    else begin t <= t + 1; if (t > 100 && !kick) bite <= 1; end
endmodule
)",
                                  width));
    CHECK_THAT(user.type({"mcdc", "d.v", "--assume", once, "--assume", fmt::format("t == {} -> kick", end), "--assume",
                          fmt::format("t >= {} -> !kick", end)},
                         2),
               ContainsSubstring(fmt::format("for {} steps", end + 2)));
}

TEST_CASE("assumptions that a reset can escape are no error, and those that may end too late prove nothing", "[slow]") {
    const Prover user(R"(module l #(parameter TOP = 39) (input clk, rst, kick, output reg late);
  reg [TOP:0] t;
  always @(posedge clk) if (rst) t <= 0; else t <= t + 1;
  always @* if (t[TOP]) late = 1; else late = 0;
endmodule
)");
    user.run({"mcdc", "--assume", "t == 20 -> kick", "--assume", "t >= 20 -> !kick", "-G", "TOP=5"});
    CHECK(user.branch("t[TOP]").at("status") == "unreachable");
    user.run({"mcdc", "--assume", "!rst", "--assume", "t[38] -> kick", "--assume", "t[38] -> !kick"});
    CHECK_THAT(user.branch("t[TOP]").at("reason").get<std::string>(), ContainsSubstring("for ever"));
    CHECK(user.unreachable() == 0);
}

TEST_CASE("claims: a proof that rests on the order of arms, or on no match, lists the promises", "[slow]") {
    const Prover user(R"(module t(input clk, rst, a, b, input [1:0] s, output logic [9:0] y);
  logic p, q, u, v, g, k, first, second, whole, held;
  logic [1:0] st, late, macro;
  `define FIRST a
  always @* begin
    {p, q, u, v, g, first, second, late, macro} = 0;
    unique0 if (s[0] && 0) late = 0; else if (a) late[0] = 1; else if (b) late[1] = 1;
    case (1'b1) // synopsys parallel_case
      `FIRST: macro[0] = 1;
      b: macro[1] = 1;
    endcase
    (* parallel_case *) case (1'b1) a: p = 1; b: q = 1; endcase
    unique if (0) u = 0; else if (a) u = 1; else if (b) v = 1; else v = 0;
    case (s) // synopsys full_case
      0, 1: g = a;
      2: g = b;
    endcase
    unique casez (s) 2'b1?: k = a; 2'b11: k = b; default: k = 0; endcase
    priority case (1'b1) a: first = 1; b: second = 1; default: ; endcase
    unique case (s) 0: whole = 0; 1, 2, 3: whole = 1; endcase
  end
  always @* (* full_case *) case (s) 0, 1, 2: held = 0; endcase
  always @(posedge clk) if (rst) st <= 0; else unique case (st) 0: st <= 1; 1: st <= 2; 2: st <= 0; endcase
  assign y = {{p, q} == 3 ? k : a, {u, v} == 3 ? k : a, {s, g} == 7 ? k : a, {s, g, a} == 2 ? k : a,
              {first, second} == 3 ? k : a, {s, whole} == 1 ? k : a, st == 3 ? k : a, {s, held} == 7 ? k : a,
              late == 3 ? k : a, macro == 3 ? k : a};
endmodule
)");
    const Json promises{"case promises kept"};
    user.run({"mcdc", "--power-up", "zero:st"});
    for (const char* text : {"{p, q} == 3", "{u, v} == 3", "{s, g} == 7", "case (s) 2'b11", "late == 3", "macro == 3"})
        CHECK(user.branch(text).at("premises") == promises);
    for (const char* text : {"{s, g, a} == 2", "{first, second} == 3", "{s, whole} == 1"})
        CHECK(user.branch(text).at("premises").empty());
    CHECK(user.branch("{s, held} == 7").at("status") == "unknown");
    // No reachable state breaks this promise.
    CHECK(user.branch("st == 3").at("premises").size() == 1);
    CHECK(user.branch("st == 3").at("premises") != promises);

    // The second rules took the promises for kept, and listed none.
    Json silent = user.report();
    for (Json& entry : silent["branches"]) {
        if (entry.value("premises", Json()) == promises) entry["premises"].clear();
    }
    user.write("hilt-out/report.json", silent.dump());
    CHECK_THAT(user.type({"check", "hilt-out"}, 1), ContainsSubstring("one step alone does not rule it out"));
    Json manifest = Json::parse(user.read("hilt-out/bundle.json"));
    manifest["design"]["rules"] = 2;
    user.write("hilt-out/bundle.json", manifest.dump());
    user.type({"check", "hilt-out"});
    user.type({"merge", "hilt-out", "--out", "hilt-out"});
    CHECK(user.branch("{p, q} == 3").at("premises") == promises);
    user.type({"check", "hilt-out"});
}

TEST_CASE("claims: a two-state variable that nothing sets is unknown", "[slow]") {
    const Prover user(R"(module inner(input bit open, output bit loose, output seen);
  assign seen = open;
endmodule
module t(input clk, a, output logic [9:0] y, output logic late);
  typedef enum {OFF, ON} flag_t;
  flag_t flag;
  bit tied, declared = 0, loose;
  bit [1:0] half;
  bit words [2], looped [2];
  wire seen;
  assign tied = 0;
  assign half[0] = 0;
  always @* for (int i = 0; i < 1; i++) looped[i] = 0;
  inner u(.open(), .loose, .seen);
  function automatic bit unset(input x);
    static bit never;
    return never | x;
  endfunction
  function bit earlier(input x);
    bit last;
    earlier = last;
    last = 0;
  endfunction
  always @(posedge clk) late <= earlier(a);
  assign y = {flag == ON ? a : 1'b0, half[1] ? a : 1'b0, words[a] ? a : 1'b0, looped[1] ? a : 1'b0, loose ? a : 1'b0,
              seen ? a : 1'b0, unset(a), tied ? a : 1'b0, declared ? a : 1'b0, half[0] ? a : 1'b0};
endmodule
)");
    user.run({"mcdc"});
    for (const char* text : {"flag == ON", "half[1]", "words[a]", "looped[1]", "loose", "seen"}) {
        CAPTURE(text);
        CHECK(user.branch(text).at("status") == "unknown");
        CHECK(user.branch(text, false).at("status") == "unknown");
    }
    for (const char* text : {"tied", "declared", "half[0]"}) CHECK(user.branch(text).at("status") == "unreachable");

    user.write("t.csv", "test,a,y,late\nstatic,0,0bxxxxxx0xxx,\nfirst,0,,\n,0,,0\nsecond,0,,\n,0,,\n,0,,0\n");
    user.type({"run", "d.v", "--vectors", "t.csv"}, 1);
    const Json tests = user.report()["tests"];
    CHECK(tests[0]["verdict"] == "failed");
    CHECK(tests[1]["verdict"] == "failed");
    CHECK(tests[2]["verdict"] == "passed");
}

}  // namespace hilt::testing
