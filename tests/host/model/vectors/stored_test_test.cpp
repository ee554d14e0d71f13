#include "host/model/vectors/stored_test.hpp"

#include <algorithm>
#include <random>

#include <catch2/catch_test_macros.hpp>

#include "tests/support/workspace.hpp"

namespace hilt::testing {
namespace {

Test random_stored_test(std::string name, std::size_t rows, std::mt19937_64& random) {
    Test test{std::move(name)};
    while (test.rows.size() < rows) {
        const Bits care(70, random() % 3 == 0 ? 0 : 6);
        test.rows.push_back({Bits(9, random()),
                             {Bits(70, random()) & care, care},
                             1 + (random() % 3),
                             random() % 9 == 0 ? "R1, R2" : "",
                             static_cast<Origin>(random() % 3)});
    }
    return test;
}

TEST_CASE("stored tests give back their rows in any order, from memory and from the scratch file") {
    const Interface interface{.inputs = {{"a", 9}}, .outputs = {{"y", 70}}};
    std::mt19937_64 random(1);
    std::vector<Test> tests;
    for (const std::size_t rows : {1U, 4096U, 9000U, 3U, 4097U})
        tests.push_back(random_stored_test("t" + std::to_string(rows), rows, random));
    tests.push_back({"same", tests[2].rows});
    tests.push_back({"other", tests[2].rows});
    tests.back().rows.back().inputs.flip(8);

    const Workspace workspace;
    const auto stored = StoredTests::read(workspace.write("v.csv", write_vectors(tests, interface)), interface).tests;
    REQUIRE(stored.size() == tests.size());
    for (std::size_t i = tests.size(); i-- > 0;) {
        CHECK(std::ranges::equal(stored[i].rows(), tests[i].rows));
        CHECK(stored[i].head(2).rows.size() == std::min<std::size_t>(2, tests[i].rows.size()));
        CHECK(stored[i].steps == tests[i].steps());
        CHECK(stored[i].requirements == requirements_of(tests[i]));
        const Rows last = stored[i].part(stored[i].parts() - 1);
        CHECK(last.parts.at(0).first_step + last.test(0).steps() == tests[i].steps());
    }
    CHECK(stored[2].judged == Bits(70, 6));
    CHECK(stored[2].has_rows_of(stored[5]));
    CHECK_FALSE(stored[2].has_rows_of(stored[6]));
}

}  // namespace
}  // namespace hilt::testing
