// Clocks, resets and the registers that reset leaves undefined.

#include <catch2/catch_test_macros.hpp>

#include "tests/host/frontend/verilog/source.hpp"

namespace hilt::testing {
namespace {

Texts resets_of(const Design& design) {
    Texts texts;
    for (const Reset& reset : design.interface.resets) {
        texts.push_back(reset.name + (reset.active_high ? " high" : " low") + (reset.asynchronous ? " async" : ""));
    }
    return texts;
}

Design flip_flop(const std::string& inputs, const std::string& block, const DesignOptions& options = {}) {
    return Source("module t(input clk, d, " + inputs + ", output reg q);\n" + block + "\nendmodule", options).design();
}

TEST_CASE("the clock is found by use, with its edge, and is no input of a step") {
    const Design design = flip_flop("tick", "wire inverse = ~tick; always @(posedge inverse) q <= d ^ clk;");
    REQUIRE(design.interface.clocks.size() == 1);
    CHECK(design.interface.clocks[0].name == "tick");
    CHECK_FALSE(design.interface.clocks[0].rising);
    CHECK(design.interface.inputs.size() == 2);
}

TEST_CASE("a latch needs no clock") {
    const Design design = flip_flop("open", "always_latch if (open) q = d;");
    CHECK(design.interface.clocks.empty());
    CHECK(design.registers_without_reset == Texts{"q"});
}

TEST_CASE("a reset's level comes from the logic, not from its name") {
    CHECK(resets_of(flip_flop("rst_n", "always @(posedge clk) q <= rst_n ? 0 : d;")) == Texts{"rst_n high"});
    CHECK(resets_of(flip_flop("RESET", "always @(posedge clk) q <= RESET & d;")) == Texts{"RESET low"});
}

TEST_CASE("an asynchronous reset is found whatever its name") {
    CHECK(resets_of(flip_flop("por", "always @(posedge clk, negedge por) if (!por) q <= 0; else q <= d;")) ==
          Texts{"por low async"});
}

TEST_CASE("assertions may follow the test of an asynchronous reset") {
    const Design design = flip_flop("rst", R"(
        always @(posedge clk, posedge rst) begin
          if (rst) q <= 0; else q <= d;
          assert (d || !d);
        end)");
    CHECK(resets_of(design) == Texts{"rst high async"});
}

TEST_CASE("a name that only holds the letters of a reset is none") {
    CHECK(resets_of(flip_flop("first, burst", "always @(posedge clk) q <= first || burst ? 0 : d;")).empty());
}

TEST_CASE("beside a clear reset, an input that is only named like one is data") {
    const std::string block = R"(reg halt;
        always @(posedge clk) halt <= halt_on_reset;
        always @(posedge clk) q <= rst ? 0 : d && halt;)";
    CHECK(resets_of(flip_flop("rst, halt_on_reset", block)) == Texts{"rst high"});
}

TEST_CASE("resets of different registers are all found") {
    const Design design = flip_flop("rst_a, rst_b", R"(
        reg p;
        always @(posedge clk) begin p <= rst_a ? 0 : d; q <= rst_b ? p : 1; end)");
    CHECK(resets_of(design) == Texts{"rst_a high", "rst_b low"});
    CHECK(design.registers_without_reset.empty());
}

TEST_CASE("options take the place of inference") {
    const std::string block = "always @(posedge clk) q <= rst || !run ? 0 : d;";
    CHECK(resets_of(flip_flop("rst, run", block, {.resets_low = {"run"}})) == Texts{"run low"});
    CHECK(resets_of(flip_flop("rst, run", block, {.no_reset = true})).empty());
}

TEST_CASE("registers without reset are those that the opening steps leave undefined") {
    const std::string block = R"(
        reg cleared, follower, declared = 1;
        always @(posedge clk) begin
          cleared <= rst ? 0 : d;
          follower <= cleared;
          declared <= d;
          q <= q ^ follower ^ declared;
        end)";
    CHECK(flip_flop("rst", block).registers_without_reset == Texts{"follower", "q"});
    CHECK(flip_flop("rst", block, {.reset_steps = 2}).registers_without_reset == Texts{"q"});
}

}  // namespace
}  // namespace hilt::testing
