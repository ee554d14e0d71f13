#include <sstream>

#include "tests/commands/user.hpp"
#include "tests/support/diagnoses.hpp"

using namespace hilt;
using namespace hilt::testing;

namespace {

constexpr const char* hold = "$past(valid && !ready) |-> valid && $stable(data)";

/// A slow receiver, with one branch for a sender that gives up and one that nothing reaches.
class Sender : public User {
public:
    Sender() {
        write("sink.sv",
              R"(module sink(input clk, rst, valid, input [15:0] data, output ready, output logic [7:0] seen);
    logic [2:0] waited;
    assign ready = waited == 5;
    always_ff @(posedge clk)
        if (rst) {waited, seen} <= 0;
        else if (waited == 7) seen <= 1;
        else if (waited != 0 && !valid) waited <= 0;
        else if (ready) {waited, seen} <= {3'd0, seen + 8'(data != 0)};
        else if (valid) waited <= waited + 1;
        else if (seen == 40) seen <= 0;
endmodule
)");
    }
};

const Json& condition(const Json& report, int line, int index) {
    const auto on_line = [&](const Json& decision) { return decision["line"] == line; };
    return (*std::ranges::find_if(report["decisions"], on_line))["conditions"][index];
}

}  // namespace

TEST_CASE("generated tests keep to the assumptions, and a proof names the one that it needs") {
    const Sender user;
    user.type({"mcdc", "sink.sv", "--assume", hold, "--assume", "data < 1000", "--fail-under", "100"});
    const Json report = user.report();
    CHECK(condition(report, 6, 0)["status"] == "unreachable");
    CHECK_FALSE(condition(report, 6, 0).contains("assumptions"));
    CHECK(condition(report, 7, 1)["assumptions"] == Json{hold});
    CHECK(condition(report, 10, 0)["status"] == "covered");

    std::istringstream rows(user.read("hilt-out/vectors.csv"));
    std::string row;
    std::getline(rows, row);
    REQUIRE(row == "test,requirement,repeat,rst,valid,data,ready,seen,origin");
    std::vector<std::string> before(8);
    for (std::vector<std::string> cells; std::getline(rows, row); before = std::exchange(cells, {})) {
        std::istringstream stream(row);
        for (std::string cell; std::getline(stream, cell, ',');) cells.push_back(cell);
        CHECK(std::stoi(cells[5], nullptr, 16) < 1000);
        if (before[0] == cells[0] && before[4] == "1" && before[6] != "1")
            CHECK((cells[4] == "1" && cells[5] == before[5]));
    }
}

TEST_CASE("a user's test earns nothing from the step in which it breaks an assumption", "[slow]") {
    const Sender user;
    user.write("t.csv", "test,rst,valid,data\nt,1,0,0\n,0,1,0\n,0,1,0\n,0,0,0\n");
    user.type({"run", "sink.sv", "--vectors", "t.csv"});
    CHECK(condition(user.report(), 7, 1)["status"] == "covered");
    CHECK_THAT(user.type({"run", "sink.sv", "--vectors", "t.csv", "--assume", hold, "--assume", "data < 1000"}),
               ContainsSubstring("test 't' breaks the assumption") && ContainsSubstring("in step 3"));
    CHECK(condition(user.report(), 7, 1)["status"] == "unreachable");
}

TEST_CASE("an assumption that no opening can meet holds from its end") {
    const User user;
    user.write("t.sv", R"(module t(input clk, rst, a, output y); logic q;
        always_ff @(posedge clk) q <= rst ? 0 : a;
        assign y = rst && q;
    endmodule)");
    CHECK_THAT(user.type({"mcdc", "t.sv", "--assume", "!rst"}),
               ContainsSubstring("ruled out by the assumption `!rst`; premise: reset rst for 1 step"));
    CHECK(user.report()["assumptions"][0]["in_opening"] == false);
    // The opening covers `rst` itself. It does not show `rst && q`, since `q` is not defined yet.
    CHECK(user.report()["summary"]["covered"] == 1);
    CHECK(user.report()["summary"]["unreachable"] == 2);
    user.type({"check", "hilt-out"});
}

TEST_CASE("an assumption is not blamed for what is unreachable without it") {
    const User user;
    user.write("t.sv", R"(module t(input clk, rst, a, b, output y); logic [7:0] c, e;
always @(posedge clk) if (rst || c == 99) {c, e} <= 0; else {c, e} <= {c + 8'd1, e + 8'd2};
assign y = c == 80 && e == 160 && (a || b); endmodule)");
    CHECK_THAT(user.type({"mcdc", "t.sv", "--assume", "!(a && b)"}), !ContainsSubstring("ruled out by"));
    CHECK(condition(user.report(), 3, 0)["status"] == "unreachable");
}

TEST_CASE("assumptions restrict a design without state, which still gets its fewest vectors") {
    const User user;
    user.write("f.sv", "module f(input a, b, c, output y); assign y = a && b || c; endmodule");
    user.type({"mcdc", "f.sv", "--assume", "a || !b"});
    const Json report = user.report();
    CHECK(condition(report, 1, 0)["assumptions"] == Json{"a || !b"});
    CHECK(report["summary"]["covered"] == 2);
    CHECK(report["summary"]["steps"] == 3);
}

TEST_CASE("assumptions that leave no test are an error, which names those at fault") {
    const User user;
    const std::string output =
        user.type({"mcdc", "counter.sv", "--assume", "enable", "--assume", "count != 9", "--assume", "!enable"}, 2);
    CHECK_THAT(output, Diagnoses("[dead-end] `enable` and `!enable`"));
    CHECK_THAT(user.type({"mcdc", "counter.sv", "--assume", "enable && !rst && count < 5"}, 2),
               Diagnoses("[dead-end] 7 steps"));
    CHECK_THAT(user.type({"mcdc", "counter.sv", "--assume", "enable |=> wraps"}, 2),
               Diagnoses("[not-an-expression] $past(a) -> b"));
}

TEST_CASE("a stable input may have any value, in tests and in sequences") {
    const User user;
    user.type({"mcdc", "counter.sv", "--assume", "$stable(enable)"});
    CHECK(condition(user.report(), 4, 0)["status"] == "covered");
    user.type({"classes", "counter.sv", "--assume", "$stable(enable)", "--length", "3"});
    CHECK(user.report()["classes"]["sequences"] == 2);
}

TEST_CASE("a class that no sequence may hold is still applied, and representatives suit the first step") {
    const User user;
    user.write("q.sv", R"(module q(input clk, rst, pop, input [3:0] index, output logic [3:0] level);
    always @(posedge clk) level = rst ? 0 : level + 1 - pop;
endmodule
)");
    user.type({"classes", "q.sv", "--proposition", "pops: pop", "--assume", "level == 0 -> !pop", "--assume",
               "index <= level", "--assume", "$changed(level) || 1"});
    const Json classes = user.report()["classes"];
    CHECK(classes["sequences"] == 1);
    CHECK(classes["pairs"]["covered"] == 2);
    CHECK(classes["states"][0]["classes"][1]["step"] == 2);
}
