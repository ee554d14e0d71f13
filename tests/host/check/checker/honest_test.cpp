#include <regex>

#include <fmt/format.h>

#include "tests/host/check/checker/reviewer.hpp"
#include "tests/support/diagnoses.hpp"

namespace hilt::testing {

TEST_CASE("a bundle holds when it is moved, reformatted, and without its sources") {
    const Reviewer user;
    user.write("requirements.csv", "Title\nID;Description;Verified by\nR1;Both;\nR2;\"Either; or\";or\nR3;Untested;\n");
    fs::create_directories(user.path() / "rtl");
    fs::rename(user.path() / "guard.sv", user.path() / "rtl/guard.sv");
    user.type({"run", "rtl/guard.sv", "--vectors", "good.csv", "--requirements", "requirements.csv"});
    user.write("hilt-out/report.json",
               "\xef\xbb\xbf" + std::regex_replace(user.report().dump(7), std::regex("\n"), "\r\n"));
    const Reviewer other;
    fs::rename(user.path() / "hilt-out", other.path() / "moved here");
    fs::remove_all(user.path() / "rtl");
    CHECK_THAT(other.confirms("moved here"),
               ContainsSubstring("2 tests of 6 steps ran on the unmodified design: 2 passed") &&
                   ContainsSubstring("3 requirements are traced") && ContainsSubstring("not checked:"));
    CHECK(other.type({"check", "-q", "moved here"}).empty());
}

TEST_CASE("a bundle holds although its files sort otherwise than their given names") {
    const Reviewer user;
    user.write("a.sv", R"(module top(input clk, p, q, output y);
    logic r = 0, s;
    always_ff @(posedge clk) r <= r && p;
    part u(q, r, s);
    assign y = s;
endmodule
)");
    user.write("z.sv", "module part(input q, r, output s);\n    assign s = q || r;\nendmodule\n");
    user.type({"classes", "a.sv", "./z.sv", "--state", "idle: !r", "--state", "set: r", "--out", "classes"});
    user.confirms("classes");
    user.type({"merge", "classes"});
    user.confirms();
}

TEST_CASE("shards hold, empty ones too, and so does what is made of them") {
    const Reviewer user;
    for (const std::string shard : {"1", "2", "3"})
        user.type({"run", "guard.sv", "--vectors", "good.csv", "--shard", shard + "/3", "--out", shard});
    CHECK_THAT(user.confirms("3"), ContainsSubstring("0 tests"));
    // Its tests have the names of others.
    user.write("again.csv", "test,rst,go,a,b\nand,1,0,0,0\nand,0,1,1,1\n");
    user.type({"run", "guard.sv", "--vectors", "again.csv", "--out", "4"});
    user.type({"merge", "1", "2", "3", "4", "--out", "merged"});
    CHECK_THAT(user.confirms("merged"), ContainsSubstring("4 merged runs hold"));
    user.type({"mcdc", "guard.sv", "--from", "merged"});
    user.confirms();
    user.type({"merge", "1", "3"}, 3);
    user.confirms();
    CHECK_THAT(user.rejects_report([](Json& report) { report["merge"]["missing_shards"] = nullptr; }),
               ContainsSubstring("a shard is missing"));
}

TEST_CASE("a score or a relation is not confirmed, and the checker says so", "[slow]") {
    const Reviewer user;
    user.type({"mutate", "guard.sv", "--vectors", "good.csv", "--timeout", "5"});
    CHECK_THAT(user.confirms(), ContainsSubstring("the mutation score"));
    const fs::path examples = source_folder() / "examples/relations";
    user.type({"relations", (examples / "gray.mrdsl").string(), (examples / "gray.sv").string()});
    CHECK_THAT(user.confirms(), ContainsSubstring("whether the relations hold"));
}

TEST_CASE("bundles of circuits, automata and conformance tests hold", "[slow]") {
    const Reviewer user;
    user.type({"mcdc", (source_folder() / "tests/cases/interlock.intrepyd.json").string()});
    CHECK_THAT(user.confirms(), ContainsSubstring("the emitted Verilog"));
    user.type({"mcdc", "--regex", "(ab)*"});
    user.confirms();
    user.type(
        {"conform", "--project", (source_folder() / "examples/turnstile/hilt.toml").string(), "--out", "hilt-out"});
    CHECK_THAT(user.confirms(), ContainsSubstring("the specification's complete suite"));
}

TEST_CASE("unknown bits earn nothing in the checker either") {
    const Reviewer user;
    user.write("start.csv", "rst,go,a,b\n1,0,0,0\n0,0,0,0\n");
    user.write("kept.sv", R"(module kept(input clk, rst, go, a, b, output y);
    logic q, r;
    always_ff @(posedge clk) if (go) q <= a;
    always_ff @(posedge clk) r <= rst ? 0 : b;
    assign y = q && r;
endmodule
)");
    user.type({"run", "kept.sv", "--vectors", "start.csv", "--power-up", "unknown"});
    user.confirms();
    CHECK_THAT(user.rejects([&] { user.replace("evaluations.csv", "FF,F,branch", "FF,F,pair"); }),
               ContainsSubstring("does not surely execute it"));
}

TEST_CASE("tests that the checker replays side by side keep their own registers and memories") {
    const Reviewer user;
    user.write("store.sv", R"(module store(input clk, we, input [12:0] a, input [7:0] d, output logic [7:0] y, count);
    logic [7:0] mem [8192];
    always_ff @(posedge clk) if (we) mem[a] <= d;
    always_ff @(posedge clk) {y, count} <= {mem[a], count + 8'd1};
endmodule
)");
    // More tests than lanes, of unequal lengths. Each finds the word as it was at power-up, and then writes its own.
    std::string rows = "test,repeat,we,a,d,y,count\n";
    for (int test = 1; test <= 150; ++test) {
        const int idle = 1 + (test * 7 % 11);
        rows +=
            fmt::format("t{0},{1},0,5,0,0,x\nt{0},1,1,5,{0},0,{1}\nt{0},1,0,5,0,0,x\nt{0},3,0,5,0,{0},x\n", test, idle);
    }
    user.write("store.csv", rows);
    user.type({"run", "store.sv", "--vectors", "store.csv", "--power-up", "zero"});
    user.confirms();
    CHECK_THAT(user.rejects([&] { user.replace("vectors.csv", "0x00,0x8c,x", "0x00,0x8d,x"); }),
               ContainsSubstring("t140"));
}

TEST_CASE("the unmodified design keeps a case statement that Verilator's optimiser would lose") {
    const Reviewer user;
    user.write("parts.sv", R"(module parts(input [1:0] s, input a, b, output logic [1:0] y);
    always_comb begin
        casez (s)
            2'b1?: y[0] = a;
            2'b0?: y[0] = b;
        endcase
        if (a) y[1] = b;
        else y[1] = s[0];
    end
endmodule
)");
    user.write("parts.csv", "s,a,b,y\n2,1,0,1\n0,1,1,3\n");
    user.type({"run", "parts.sv", "--vectors", "parts.csv"});
    user.confirms();
}

TEST_CASE("what is no bundle, or one of a later format, is an error and no verdict") {
    const Reviewer user;
    CHECK_THAT(user.type({"check"}, 2), Diagnoses("[no-bundle] hilt-out: error"));
    CHECK_THAT(user.type({"check", "."}, 2), ContainsSubstring("this folder has no bundle.json"));
    CHECK_THAT(user.type({"check", "a", "b"}, 2), Diagnoses("[bad-usage] folder"));
    CHECK_THAT(user.type({"check", "--top", "guard"}, 2), Diagnoses("[unknown-option] '--top'"));
    user.type({"run", "guard.sv", "--vectors", "good.csv", "--out", "forged"});
    for (const std::string file : {"report.json", "bundle.json"}) {
        user.edit(file, [](Json& json) { json["version"] = 2; });
        CHECK_THAT(user.type({"check", "forged"}, 2),
                   ContainsSubstring(file + ": error: this is version 2 of the format"));
    }
}

}  // namespace hilt::testing
