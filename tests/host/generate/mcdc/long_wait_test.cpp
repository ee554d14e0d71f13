#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "host/frontend/load.hpp"
#include "host/generate/mcdc/generate.hpp"
#include "tests/support/workspace.hpp"

namespace hilt::testing {

TEST_CASE("a timer's alarm gets a test, and one that is too far away gets its distance") {
    const Workspace workspace;
    const fs::path source = workspace.write("timer.sv", R"(
        module timer #(parameter logic [39:0] TICKS = 1) (input clk, rst, output logic alarm);
          logic [4:0] prescaler;
          logic [39:0] ticks;
          always_ff @(posedge clk)
            if (rst) {prescaler, ticks} <= 0;
            else if (prescaler == 19) {prescaler, ticks} <= {5'd0, ticks + 40'd1};
            else prescaler <= prescaler + 1;
          always_comb if (ticks == TICKS) alarm = 1; else alarm = 0;
        endmodule)");
    const auto generate = [&](const std::string& ticks) {
        return generate_mcdc(load_design({.files = {source}, .parameters = {"TICKS=" + ticks}}),
                             {.search = {.most_effort = 1, .only_simulates = true}});
    };

    const Generated near = generate("500000");
    CHECK(near.findings.empty());
    std::uint64_t longest = 0;
    for (const Test& test : near.tests) longest = std::max(longest, test.steps());
    CHECK(longest > 10'000'000);
    CHECK(longest < 10'000'100);

    const Generated far = generate("1000000000");
    REQUIRE(std::ranges::count_if(far.findings, [](const auto& entry) { return entry.first.is_condition(); }) == 1);
    const Finding& finding = far.findings.begin()->second;
    CHECK(finding.proof == ProofMethod::none);
    CHECK_THAT(finding.reason, Catch::Matchers::ContainsSubstring("would wait for 20000000"));
}

TEST_CASE("waits that no vector file could hold together are given up one by one") {
    const Workspace workspace;
    const fs::path source = workspace.write("fuse.sv", R"(
        module fuse (input clk, rst, input [1:0] choice, output logic [3:0] blown);
          logic [23:0] count;
          logic [1:0] chosen;
          always_ff @(posedge clk)
            if (rst) {count, chosen, blown} <= 0;
            else if (count != 15_000_000) count <= count + 1;
            else if (blown == 0) blown <= 4'd1 << choice;
            else case (blown)
              1: chosen <= 0;
              2: chosen <= 1;
              4: chosen <= 2;
              default: chosen <= 3;
            endcase
        endmodule)");
    const Generated generated =
        generate_mcdc(load_design({.files = {source}}), {.search = {.most_effort = 2, .only_simulates = true}});
    std::uint64_t steps = 0;
    for (const Test& test : generated.tests) steps += test.steps();
    CHECK(steps > 15'000'000);
    CHECK(steps <= 40'000'100);
    Findings branches = generated.findings;
    std::erase_if(branches, [](const auto& entry) { return entry.first.is_condition(); });
    CHECK(branches.size() >= 2);
    for (const auto& [branch, finding] : branches)
        CHECK_THAT(finding.reason, Catch::Matchers::ContainsSubstring("would wait for 15"));
}

}  // namespace hilt::testing
