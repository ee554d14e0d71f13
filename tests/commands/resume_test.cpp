// `hilt mcdc --from` goes on from the states that earlier tests reached, and so resumes a search.

#include <algorithm>
#include <set>
#include <tuple>

#include <fmt/format.h>

#include "tests/commands/user.hpp"

using namespace hilt;
using namespace hilt::testing;

namespace {

/// No search opens it: that takes two factors of a large number, and then three more ticks with no reset.
constexpr const char* lock = R"(module lock(input clk, rst, input [47:0] p, q, input a, b, output logic y, output open);
    logic [2:0] wait_q;
    logic unlocked;
    wire [95:0] product = p * q;
    always_ff @(posedge clk or posedge rst)
        if (rst) begin
            wait_q <= 0;
            unlocked <= 0;
        end else begin
            wait_q <= {wait_q[1:0], product == 96'd70368744177643 * 96'd281474976710597};
            if (wait_q == 3'b100 && b) unlocked <= 1;
        end
    assign open = unlocked;
    always_comb begin
        y = 0;
        if (unlocked) y = a && !b;
    end
endmodule
)";
constexpr const char* lock_key = "70368744177643,281474976710597";

Json report_of(const User& user, const std::string& folder) {
    return Json::parse(user.read(folder + "/report.json"));
}

/// Those of the decision behind the lock.
std::set<std::string> statuses_behind(const Json& report) {
    std::set<std::string> statuses;
    for (const Json& decision : report.at("decisions")) {
        if (decision.at("text") != "a && !b") continue;
        for (const Json& condition : decision.at("conditions"))
            statuses.insert(condition.at("status").get<std::string>());
    }
    return statuses;
}

std::set<std::string> names_of_tests(const Json& report) {
    std::set<std::string> names;
    for (const Json& test : report.at("tests")) names.insert(test.at("name").get<std::string>());
    return names;
}

std::string resuming_command(const std::string& summary) {
    const std::string label = "to resume   ";
    REQUIRE_THAT(summary, ContainsSubstring(label));
    const std::size_t begin = summary.find(label) + label.size();
    return summary.substr(begin, summary.find('\n', begin) - begin);
}

}  // namespace

TEST_CASE("the search goes on from a lock that only the user's test opens, however that test begins", "[slow]") {
    const User user;
    user.write("lock.sv", lock);
    const std::string opens = fmt::format(",0,{},0,0,1,clk\n,0,0,0,0,0,2,clk\n", lock_key);
    const std::string ends = ",0,0,0,0,1,1,clk\n,0,0,0,0,0,1,clk\n";
    const std::map<std::string, std::string> tests{
        {"plain", "t0,1,0,0,0,0,1,clk\n" + opens + ends},
        // The key comes where a generated test has its reset.
        {"unreset", "t0" + opens + ends},
        // A tick in place of the rest would shift the key out.
        {"resting", "t0,1,0,0,0,0,1,clk\n" + opens + ",0,0,0,0,0,5,-\n" + ends}};
    for (const auto& [name, rows] : tests) {
        CAPTURE(name);
        user.write("tests.csv", "test,rst,p,q,a,b,repeat,clocks\n" + rows);
        user.type(
            {"run", "lock.sv", "--power-up", "zero", "--vectors", "tests.csv", "--timeout", "0.3", "--out", name});
        REQUIRE(statuses_behind(report_of(user, name)) == std::set<std::string>{"unknown"});
        user.type({"mcdc", "lock.sv", "--power-up", "zero", "--from", name, "--timeout", "20", "--fail-under", "100"});
        const Json report = user.report();
        CHECK(statuses_behind(report) == std::set<std::string>{"covered"});
        CHECK(report.at("tests").at(0).at("name") == "t0");
        CHECK(report.at("tests").at(1).at("name") == "t1");
    }
    user.type({"check", "hilt-out"});
}

