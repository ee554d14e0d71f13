// Each unknown says how near the tests come, and names the decision at which they stop.

#include <stdexcept>

#include "tests/commands/user.hpp"

using namespace hilt;
using namespace hilt::testing;

namespace {

/// All that lies past the state CHECK waits on the sum. Each bit of `state` has had both values by then.
constexpr const char* receiver = R"(module receiver(input clk, rst, valid, last, a, b, input [7:0] data,
                output full, output logic y, z, w, output v);
    localparam IDLE = 0, BODY = 1, CHECK = 2, STORE = 3;
    logic [1:0] state;
    logic [7:0] sum;
    logic [3:0] count;
    logic unset;
    always_ff @(posedge clk)
        if (rst) begin
            state <= IDLE;
            sum <= 0;
            count <= 0;
        end else case (state)
            IDLE: if (valid) state <= BODY;
            BODY: begin
                sum <= sum + data;
                if (last) state <= CHECK;
            end
            CHECK: if (valid && sum == 8'h5a) state <= STORE; else state <= IDLE;
            STORE: begin
                if (a) count <= count + 1;
                state <= IDLE;
            end
        endcase
    assign full = count == 9 && b;
    always_comb begin
        y = 0;
        if (data > 200) begin
            if (a) y = b ? valid : last;
        end
    end
    always_ff @(posedge clk) if (data == 77) unset <= a;
    assign z = unset && valid;
    assign w = a || b;
    assign v = data[3] && data[4] && last;
endmodule
)";

constexpr const char* columns = "test,rst,valid,last,a,b,data,repeat\n";
/// It comes to the check in step 3, without `valid`,
constexpr const char* far_test = "frame,1,0,0,0,0,0,1\n,0,1,0,0,0,0,1\n,0,0,1,0,0,1,1\n,0,0,0,0,0,0,2\n";
/// and this one in step 5, with it.
constexpr const char* near_test = "frame,1,0,0,0,0,0,3\n,0,1,0,0,0,0,1\n,0,0,1,0,0,8,1\n,0,1,0,0,0,0,2\n";

const Json& branch_of(const Json& report, const std::string& text, int line, bool outcome = true) {
    for (const Json& branch : report.at("branches")) {
        if (branch.at("text") == text && branch.at("line") == line && branch.at("outcome") == outcome) return branch;
    }
    throw std::invalid_argument("there is no branch " + text);
}

const Json& condition_of(const Json& report, const std::string& decision, std::size_t index) {
    for (const Json& each : report.at("decisions")) {
        if (each.at("text") == decision) return each.at("conditions").at(index);
    }
    throw std::invalid_argument("there is no decision " + decision);
}

std::string run(const User& user, const std::string& rows, const std::string& out,
                const std::vector<std::string>& more = {}) {
    user.write("receiver.sv", receiver);
    user.write("tests.csv", columns + rows);
    std::vector<std::string> command{"run", "receiver.sv", "--vectors", "tests.csv", "--out", out};
    command.insert(command.end(), more.begin(), more.end());
    return user.type(command);
}

}  // namespace

