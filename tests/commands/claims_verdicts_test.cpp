// What may pass a test: no recorded value, no output that can differ, and nothing that rests on an unknown input.

#include <catch2/generators/catch_generators.hpp>

#include "tests/commands/user.hpp"
#include "tests/support/diagnoses.hpp"

namespace hilt::testing {
namespace {

constexpr std::string_view undriven_design = R"(module x(input [1:0] s, input a, output reg y, output z, output ok);
  always @* case (s) 0: y = a; 1: y = !a; default: y = 1'bx; endcase
  assign ok = a;
endmodule
)";

constexpr std::string_view unreset_design = R"(module p(input clk, input rst, input arm, input go, output reg fire);
  reg armed;
  always @(posedge clk)
    if (rst) fire <= 0;
    else begin if (arm) armed <= 1; fire <= go && armed; end
endmodule
)";

/// Nothing defines `r`, but `same` is always `a`.
constexpr std::string_view cancelling_design = R"(module c(input clk, rst, input [3:0] a, output [3:0] same, sum);
  reg [3:0] r;
  always @(posedge clk) r <= r + a;
  assign sum = r + a;
  assign same = sum - r;
endmodule
)";

constexpr std::string_view either_design = R"(module d(input clk, input rst, input a, input b, output reg y, output w);
  always @(posedge clk) if (rst) y <= 0; else y <= a || b;
  assign w = !a;
endmodule
)";

class Signer : public User {
public:
    explicit Signer(std::string_view design) { write("d.v", design); }

    /// Runs a command on the design, and has `hilt check` confirm its results.
    std::string on_design(std::vector<std::string> words, int status = 0) const {  // NOLINT(*-use-nodiscard)
        words.insert(words.begin() + 1, "d.v");
        const std::string output = type(words, status);
        CHECK_THAT(hilt({"check", "hilt-out"}).output, ContainsSubstring("CONFIRMED"));
        return output;
    }

    std::string run(std::string_view vectors, int status = 0,  // NOLINT(*-use-nodiscard)
                    std::vector<std::string> options = {}) const {
        write("t.csv", vectors);
        options.insert(options.begin(), {"run", "--vectors", "t.csv"});
        return on_design(options, status);
    }

    void write_model(const std::string& step) const {
        write("m.cpp",
              "#include \"hilt_model.hpp\"\nstruct M { void step([[maybe_unused]] const hilt::Inputs& in, "
              "hilt::Outputs& out) { " +
                  step + " } };\nHILT_MODEL(M);\n");
    }

    [[nodiscard]] std::string vectors() const { return read("hilt-out/vectors.csv"); }
    [[nodiscard]] Json verdict() const { return report()["summary"]["verdict"]; }

    [[nodiscard]] std::string in_icarus() const {
        REQUIRE(run_process({{"iverilog", "-o", "bench", "hilt-out/testbench.v", "d.v"}, path()}).ok());
        return run_process({{"vvp", "bench"}, path()}).output;
    }
};

std::string replacing_all(std::string text, std::string_view from, std::string_view to) {
    for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
        text.replace(at, from.size(), to);
    return text;
}

}  // namespace

TEST_CASE("a value that is expected of an undriven output fails", "[slow]") {
    const Signer user(undriven_design);
    CHECK_THAT(user.run("s,a,y,z,ok\n0,0,0,1,0\n0,1,1,1,1\n1,0,1,1,0\n1,1,0,1,1\n2,1,1,1,1\n", 1),
               ContainsSubstring("FAILED") && ContainsSubstring("port z: expected 1 (vectors), actual x") &&
                   ContainsSubstring("a net that nothing drives"));
    CHECK(user.report()["summary"]["mismatches"] == 6);
    // The simulator's own choice for the bit is no better.
    user.run("s,a,z\n0,0,0\n", 1);
    user.type({"merge", "hilt-out", "--out", "merged"}, 1);
    CHECK(Json::parse(user.read("merged/report.json"))["mismatches"] == user.report()["mismatches"]);

    user.write_model("out.y = in.s == 0 ? in.a : in.s == 1 ? !in.a : true; out.z = 0; out.ok = in.a;");
    CHECK_THAT(user.on_design({"mcdc", "--model", "m.cpp"}, 1),
               ContainsSubstring("port z: expected 0 (model), actual x"));
    CHECK(user.report()["failures"][0]["shrunk"]["steps"] == 1);
    user.run(user.vectors(), 1);
}