TEST_CASE("leads are followed as far as they keep to the assumptions, in shards and for observed pairs", "[slow]") {
    const User user;
    user.write("lock.sv", lock);
    user.write("hilt.toml", R"toml(design = ["lock.sv"]
power-up = "zero"
assume = ["p != 7"]
criterion = "observable"
)toml");
    const std::string opens = fmt::format(",0,{},0,0,1\n,0,0,0,0,0,2\n,0,0,0,0,1,1\n,0,0,0,0,0,1\n", lock_key);
    user.write("tests.csv", "test,rst,p,q,a,b,repeat\nbad,1,0,0,0,0,1\n,0,7,0,0,0,1\n" + opens + "good,1,0,0,0,0,9\n" +
                                opens + ",0,7,0,0,0,1\n");
    user.type({"run", "--vectors", "tests.csv", "--timeout", "0.3", "--out", "mine"});
    for (const char* part : {"1", "2"})
        user.type({"mcdc", "--from", "mine", "--timeout", "2", "--shard", fmt::format("{}/2", part), "--out", part}, 3);
    std::ignore = user.hilt({"merge", "1", "2"});
    CHECK(statuses_behind(user.report()) == std::set<std::string>{"covered"});
}

TEST_CASE("a search from earlier results says when it has no steps to go on from, or too many") {
    const User user;
    user.write("tests.csv", "test,rst,enable,repeat\nidle,1,0,1\n,0,0,3000000\n");
    user.type({"run", "counter.sv", "--vectors", "tests.csv", "--shard", "2/2", "--out", "empty"});
    CHECK_THAT(user.type({"mcdc", "counter.sv", "--from", "empty"}, 3),
               ContainsSubstring("have no steps to go on from"));
    user.type({"run", "counter.sv", "--vectors", "tests.csv", "--out", "long"});
    CHECK_THAT(user.type({"mcdc", "counter.sv", "--from", "long", "--timeout", "4"}),
               ContainsSubstring("of the 3000001 steps"));
}

TEST_CASE("the command that a cut search prints resumes it in place, and loses nothing", "[slow]") {
    const User user;
    // No search gets to the end of the shift register's sequence, or proves that it cannot.
    user.write("it's a lock.sv", R"(module lock(input clk, rst, a, b, output logic [1:0] ring, output open);
    logic [63:0] noise;
    always_ff @(posedge clk)
        if (rst) noise <= 1;
        else noise <= {noise[62:0], noise[63] ^ noise[62] ^ noise[60] ^ noise[59]};
    assign open = noise == 64'h0123456789abcdef && a;
    always_ff @(posedge clk)
        if (rst) ring <= 1;
        else if (ring == 3) ring <= {a, b};
        else ring <= {ring[0], ring[1]};
endmodule
)");
    std::string summary = user.type({"mcdc", "it's a lock.sv", "--out", "my results", "--timeout", "1"});
    CHECK(resuming_command(summary) ==
          R"(hilt mcdc 'it'\''s a lock.sv' --out 'my results' --from 'my results' --timeout 2)");
    Json before = report_of(user, "my results");
    const auto resume = [&](const std::string& more) {
        const std::string words = resuming_command(summary).substr(std::string("hilt").size()) + more;
        const ProcessResult result = run_process(
            {.arguments = {"/bin/sh", "-c", "\"$0\"" + words, hilt_program().string()}, .folder = user.path()});
        summary = result.output;
        CAPTURE(words, summary);
        REQUIRE(result.exit_code == 0);
        const Json after = report_of(user, "my results");
        CHECK(after.at("runs").size() == std::max<std::size_t>(before.value("runs", Json()).size(), 1) + 1);
        CHECK(std::ranges::includes(names_of_tests(after), names_of_tests(before)));
        for (const char* key : {"covered", "unreachable"})
            CHECK(after.at("summary").at(key) >= before.at("summary").at(key));
        before = after;
    };
    // A busy machine needs more time for the proofs about the ring.
    for (int tries = 0; tries < 5 && before.at("summary").at("unreachable") == 0; ++tries) resume("");
    REQUIRE(before.at("summary").at("unreachable") > 0);
    // These have no time to find anything, and are two runs all the same.
    for (int tries = 0; tries < 2; ++tries) resume(" --timeout 0.01");
    user.type({"check", "my results"});
    CHECK_THAT(user.type({"mcdc", "counter.sv"}), !ContainsSubstring("to resume"));
}
