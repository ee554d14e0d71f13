#include <pugixml.hpp>

#include "tests/commands/gate_user.hpp"
#include "tests/support/diagnoses.hpp"

using namespace hilt;
using namespace hilt::testing;

namespace {

using Names = std::set<std::string>;

std::map<std::string, std::string> verdicts_in(const Json& report) {
    std::map<std::string, std::string> verdicts;
    for (const Json& entry : report.at("requirements").at("list")) verdicts[entry.at("id")] = entry.at("verdict");
    return verdicts;
}

}  // namespace

TEST_CASE("requirements-based coverage needs both halves of a pair from tests that have a listed requirement") {
    const GateUser user;
    user.write("r.csv", "id,text,tests\nR1,both,\nR2,first,low_a\nR3,nobody,\nR4,lost,gone\nR5,blind,\n");
    user.write_tests("tests.csv",
                     "high,R1; R9,1,1,0,1\nlow_a,,0,1,0,0\nlow_b,,1,0,0,0\nstray,R9,0,1,1,0\nblind,R5,1,1,0,x\n");
    const std::string said = user.type({"run", "--vectors", "tests.csv", "--requirements", "r.csv"});
    const Json report = user.report();
    CHECK(conditions_with(report, "pair").size() == 4);
    CHECK(conditions_with(report, "requirement_pair") == Names{"a of a && b", "a of a || c"});
    const Json& trace = report.at("requirements");
    CHECK(trace.at("coverage").at("conditions") == 2);
    CHECK(verdicts_in(report) ==
          std::map<std::string, std::string>{
              {"R1", "passed"}, {"R2", "passed"}, {"R3", "no test"}, {"R4", "no test"}, {"R5", "unchecked"}});
    CHECK(trace.at("unlisted_ids") == Json{"R9"});
    CHECK(trace.at("missing_tests") == Json{"gone"});
    CHECK(report.at("decisions").at(0).at("requirements") == Json{"R1", "R2", "R5"});
    CHECK_THAT(said, ContainsSubstring("2 requirements have no test"));
    user.type({"check", "hilt-out"});
}

TEST_CASE("requirements get nothing from a failing test, and nor does coverage") {
    const GateUser user;
    user.write_tests("tests.csv", "good,R1,1,1,0,1\nbad,R2,0,1,0,0\n,,1,0,0,1\n");
    user.type({"run", "--vectors", "tests.csv"}, 1);
    const Json report = user.report();
    CHECK(report.at("summary").at("covered") == 0);
    CHECK(report.at("summary").at("branches").at("covered") == 2);
    CHECK(verdicts_in(report) == std::map<std::string, std::string>{{"R1", "passed"}, {"R2", "failed"}});
    CHECK(report.at("requirements").at("list").at(1).at("decisions").empty());
}

TEST_CASE("requirements are never verified by a generated test's name") {
    const GateUser user;
    user.write("r.csv", "id,tests\nR1,t0\n");
    user.type({"mcdc", "--requirements", "r.csv"});
    const Json report = user.report();
    REQUIRE(report.at("tests").at(0).at("name") == "t0");
    CHECK(report.at("summary").at("covered") == 4);
    CHECK(conditions_with(report, "requirement_pair").empty());
    CHECK(report.at("requirements").at("decisions_without_requirement").size() == 2);
}

