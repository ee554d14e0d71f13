// Tables that were pasted from Markdown.

#include <catch2/catch_test_macros.hpp>

#include "host/evidence/review/requirement_file.hpp"
#include "host/model/vectors/vector_file.hpp"
#include "tests/support/workspace.hpp"

namespace hilt::testing {
namespace {

TEST_CASE("a fence or a rule of Markdown is no requirement") {
    const Workspace work;
    for (const char* text : {"```csv\nid,text\nR1,one\nR2,two\n```\n", "~~~\nid,text\nR1,one\n~~~\n~~~\nR2,two\n~~~",
                             "| id | text |\n| --- | :---: |\n| R1 | one |\n| R2 | two |\n"}) {
        std::string found;
        for (const auto& each : read_requirements(work.write("r.csv", text))) found += each.id + each.text;
        CHECK(found == "R1oneR2two");
    }
}

TEST_CASE("a fence or a rule of Markdown is no step, and a row of unchecked outputs is one") {
    const Workspace work;
    const Interface interface{.top = "top", .inputs = {{"a"}}, .outputs = {{"y"}}};
    for (const char* text : {"```\na,y\n1,1\n,-\n```\n", "|a|y|\n|---|---|\n|1|1|\n||-|\n"})
        CHECK(read_vectors(work.write("v.csv", text), interface).tests.at(0).steps() == 2);
}

}  // namespace
}  // namespace hilt::testing
