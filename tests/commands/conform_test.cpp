#include "tests/commands/user.hpp"
#include "tests/support/diagnoses.hpp"

using namespace hilt;
using namespace hilt::testing;

namespace {

std::vector<std::string> turnstile(std::vector<std::string> more) {
    more.insert(more.begin(),
                {"conform", "--project", source_folder() / "examples/turnstile/hilt.toml", "--out", "hilt-out"});
    return more;
}

}  // namespace

TEST_CASE("a design conforms through classes, and a fault in extra states needs them in the suite") {
    const User user;
    CHECK_THAT(user.type(turnstile({})), ContainsSubstring("PASSED") && ContainsSubstring("at most 3 states"));
    user.type(turnstile({"-G", "JAMS=1"}));
    CHECK_THAT(user.type(turnstile({"-G", "JAMS=1", "--extra-states", "4"}), 1),
               ContainsSubstring("the shortest word"));
    const Json found = user.report()["conformance"]["counterexample"];
    // Three passages of two symbols each, and one more to see that it is still open.
    CHECK(found["step"] == 7);
}

TEST_CASE("a registered acceptor conforms to a regular expression, with no mapping") {
    const User user;
    user.write("ends.v",
               "module ends(input clk, rst, in, output reg late); reg zero;\n"
               "always @(posedge clk) {late, zero} <= rst ? 0 : {zero, !in}; endmodule\n");
    user.type({"conform", "--regex", "(0|1)*0", "ends.v", "--delay", "1", "--extra-states", "2"});
    CHECK(user.report()["summary"]["verdict"] == "passed");
    user.type({"conform", "--regex", "(0|1)*0", "ends.v"}, 1);
    CHECK(user.report()["conformance"]["counterexample"]["word"] == "0");
}

TEST_CASE("an unknown output does not conform") {
    const User user;
    user.write("vague.v",
               "module vague(input clk, rst, in, output out); reg zero;\n"
               "always @(posedge clk) zero <= !rst && !in; assign out = zero ? 1'bx : 1'b0; endmodule\n");
    CHECK_THAT(user.type({"conform", "--regex", "(0|1)*0", "vague.v"}, 1), ContainsSubstring("but 'out' is x"));
}

TEST_CASE("a bad mapping is refused with a hint") {
    const User user;
    const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
        {{"--symbol", "push: push=1"}, "[unmapped] symbol"},
        {{"--symbol", "psh: push=1"}, "[unknown-symbol] 'psh' | 'push'"},
        {{"--symbol", "push: coin=1", "--symbol", "small coin: coin=1", "--symbol", "large coin: coin=60"},
         "[same-mapping] symbols"},
        {{"--symbol", "large coin: class TTTT"}, "[unknown-class] 'TTTT'"},
        {{"--response", "alarm: alarm=1", "--response", "unlock: unlock=1", "--response", "refund: refund=1",
          "--response", "wait: alarm=0"},
         "[same-mapping] responses"},
        {{"--regex", "a", "--specification", "counter.sv"}, "[no-specification]"}};
    for (const auto& [words, expected] : cases) CHECK_THAT(user.type(turnstile(words), 2), Diagnoses(expected));
}

TEST_CASE("a specification that expects nothing of the ports passes nothing, and shows no conformance") {
    const User user;
    user.write("late.v",
               "module late(input clk, rst, i, output reg o); always @(posedge clk) o <= !rst & i; endmodule\n");
    user.write("open.kiss2", ".i 1\n.o 1\n0 s s -\n1 s s -\n");
    user.write("one.dot", R"(digraph { __start0 -> s; s -> s [label="0/q"]; s -> s [label="1/q"] })");
    for (const std::string& output : {user.type({"conform", "open.kiss2", "late.v"}),
                                      user.type({"conform", "one.dot", "late.v", "--response", "q: o=x"})})
        CHECK_THAT(output, ContainsSubstring("UNCHECKED") && !ContainsSubstring("conforms"));
    CHECK(user.report()["conformance"]["complete"] == false);
}
