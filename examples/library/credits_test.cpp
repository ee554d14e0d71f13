#include <algorithm>

#include <hilt/catch2.hpp>

namespace {

hilt::Model credits_model(const hilt::Design& design) {
    return hilt::Model(design, [left = 3](hilt::Step& step) mutable {
        // First the outputs, as they are before the clock edge. Then the edge.
        const bool granted = step["take"] && left > 0;
        step.expect("granted", granted);
        step.expect("left", left);
        left = step["rst"] ? 3 : std::min(3, left - (granted ? 1 : 0) + (step["give"] ? 1 : 0));
    });
}

}  // namespace

TEST_CASE("the fourth packet waits for a credit") {
    const hilt::Design design("credits.sv");
    const hilt::Target target(design);

    hilt::Test test(design);
    test.step({{"take", 1}}).expect({{"granted", 1}}).repeat(3);
    test.step({{"give", 1}}).expect({{"granted", 0}, {"left", 0}});
    test.step({{"give", 0}});

    const hilt::Response response = target.run(test);
    CHECK_THAT(response, hilt::passes());
    CHECK_THAT(response, hilt::has_output("granted", 1));
    CHECK(response.at(2, "left") == 2);
}

TEST_CASE("generated tests match the model and cover the design") {
    const hilt::Design design("credits.sv");
    const hilt::Target target(design);
    const hilt::Model model = credits_model(design);

    const std::vector<hilt::Test> suite = hilt::mcdc_tests(design);
    CHECK_THAT(target.run(suite), hilt::matches(model));
    CHECK_THAT(target.measure(suite), hilt::reaches_coverage(100));
    CHECK_THAT(target.run(hilt::random_tests(design, 20, 100)), hilt::matches(model));
}

TEST_CASE("every short history matches the model") {
    const hilt::Design design("credits.sv");
    const hilt::Target target(design);
    const hilt::Model model = credits_model(design);

    hilt::sketch([&] {
        hilt::Test test(design);
        for (int steps = hilt::either({1, 3, 5}); steps > 0; --steps) {
            if (hilt::either({false, true})) {
                test.reset();
            } else {
                test.step({{"take", hilt::either({0, 1})}, {"give", hilt::either({0, 1})}});
            }
        }
        REQUIRE_THAT(target.run(test.step()), hilt::matches(model));
    });
}
