#include <catch2/catch_test_macros.hpp>
#include <nlohmann/json.hpp>

#include "host/app/jobs/relations.hpp"
#include "host/evidence/report/totals.hpp"
#include "host/evidence/views/json.hpp"
#include "tests/support/workspace.hpp"

namespace hilt::relations {
namespace {

/// Sums two wide numbers if `on`, and has an output that is unknown otherwise.
constexpr const char* wide = R"(module wide(input on, input [3:0] mode, input signed [99:0] a, b,
            output signed [100:0] sum, output [3:0] echo, output maybe);
    assign sum = a + b;
    assign echo = mode;
    assign maybe = on ? 1'b1 : 1'bx;
endmodule
)";

Report report_on(const std::string& relations, const std::string& assumption = {}) {
    const testing::Workspace workspace;
    SessionOptions options;
    options.design.texts = {{"wide.sv", wide}};
    if (!assumption.empty()) options.design.predicates = {{.text = assumption}};
    const fs::path file = workspace.write("r.mrdsl", R"(
        input Features { a : Int  b : Int  on : Boolean  mode : Int  context Test def: As: List = steps.a }
        output Features { sum : Int  maybe : Boolean  context Test def: Echoes: List = steps.echo
                          context Test def: Bs: List = steps.b }
        MetamorphicRelations { )" + relations + " }");
    return run_relations(options, {file, 60}, nullptr, {});
}

nlohmann::json results_in(const Report& report) {
    return nlohmann::json::parse(to_json(report)).at("relations");
}

}  // namespace

TEST_CASE("wide signed ports are numbers, and a follow-up keeps the ports that are not named") {
    const Report report = report_on(R"(
        Negates = [ a(t2) == -a(t1) and b(t2) == -b(t1) implies sum(t2) == -sum(t1) ]
        Keeps = [ As(t2)->reverse() == As(t1) implies Echoes(t1) == Echoes(t2) and Bs(t1) == Bs(t2) ]
        Chains = [ a(t2) == sum(t1) and b(t2) == -b(t1) and a(t3) == sum(t2) and b(t3) == 0 implies sum(t3) == a(t1) ])");
    CHECK(verdict_of(report) == Checks::passed);
    for (const auto& result : results_in(report)) CHECK(result["checked"] > 30);
}

TEST_CASE("an unknown output never makes a relation hold") {
    const auto results = results_in(report_on(R"(
        Known = [ on(t1) and a(t2) <> a(t1) implies maybe(t1) == maybe(t2) ]
        Unknown = [ not on(t1) and a(t2) <> a(t1) implies maybe(t1) == maybe(t2) ]
        Needed = [ not on(t1) and (maybe(t1) or not maybe(t1)) implies sum(t1) == sum(t1) ])"));
    CHECK(results[0]["status"] == "held");
    CHECK(results[1]["violations"] == results[1]["checked"]);
    CHECK(results[1]["shrunk"]["expectation"] == "undefined");
    CHECK(results[2]["status"] == "vacuous");
}

TEST_CASE("cases that break an assumption are not counted") {
    const Report report = report_on(R"(
        Some = [ mode(t2) == mode(t1) + 1 implies Echoes(t2)->last() < 4 ]
        None = [ mode(t2) == mode(t1) + 4 implies sum(t1) == sum(t2) ])",
                                    "mode < 4");
    const auto results = results_in(report);
    CHECK(results[0]["status"] == "held");
    CHECK(results[0]["excluded"] > 0);
    CHECK(results[1]["status"] == "vacuous");
    CHECK(verdict_of(report) == Checks::failed);
}

}  // namespace hilt::relations
