#include <catch2/catch_test_macros.hpp>

#include "host/model/vectors/traces.hpp"
#include "host/run/oracle/model_build.hpp"
#include "tests/host/run/oracle/fixtures.hpp"

using namespace hilt;
using namespace hilt::testing;

namespace {

constexpr std::uint64_t reads = 1;
constexpr std::uint64_t writes = 2;
constexpr std::uint64_t erases = 4;
constexpr std::uint64_t invalid = 8;

Interface memory() {
    return clocked(interface_with({{"rst"}, {"address", 3}, {"value", 8}, {"fallback", 8}, {"mode", 4}},
                                  {{"data", 8}, {"error"}}));
}

fs::path file(const std::string& name) {
    return source_folder() / "examples/memory" / name;
}

std::unique_ptr<Oracle> load(const std::string& name) {
    return load_model({file(name)}, memory());
}

Row step(std::uint64_t mode, std::uint64_t address, std::uint64_t value = 0) {
    return row_of(memory(), {0, address, value, 0xfa, mode});
}

/// Resets and invalid steps are rare enough for values to survive until they are read.
std::vector<Test> random_tests(std::size_t count) {
    auto random = seeded(4);
    const Interface interface = memory();
    std::vector<Test> tests(count);
    for (Test& test : tests) {
        for (std::uint64_t left = random() % 60; left > 0; --left) {
            const std::uint64_t mode = random() % (random() % 4 == 0 ? 16 : 4);
            const std::uint64_t address = random() % (random() % 2 == 0 ? 8 : 2);
            test.rows.push_back(row_of(interface, {random() % 16 == 0 ? 1U : 0U, address, random(), random(), mode}));
        }
    }
    return tests;
}

}  // namespace

TEST_CASE("the memory's three models agree", "[slow]") {
    const std::vector<Test> tests = random_tests(100);
    const MaskedTrace stateful = load("memory_model.cpp")->expect_all(tests);
    REQUIRE(stateful.care.at(0).all());
    for (const char* name : {"memory_rules.cpp", "memory_systemc.cpp"}) {
        CAPTURE(name);
        const MaskedTrace other = load(name)->expect_all(tests);
        CHECK(other.value == stateful.value);
        CHECK(other.care == stateful.care);
    }
}

TEST_CASE("the memory's stateful and history models need no fork for each test") {
    CHECK_FALSE(build_model(file("memory_model.cpp"), memory()).fork_each_test);
    CHECK_FALSE(build_model(file("memory_rules.cpp"), memory()).fork_each_test);
}

TEST_CASE("each planted error in the memory's rules shows as a mismatch that names a rule") {
    const auto first_mismatch = [](const std::string& name, const Test& test) {
        const auto model = load(name);
        const Trace actual = load("memory_model.cpp")->expect(test).value;
        const Verdict verdict = judge(test, memory(), model->expect(test), actual, "model");
        REQUIRE(verdict.mismatch_count == 1);
        Mismatch mismatch = verdict.mismatches.front();
        mismatch.rule = model->rule_at(test, mismatch.step);
        return to_text(mismatch);
    };
    CHECK(first_mismatch("forgets_invalid_mode.cpp", {"t", {step(invalid, 0)}}) ==
          "test 't', step 0: 'error' is 1, expected 0 by the model's rule 'any other step succeeds without data'");
    CHECK(first_mismatch("skips_erase.cpp", {"t", {step(writes, 1, 7), step(writes | erases, 5), step(reads, 1)}}) ==
          "test 't', step 2: 'data' is 0xfa, expected 0x07 by the model's rule 'a read gives the stored value'");
}