TEST_CASE("a register that reset misses fails the test, and is named with both cures", "[slow]") {
    const Signer user(unreset_design);
    const std::string_view vectors =
        "test,rst,arm,go,fire\nt,1,0,0,0\nt,0,0,1,0\nt,0,1,0,0\nt,0,0,0,0\nt,0,0,1,0\nt,1,0,0,1\nt,0,0,0,0\n";
    CHECK_THAT(user.run(vectors, 1, {"--export", "testbench"}),
               ContainsSubstring("step 2, port fire") && ContainsSubstring("the register 'armed'") &&
                   ContainsSubstring("reset it, or state power-up = \"zero\""));
    CHECK(user.report()["summary"]["mismatches"] == 1);
    CHECK_THAT(user.in_icarus(), ContainsSubstring("step 2: fire") && !ContainsSubstring("step 0"));
    CHECK_THAT(user.run(vectors, 0, {"--power-up", "zero"}), ContainsSubstring("PASSED"));
}

TEST_CASE("an output that only three-valued simulation leaves unknown is compared", "[slow]") {
    const Signer user(cancelling_design);
    const std::vector<std::string> reset{"--reset", "rst"};
    user.run("repeat,rst,a,same\n1,1,0,x\n1,0,3,3\n20000,0,5,5\n", 0, reset);
    CHECK(user.report()["summary"]["checked_bits"] == 4 * 20'001);
    CHECK_THAT(user.run("rst,a,same\n1,0,x\n0,3,2\n", 1, reset),
               ContainsSubstring("expected 0x2 (vectors), actual 0x3"));

    const bool is_right = GENERATE(true, false);
    user.write_model(is_right ? "out.same = in.a;" : "out.sum = in.a;");
    std::vector<std::string> words{"classes", "--proposition", "big: a > 7", "--length", "4", "--model", "m.cpp"};
    words.insert(words.end(), reset.begin(), reset.end());
    CHECK_THAT(user.on_design(words, is_right ? 0 : 1), ContainsSubstring(is_right ? "PASSED" : "the register 'r'"));
    if (is_right) CHECK(user.report()["summary"]["checked_bits"] >= 16 * 4 * 4);
}

TEST_CASE("recorded outputs can fail and never pass, until a person approves them", "[slow]") {
    const Signer user(either_design);
    CHECK_THAT(user.on_design({"mcdc"}), ContainsSubstring("UNCHECKED"));
    const std::string recorded = user.vectors();
    fs::copy(user.path() / "hilt-out", user.path() / "first", fs::copy_options::recursive);
    CHECK_THAT(user.run(recorded, 0, {"--export", "testbench"}), ContainsSubstring("UNCHECKED"));
    CHECK(user.report()["summary"]["checked_bits"] == 0);
    CHECK(user.report()["oracle"] == "recorded");
    CHECK(user.vectors() == recorded);
    CHECK_THAT(user.in_icarus(), ContainsSubstring("UNCHECKED"));
    CHECK_THAT(user.type({"merge", "first", "hilt-out", "--out", "merged"}), ContainsSubstring("UNCHECKED"));
    CHECK(user.read("merged/vectors.csv") == recorded);

    CHECK_THAT(user.run(replacing_all(recorded, ",recorded", ",")), ContainsSubstring("PASSED"));
    user.write("d.v", replacing_all(std::string(either_design), "||", "&&"));
    CHECK_THAT(user.run(recorded, 1), ContainsSubstring("FAILED") && ContainsSubstring("(recording)"));
}

TEST_CASE("a test with recorded values alone earns coverage, and passes no requirement", "[slow]") {
    const Signer user(either_design);
    user.write("r.csv", "id,text\nR1,one\nR2,two\n");
    user.run(
        "test,requirement,rst,a,b,y,origin\nmine,R1,1,0,0,x,\n,,0,0,0,0,\n,,0,0,0,0,recorded\n"
        "theirs,R2,1,0,0,x,recorded\n,,0,0,0,0,recorded\n,,0,1,0,0,recorded\n,,0,0,1,1,recorded\n",
        0, {"--requirements", "r.csv"});
    const Json report = user.report();
    CHECK(report["summary"]["checked_bits"] == 1);
    CHECK(report["tests"][1]["verdict"] == "unchecked");
    CHECK(report["requirements"]["list"][0]["verdict"] == "passed");
    CHECK(report["requirements"]["list"][1]["verdict"] == "unchecked");
    CHECK(report["summary"]["covered"] >= 2);
}

TEST_CASE("a model's values pass for neither a person's nor recorded ones", "[slow]") {
    const Signer user(either_design);
    user.write_model("if (in.b) out.w = !in.a;");
    const std::string header = "test,requirement,repeat,rst,a,b,y,w,origin\n";
    user.run(
        header +
            "t,,1,1,0,0,x,x,\nt,,1,0,0,1,0,1,\nt,,1,0,1,1,1,x,\nt,,1,0,0,1,1,1,recorded\nt,,1,0,0,0,1,1,recorded\n",
        0, {"--model", "m.cpp"});
    CHECK(user.vectors() == header +
                                "t,,1,1,0,0,x,x,model\nt,,1,0,0,1,0,1,\nt,,1,0,1,1,1,0,model\nt,,1,0,0,1,x,1,model\nt,,"
                                "1,0,0,0,1,1,recorded\n");
    CHECK(user.report()["summary"]["checked_bits"] == 5);
    user.run(header + "t,,1,1,0,0,x,x,\nt,,1,0,0,1,1,1,recorded\n", 1, {"--model", "m.cpp"});
    CHECK_THAT(user.vectors(), ContainsSubstring("t,,1,0,0,1,1,1,recorded"));
}

TEST_CASE("an unknown input earns no pair, and stays unknown", "[slow]") {
    const Signer user(R"(module x(input clk, rst, a, b, output reg y);
  always @(posedge clk) if (rst) y <= 0; else if (a && !b) y <= 1; else y <= 0;
endmodule
)");
    const std::string criterion = GENERATE("masking", "observable");
    user.run("rst,a,b\n1,0,1\n0,1,1\n0,1,x\n0,0,\n0,0,\n", 0, {"--criterion", criterion, "--export", "testbench"});
    const std::string recorded = user.vectors();
    CHECK_THAT(recorded, ContainsSubstring("t0,,1,0,1,x,0,recorded\nt0,,1,0,0,x,x,recorded\nt0,,1,0,0,x,0,recorded\n"));
    CHECK_THAT(user.read("hilt-out/testbench.v"), ContainsSubstring("3'bx10"));
    CHECK_THAT(user.in_icarus(), ContainsSubstring("UNCHECKED"));
    user.run(recorded, 0, {"--criterion", criterion});
    CHECK(user.vectors() == recorded);
    const Json report = user.report();
    for (const Json& decision : report["decisions"]) {
        for (const Json& condition : decision["conditions"])
            CHECK((condition["text"] == "rst" || condition["status"] != "covered"));
    }
    CHECK_THAT(user.run("rst,a,b,y\n1,0,1,x\n0,1,x,0\n0,0,0,1\n", 1), ContainsSubstring("the input 'b'"));
}

TEST_CASE("an evaluation whose effect an unknown input may hide is not observed", "[slow]") {
    const Signer user(
        "module m(input a, b, input [1:0] mask, output [1:0] y); assign y = (a && b ? 2'd3 : 2'd0) & mask; "
        "endmodule\n");
    const auto covered = [&](std::string_view mask) {
        user.run("a,b,mask\n1,1," + std::string(mask) + "\n0,1,\n1,0,\n", 0, {"--criterion", "observable"});
        return user.report()["summary"]["covered"];
    };
    CHECK(covered("0bx1") == 2);
    CHECK(covered("0bx0") == 0);
}

TEST_CASE("a model is held to every value of an unknown input", "[slow]") {
    const Signer user("module m(input s, a, output y, z); assign y = a; assign z = s; endmodule\n");
    user.write_model("out.y = in.a; out.z = in.s;");
    user.run("s,a\nx,1\n", 0, {"--model", "m.cpp"});
    CHECK_THAT(user.vectors(), ContainsSubstring("t0,,1,x,1,1,x,model"));
    // It agrees with the design for the 0 that the simulator gets.
    user.write_model("out.y = in.a && !in.s;");
    CHECK_THAT(user.run("s,a\nx,1\n", 1, {"--model", "m.cpp"}),
               ContainsSubstring("port y: expected 0 (model), actual 1"));
    user.write_model("out.z = 0;");
    CHECK_THAT(user.run("s,a\nx,1\n", 1, {"--model", "m.cpp"}), ContainsSubstring("the input 's'"));
}

TEST_CASE("a model passes no step after more unknown input bits than hilt tries every value of", "[slow]") {
    const Signer user("module m(input [15:0] a, input b, output y); assign y = 0; endmodule\n");
    user.write_model("out.y = in.a == 0x1234;");
    CHECK_THAT(user.run("a,b\nx,1\n", 0, {"--model", "m.cpp"}),
               ContainsSubstring("UNCHECKED") && ContainsSubstring("from step 0 on"));
    user.run("repeat,a,b\n1,0,0\n6,0,x\n", 0, {"--model", "m.cpp"});
    CHECK(user.report()["summary"]["checked_bits"] == 7);
    CHECK_THAT(user.run("repeat,a,b\n1,0,0\n9,0,x\n", 0, {"--model", "m.cpp"}),
               ContainsSubstring("UNCHECKED") && ContainsSubstring("from step 7 on"));
    user.write_model("out.y = in.a > 0x1234;");
    user.run("a,b\nx,1\n", 1, {"--model", "m.cpp"});
}

TEST_CASE("a verdict line counts the tests that nothing judged", "[slow]") {
    const Signer user(either_design);
    const auto says_so_once = [](const std::string& output) {
        constexpr std::string_view clause = "; nothing judged the outputs of 1 test";
        return output.find(clause) != std::string::npos && output.find(clause) == output.rfind(clause);
    };
    CHECK(says_so_once(user.run("test,rst,a,b,w\nt,1,0,0,1\nu,1,0,0,x\n")));
    CHECK(says_so_once(user.type({"merge", "hilt-out", "--out", "merged"})));
    CHECK_THAT(user.run("test,rst,a,b,w\nt,1,0,0,1\n"), !ContainsSubstring("nothing judged"));
}

TEST_CASE("a vector file with no origins takes them from its bundle", "[slow]") {
    const User user;
    fs::copy(source_folder() / "tests/formats/no-origins", user.path(), fs::copy_options::recursive);
    const auto run = [&](const std::string& file) {
        return user.type({"run", "recorded/inputs/source/d.v", "--vectors", file});
    };
    const std::string text = user.read("recorded/vectors.csv");
    CHECK_THAT(run("recorded/vectors.csv"), ContainsSubstring("UNCHECKED") && Diagnoses("[implied-recordings]"));
    user.type({"check", "hilt-out"});
    CHECK_THAT(run(user.write("recorded/copy.csv", text)), ContainsSubstring("UNCHECKED"));
    CHECK_THAT(run(user.write("mine.csv", text)), ContainsSubstring("PASSED"));

    // Long enough to be read a part at a time.
    std::string longer = text;
    const std::string last_row = text.substr(text.rfind('\n', text.size() - 2) + 1);
    while (longer.size() < 5'000'000) longer += last_row;
    CHECK_THAT(run(user.write("recorded/vectors.csv", longer)), ContainsSubstring("UNCHECKED"));

    CHECK_THAT(run(user.write("recorded/vectors.csv", "a,b,y,origin\n1,1,1,\n")), ContainsSubstring("PASSED"));
    user.write("recorded/report.json", "{");
    CHECK_THAT(run(user.write("recorded/vectors.csv", text)), ContainsSubstring("UNCHECKED"));
}

TEST_CASE("a merge fails a stored pass over an unknown output", "[slow]") {
    const User user;
    fs::copy(source_folder() / "tests/formats/no-origins", user.path(), fs::copy_options::recursive);
    CHECK(Json::parse(user.read("undriven/report.json"))["summary"]["verdict"] == "passed");
    CHECK_THAT(user.type({"merge", "undriven"}, 1),
               ContainsSubstring("FAILED") && ContainsSubstring("port z: expected 1 (vectors), actual x"));
    CHECK(user.report()["tests"][0]["verdict"] == "passed");
    CHECK(user.report()["tests"][1]["verdict"] == "failed");
    user.type({"merge", "hilt-out", "--out", "again"}, 1);
}

}  // namespace hilt::testing
