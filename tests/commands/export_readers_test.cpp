// The exports, as the programs that they are for read them. No package offers lcov 2 or pyucis, so the tests tagged
// [.readers] run only when they are named, with those on the path.

#include <map>

#include <fmt/format.h>
#include <pugixml.hpp>

#include "tests/commands/user.hpp"
#include "tests/support/virtual_board.hpp"

using namespace hilt;
using namespace hilt::testing;

namespace {

/// A user whose design has a hierarchy, an unreachable condition, and implied defaults that can and cannot be taken.
class Exporter : public User {
public:
    Exporter() {
        write("top.sv", R"(module gate(input a, b, output y);
    assign y = a && b;
endmodule
module pair(input a, b, output [1:0] y);
    gate full(a, b, y[0]);
    if (1) begin : held gate \tied.low (a, 1'b0, y[1]); end
endmodule
module top(input a, b, input [1:0] s, output [1:0] y, output logic z, w);
    pair p(a, b, y);
    always_comb begin
        z = 0;
        case (s)
            0: z = a;
            1: z = b;
        endcase
        case (a)
            0: w = b;
            1: w = s[0];
        endcase
    end
endmodule
)");
        write("few.csv", "test,a,b,s,y\nright,0,1,0,0\n,1,1,0,1\nidle,1,1,0,x\n");
        write("hilt.toml", "design = ['top.sv']\nexport = ['junit', 'lcov', 'ucis']\n");
    }

    /// Runs another program, which must succeed, and returns what it printed.
    [[nodiscard]] std::string ask(const std::vector<std::string>& arguments) const {
        const ProcessResult result = run_process({arguments, path()});
        CAPTURE(arguments, result.output);
        REQUIRE(result.ok());
        return result.output;
    }

    /// Perl comes with lcov, and need not be on the path.
    [[nodiscard]] std::string ask_packaged_lcov(const std::string& tool, std::vector<std::string> arguments) const {
        arguments.insert(arguments.begin(), {packaged("perl"), packaged(tool), "--rc", "lcov_branch_coverage=1"});
        return ask(arguments);
    }

    /// Each suite's name, properties and test cases with their results, as junitparser has them.
    [[nodiscard]] Json junit() const {
        return Json::parse(ask({packaged("python3"), "-c", R"(
import json, junitparser
(suite,) = junitparser.JUnitXml.fromfile("hilt-out/junit.xml")
stated = [suite.tests, suite.failures, suite.errors, suite.skipped]
suite.update_statistics()
assert stated == [suite.tests, suite.failures, suite.errors, suite.skipped]
print(json.dumps({
    "name": suite.name,
    "properties": {each.name: each.value for each in suite.properties()},
    "cases": {case.name: "passed" if case.is_passed else type(case.result[0]).__name__ for case in suite}}))
)"}));
    }

    /// How lcov words the report's branches that are not unreachable.
    [[nodiscard]] std::string branch_count() const {
        const Json branches = report()["summary"]["branches"];
        return fmt::format("({} of {} branches)", branches["covered"].get<int>(),
                           branches["total"].get<int>() - branches["unreachable"].get<int>());
    }

private:
    static std::string packaged(const std::string& program) { return source_folder() / ".env-test/bin" / program; }
};

}  // namespace

TEST_CASE("lcov counts what the report does, and misses nothing of a closed design") {
    const Exporter user;
    user.type({"mcdc", "--fail-under", "100"});
    REQUIRE(user.report()["summary"]["branches"]["unreachable"] == 2);
    CHECK_THAT(user.ask_packaged_lcov("lcov", {"--summary", "hilt-out/lcov.info"}),
               ContainsSubstring("lines......: 100.0%") && ContainsSubstring("100.0% " + user.branch_count()));
    CHECK_THAT(user.read("hilt-out/lcov.info"),
               ContainsSubstring("# unreachable: top.sv:16:") && ContainsSubstring("MCDC:2,2,t,1,1,'b' in"));

    user.type({"run", "--vectors", "few.csv"});
    REQUIRE(user.report()["summary"]["branches"]["unknown"] == 2);
    CHECK_THAT(user.ask_packaged_lcov("genhtml", {"hilt-out/lcov.info", "-o", "pages"}),
               ContainsSubstring(user.branch_count()) && !ContainsSubstring("WARNING"));
    // The first `case` ran, though its implied default and its second arm did not.
    CHECK_THAT(user.read("hilt-out/lcov.info"), ContainsSubstring("BRDA:12,0,0,0\nBRDA:12,0,1,1\nBRDA:12,0,2,0\n") &&
                                                    ContainsSubstring("DA:12,1\nDA:13,1\nDA:14,0\n"));
}

TEST_CASE("lcov 2.3 and later count the conditions that the report does", "[.readers]") {
    const Exporter user;
    for (const auto& [command, pairs] :
         {std::pair(std::vector<std::string>{"mcdc"}, 2), {{"run", "--vectors", "few.csv"}, 1}}) {
        user.type(command);
        REQUIRE(user.report()["summary"]["covered"] == pairs);
        // It counts each sense of a condition.
        CHECK_THAT(user.ask({"genhtml", "--branch-coverage", "--mcdc-coverage", "hilt-out/lcov.info", "-o", "pages"}),
                   ContainsSubstring(user.branch_count()) && !ContainsSubstring("WARNING") &&
                       ContainsSubstring(fmt::format("({} of 4 MC/DCs)", 2 * pairs)));
    }
}

TEST_CASE("the UCIS file is in its namespace, and names each level's module and parent") {
    const Exporter user;
    user.type({"mcdc"});
    pugi::xml_document document;
    REQUIRE(document.load_string(user.read("hilt-out/ucis.xml").c_str()));
    CHECK(document.child("UCIS").attribute("xmlns").value() == std::string("UCIS"));
    std::map<std::string, std::string> paths{{"", ""}};
    std::map<std::string, std::string> modules;
    for (const pugi::xml_node node : document.child("UCIS").children("instanceCoverages")) {
        const std::string path =
            paths.at(node.attribute("parentInstanceId").value()) + "/" + node.attribute("name").value();
        paths[node.attribute("instanceId").value()] = path;
        modules[path] = node.attribute("moduleName").value();
    }
    CHECK(modules == std::map<std::string, std::string>{{"/top", "top"},
                                                        {"/top/p", "pair"},
                                                        {"/top/p/full", "gate"},
                                                        {"/top/p/held", "pair"},
                                                        {"/top/p/held/\\tied.low ", "gate"}});
}

TEST_CASE("pyucis finds the UCIS file valid, and reads its hierarchy and its branches", "[.readers]") {
    const Exporter user;
    user.type({"run", "--vectors", "few.csv"});
    const Json read = Json::parse(user.ask({"python3", "-c", R"(
import json, pathlib, ucis
from lxml import etree
from ucis.cover_type_t import CoverTypeT
from ucis.scope_type_t import ScopeTypeT
from ucis.xml.xml_factory import XmlFactory
schema = pathlib.Path(ucis.__file__).parent / "xml/schema/ucis.xsd.orig"
etree.XMLSchema(etree.parse(str(schema))).assertValid(etree.parse("hilt-out/ucis.xml"))
def walk(scope, path):
    for child in scope.scopes(ScopeTypeT.INSTANCE):
        below = path + "/" + child.getScopeName()
        yield below, sum(item.getCoverData().data for branch in child.scopes(ScopeTypeT.BRANCH)
                         for item in branch.coverItems(CoverTypeT.BRANCHBIN))
        yield from walk(child, below)
print(json.dumps(dict(walk(XmlFactory.read("hilt-out/ucis.xml"), ""))))
)"}));
    CHECK(read ==
          Json{{"/top", 3}, {"/top/p", 0}, {"/top/p/full", 2}, {"/top/p/held", 0}, {"/top/p/held/\\tied.low ", 1}});
    CHECK(user.report()["summary"]["branches"]["covered"] == 6);
}

TEST_CASE("a JUnit reader passes only what was judged") {
    const Exporter user;
    user.type({"run", "--vectors", "few.csv"});
    CHECK(user.junit()["cases"] == Json{{"right", "passed"}, {"idle", "Skipped"}, {"verdict", "passed"}});
    CHECK(user.junit()["properties"]["virtual"] == "false");

    user.write("wrong.csv", "test,a,b,s,y\n<wrong>,0,1,0,1\n");
    user.type({"run", "--vectors", "wrong.csv"}, 1);
    CHECK(user.junit()["cases"] == Json{{"<wrong>", "Failure"}, {"verdict", "Failure"}});

    user.type({"run", "--vectors", "few.csv", "--shard", "1/2", "--out", "half"});
    user.type({"merge", "half"}, 3);
    CHECK(user.junit()["cases"]["verdict"] == "Error");

    user.type({"mcdc"});
    const Json cases = user.junit()["cases"];
    REQUIRE(cases.size() > 1);
    for (const Json& result : cases) CHECK(result == "Skipped");
}

TEST_CASE("every export of a run on a virtual board says that it was virtual, also after a merge", "[slow]") {
    if (passed_on_virtual_board()) return;
    const Exporter user;
    user.type({"run", "--vectors", "few.csv", "--target", "board", "--board", virtual_board_name(), "--export",
               "junit,lcov,ucis"});
    for (const bool is_merged : {false, true}) {
        if (is_merged) user.type({"merge", "hilt-out"});
        const Json suite = user.junit();
        CHECK(suite["name"] == "top (virtual board)");
        CHECK(suite["properties"]["virtual"] == "true");
        for (const char* file : {"junit.xml", "lcov.info", "ucis.xml"})
            CHECK_THAT(user.read(fs::path("hilt-out") / file), ContainsSubstring("the board was virtual"));
    }
}

TEST_CASE("tests whose values are the design's own pass in no export when they are run again") {
    const Exporter user;
    user.write("inputs.csv", "a,b,s\n0,0,0\n");
    user.type({"mutate", "--vectors", "inputs.csv", "--kill", "--out", "first"});
    for (const char* file : {"first/vectors.csv", "first/kill.csv"}) {
        user.type({"run", "--vectors", file, "--export", "junit,ucis,markdown,testbench"});
        const Json cases = user.junit()["cases"];
        REQUIRE(cases.size() > 1);
        for (const Json& result : cases) CHECK(result == "Skipped");
        CHECK_THAT(user.read("hilt-out/ucis.xml"), ContainsSubstring(R"(testStatus="false")"));
        CHECK(user.read("hilt-out/summary.md").starts_with("# UNCHECKED"));
        CHECK_THAT(user.read("hilt-out/testbench.v"), !ContainsSubstring(R"("PASSED)"));
    }
}
