#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "host/app/project/invocation.hpp"
#include "host/app/project/values.hpp"
#include "tests/host/app/cli/folder.hpp"
#include "tests/support/diagnoses.hpp"

namespace hilt::cli {
namespace {

using Clocks = std::vector<GivenClock>;

Clocks clocks_given(const std::vector<std::string>& values) {
    std::vector<std::string> words{"a.v"};
    for (const std::string& value : values) words.push_back("--clock=" + value);
    return load_invocation(Verb::mcdc, words).project.design.clocks;
}

TEST_CASE("clocks are named with periods and phases, and flags replace the key") {
    const testing::CurrentFolder work{"a.v"};
    CHECK(clocks_given({"a", "b:10", "c:20:5", "a"}) == Clocks{{"a"}, {"b", 10}, {"c", 20, 5}});
    CHECK(clocks_given({"u:clk:4", "\\a:1 :10", clock_setting("b:2")}) == Clocks{{"u:clk", 4}, {"a:1", 10}, {"b:2"}});
    write_file("hilt.toml", "clock = 'clk'\n");
    CHECK(clocks_given({}) == Clocks{{"clk"}});
    write_file("hilt.toml", "clock = ['a:1', 'b:2:1']\n");
    CHECK(clocks_given({}) == Clocks{{"a", 1}, {"b", 2, 1}});
    CHECK(clocks_given({"c"}) == Clocks{{"c"}});
}

TEST_CASE("a clock's timing is refused unless it is in whole numbers that fit") {
    const testing::CurrentFolder work{"a.v"};
    const auto [value, expected] = GENERATE(table<std::string, std::string>({
        {":10", "[bad-value] NAME[:PERIOD[:PHASE]]"},
        {"a:", "[bad-value] a period"},
        {"a:0", "[bad-value] a period"},
        {"a:7.5", "[bad-value] a period | whole numbers"},
        {"a:10ns", "[bad-value] a period"},
        {"a:99999999999999999999", "[bad-value] a period"},
        {"a:10:10", "[bad-value] a phase from 0 to 9"},
        {"a:10:1:2", "[bad-value] a phase"},
        {"b:3", "[duplicate] 'b'"},
    }));
    CHECK_THAT(testing::error_from([&] { clocks_given({"b:2", value}); }).what(), testing::Diagnoses(expected));
}

}  // namespace
}  // namespace hilt::cli
