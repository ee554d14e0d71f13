#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "host/frontend/load.hpp"
#include "host/generate/mcdc/generate.hpp"
#include "tests/support/workspace.hpp"

namespace hilt::testing {

TEST_CASE("a formula takes the fewest steps that its criterion allows") {
    const auto [formula, masking, unique_cause] = GENERATE(table<std::string, std::uint64_t, std::uint64_t>({
        {"a && b", 3, 3},
        {"(a && b) || c", 4, 4},
        {"(a || b) && (c || d) || (e && f)", 5, 7},
    }));
    const Workspace workspace;
    const Design design = load_design(
        {.files = {workspace.write("formula.sv", "module formula(input a, b, c, d, e, f, output y); assign y = " +
                                                     formula + "; endmodule")}});
    for (const Criterion criterion : {Criterion::masking, Criterion::unique_cause}) {
        for (std::uint64_t seed = 1; seed <= 5; ++seed) {
            CAPTURE(formula, to_text(criterion), seed);
            const Generated generated = generate_mcdc(design, {criterion, {.seed = seed}});
            CHECK(generated.findings.empty());
            REQUIRE(generated.tests.size() == 1);
            CHECK(generated.tests[0].steps() == (criterion == Criterion::masking ? masking : unique_cause));
        }
    }
}

}  // namespace hilt::testing
