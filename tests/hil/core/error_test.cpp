#include "hil/core/error.hpp"

#include <catch2/catch_test_macros.hpp>

#include "tests/support/diagnoses.hpp"

using namespace hilt;
using namespace hilt::testing;

TEST_CASE("a diagnostic's first line ends in its name") {
    const Error error = input_error("bad-value"_name, {"t.csv", 2, 5}, "300 is too much\nfor 'level'", "less", "  300");
    CHECK(std::string(error.what()) ==
          "t.csv:2:5: error: 300 is too much [bad-value]\nfor 'level'\n  300\n  hint: less");
    CHECK(error.diagnostic().message == "300 is too much\nfor 'level'");
}

TEST_CASE("a test matches a name with the parts of that same diagnostic") {
    const std::string text = to_text(warning_of("first"_name, {"a", 1}, "one", ""), "warning") + "\n" +
                             to_text(warning_of("first"_name, {"a", 2}, "two", "mend it", "  shown"), "warning") +
                             "\nsummary\n" + tool_error("last"_name, "three", "").what();
    for (const char* pattern :
         {"[first]", "[first] a:1: warning | one", "[first] two | shown | mend", "[last] three", "summary"})
        CHECK_THAT(text, Diagnoses(pattern));
    for (const char* pattern : {"[other]", "[first] one | two", "[first] summary", "[last] two", "one | two"})
        CHECK_THAT(text, !Diagnoses(pattern));
}
