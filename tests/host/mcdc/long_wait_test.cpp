#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "host/mcdc/generate.hpp"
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
    CHECK(near.findings.conditions.empty());
    std::uint64_t longest = 0;
    for (const Test& test : near.tests) longest = std::max(longest, test.steps());
    CHECK(longest > 10'000'000);
    CHECK(longest < 10'000'100);

    const Generated far = generate("1000000000");
    REQUIRE(far.findings.conditions.size() == 1);
    const Finding& finding = far.findings.conditions.begin()->second;
    CHECK(finding.proof == ProofMethod::none);
    CHECK_THAT(finding.reason, Catch::Matchers::ContainsSubstring("would wait for 200000000"));
}

}  // namespace hilt::testing