TEST_CASE("the holes behind one check all name it, with the step that comes nearest") {
    const User user;
    const std::string summary = run(user, near_test, "hilt-out");
    const Json report = user.report();
    const Json& check = branch_of(report, "valid && sum == 8'h5a", 19);
    const std::string stop = "for the true branch, step 5 of test frame lacks only `sum == 8'h5a` true";
    CHECK(check.at("nearest") == Json{{"text", stop},
                                      {"way", "own"},
                                      {"through", Json::array()},
                                      {"obstacle", check.at("id")},
                                      {"outcome", true},
                                      {"test", "frame"},
                                      {"step", 5},
                                      {"lacks", Json::array({{{"condition", 1}, {"value", true}, {"is_x", false}}})}});
    for (const Json* hole : {&branch_of(report, "case (state) STORE", 20), &branch_of(report, "a", 21),
                             &branch_of(report, "count == 9 && b", 25), &condition_of(report, "count == 9 && b", 1)}) {
        CAPTURE(*hole);
        CHECK(hole->at("nearest").at("obstacle") == check.at("id"));
        CHECK_THAT(hole->at("reason").get<std::string>(),
                   Catch::Matchers::EndsWith("; nearest: its logic leads back to the true branch of `valid && sum == "
                                             "8'h5a` at receiver.sv:19, which no test takes; " +
                                             stop));
    }
    CHECK(branch_of(report, "a", 21).at("nearest").at("through") ==
          Json::array({branch_of(report, "case (state) STORE", 20).at("id")}));

    const Json& nested = branch_of(report, "b", 29).at("nearest");
    CHECK(nested.at("way") == "enclosing");
    CHECK(nested.at("obstacle") == branch_of(report, "data > 200", 28).at("id"));
    CHECK_THAT(branch_of(report, "data[3] && data[4] && last", 35).at("nearest").at("text").get<std::string>(),
               ContainsSubstring("step 4 of test frame lacks only `data[4]` true"));
    // A register that is unknown has neither value.
    CHECK(branch_of(report, "unset && valid", 33).at("nearest").at("obstacle") ==
          branch_of(report, "data == 77", 32).at("id"));

    const std::size_t table = summary.find("unknown  where the tests stop\n");
    REQUIRE(table != std::string::npos);
    CHECK(summary.find("receiver.sv:19:", table) < summary.find("receiver.sv:28:", table));
    CHECK_THAT(summary, ContainsSubstring("\n          " + stop + "\n"));
    CHECK_THAT(user.read("hilt-out/report.html"),
               ContainsSubstring("<th>obstacle") && ContainsSubstring("step 5 of test frame lacks only"));
    user.type({"check", "hilt-out"});
}

TEST_CASE("a merge works out afresh how near its tests come, under the names that it gives them") {
    const User user;
    run(user, far_test, "far");
    run(user, near_test, "near");
    CHECK(branch_of(Json::parse(user.read("far/report.json")), "case (state) STORE", 20)
              .at("nearest")
              .at("lacks")
              .size() == 2);
    user.type({"merge", "far", "near", "--out", "once"});
    user.type({"merge", "once"});
    const Json report = user.report();
    const Json& hole = branch_of(report, "case (state) STORE", 20);
    CHECK(hole.at("nearest").at("step") == 5);
    for (const Json& test : report.at("tests"))
        CHECK((test.at("name") == hole.at("nearest").at("test")) == (test.at("steps") == 7));
    const std::string reason = hole.at("reason");
    CHECK(reason.find("nearest: ") == reason.rfind("nearest: "));
}

TEST_CASE("the nearest step is one that can earn coverage, and unknown conditions are said to be so") {
    const User user;
    const std::string rows = "t,1,0,0,0,0,0,1\n,0,0,0,0,0,8,1\n,0,1,0,0,0,77,1\n,0,0,0,1,1,24,1\n";
    run(user, "t,1,0,0,0,0,0,1\n,0,0,0,0,0,8,1\n,0,0,0,1,1,24,1\n", "hilt-out", {"--assume", "!(a && b)"});
    CHECK(branch_of(user.report(), "data[3] && data[4] && last", 35).at("nearest").at("step") == 1);

    run(user, rows, "hilt-out");
    CHECK(branch_of(user.report(), "data[3] && data[4] && last", 35).at("nearest").at("step") == 3);
    CHECK(branch_of(user.report(), "unset && valid", 33).at("nearest").at("text") ==
          "for the true branch, step 2 of test t lacks only `unset` true (it is x)");
}

TEST_CASE("a condition with a masking pair says what a unique-cause pair lacks") {
    const User user;
    user.write("mix.sv", "module mix(input a, b, c, output y); assign y = a && (b || c); endmodule\n");
    user.write("tests.csv", "a,b,c\n0,1,0\n1,0,1\n");
    user.type({"run", "mix.sv", "--vectors", "tests.csv", "--criterion", "unique-cause"});
    CHECK_THAT(condition_of(user.report(), "a && (b || c)", 0).at("nearest").at("text").get<std::string>(),
               ContainsSubstring("for a unique-cause pair of `a`, step 1 of test ") &&
                   ContainsSubstring("lacks only `b` true and `c` false"));
}