TEST_CASE("requirements are read as a tool exports them, and bad ones are refused with their line") {
    const GateUser user;
    user.write_tests("tests.csv", "one,,1,1,0,1\n");
    user.write("r.csv",
               "\xEF\xBB\xBFProject X;;;\r\n\r\nStatus;Req. ID;Object Text;Verified By\r\n"
               "done;R 1;\"two\r\nlines; \"\"quoted\"\"\";one\r\n;;;\r\n");
    const std::vector<std::string> run{"run", "--vectors", "tests.csv", "--requirements", "r.csv"};
    user.type(run);
    const Json entry = user.report().at("requirements").at("list").at(0);
    CHECK(entry.at("id") == "R 1");
    CHECK(entry.at("text") == "two\nlines; \"quoted\"");
    CHECK(entry.at("verdict") == "passed");

    const auto before = user.results();
    for (const auto& [text, error] :
         {std::pair("id,text\nR1,a\nR1,b\n", "[duplicate] r.csv:3:1: error | 'R1' | line 2"),
          {"id,text\nR1,a, b\n", "[stray-cell] r.csv:2:"},
          {"id,text\n,a\n", "[bad-id]"},
          {"id,text\nR1,\"a\nR2,b\n", "[unclosed]"},
          {"name,what\nR1,a\n", "[missing-column]"}}) {
        user.write("r.csv", text);
        CHECK_THAT(user.type(run, 2), Diagnoses(error));
    }
    CHECK(user.results() == before);
}

TEST_CASE("the checker takes the same columns of a file of requirements as the run") {
    const GateUser user;
    user.write_tests("tests.csv", "one,,1,1,0,1\n");
    for (const char* text : {"Requirement,Title,Test\nR1,words,one\n", "Title,Requirement,Key\nno,words,R1\n",
                             "id\nsummary;Test Case;Text;Key;ID;id\nno;one;words;no;R1;no\n",
                             "text,tests\nid,description\nR1,words\nid,description\n"}) {
        CAPTURE(text);
        user.write("r.csv", text);
        user.type({"run", "--vectors", "tests.csv", "--requirements", "r.csv"});
        const Json list = user.report().at("requirements").at("list");
        REQUIRE(list.size() == 1);
        CHECK(list.at(0).at("id") == "R1");
        CHECK(list.at(0).at("text") == "words");
        user.type({"check"});
    }
}

TEST_CASE("requirements, waivers and names with markup or a formula stay text in HTML, XML and CSV") {
    const GateUser user;
    user.write("r.csv", "id,text\n=R<i>,\"<script>\"\"&'</script>\"\n");
    user.write_tests("tests.csv", "=1+<b>,=R<i>,1,1,0,1\n");
    user.write("w.toml", R"([[waiver]]
instance = "gate"
decision = "a && b"
conditions = ["b"]
category = "unused-function"
reason = '<img src="x">&]]>'
author = "<u>me"
)");
    user.type({"waive", "--waivers", "w.toml"});
    user.type(
        {"run", "--vectors", "tests.csv", "--requirements", "r.csv", "--waivers", "w.toml", "--export=junit,ucis"});
    const std::string page = user.read("hilt-out/report.html");
    for (const std::string raw : {"<script", "<img", "R<i>", "+<b>", "<u>me"}) {
        CHECK_THAT(page, !ContainsSubstring(raw));
        std::string escaped;
        for (const char c : raw) escaped += c == '<' ? "&lt;" : c == '>' ? "&gt;" : std::string(1, c);
        CHECK_THAT(page, ContainsSubstring(escaped));
    }
    CHECK_THAT(user.read("hilt-out/vectors.csv"), ContainsSubstring("\n'=1+<b>,'=R<i>,"));
    CHECK_THAT(user.read("hilt-out/evaluations.csv"), ContainsSubstring("\n'=1+<b>,") && !ContainsSubstring("\n="));
    pugi::xml_document document;
    REQUIRE(document.load_string(user.read("hilt-out/junit.xml").c_str()));
    CHECK(document.select_nodes("//testcase[@name='=1+<b>']").size() == 1);
    REQUIRE(document.load_string(user.read("hilt-out/ucis.xml").c_str()));
    CHECK(document.select_nodes("//bin[contains(@excludedReason, '<img src=\"x\">&]]>')]").size() == 1);

    user.type({"merge", "hilt-out", "--out", "merged"});
    CHECK(user.report_in("merged").at("requirements").at("list").at(0).at("tests") == Json{"=1+<b>"});
    user.type({"check", "merged"});
}
