#include "tests/commands/user.hpp"
#include "tests/support/diagnoses.hpp"

using namespace hilt;
using namespace hilt::testing;

namespace {

using Words = std::vector<std::string>;

/// One design for most of these tests, so that they share a build.
class Picker : public User {
public:
    Picker() {
        write("pick.sv", R"(module pick(input clk, rst, load, input [3:0] data, output logic [3:0] held, output risky);
    always_ff @(posedge clk)
        if (rst) held <= 0;
        else if (load) held <= data;
    assign risky = data[0] ? 1'bx : 1'b0;
endmodule
)");
    }

    /// Writes the rows, and runs a command on them.
    std::string on(const std::string& rows, Words words, int status = 0) const {  // NOLINT(*-use-nodiscard)
        write("tests.csv", "test,rst,load,data,held\n" + rows);
        words.insert(words.end(), {"pick.sv", "--vectors", "tests.csv"});
        return type(words, status);
    }
};

constexpr const char* load_nine = "t,1,0,0,x\n,0,1,2,x\n,0,1,9,x\n,0,0,4,x\n,0,0,6,9\n";

/// A row as "step: rst load data".
Words rows_of(const Json& pattern) {
    Words rows;
    for (const Json& row : pattern["rows"]) {
        rows.push_back(row["step"].dump() + ":");
        for (const char* port : {"rst", "load", "data"}) rows.back() += " " + row["inputs"][port].get<std::string>();
    }
    return rows;
}

}  // namespace

TEST_CASE("explain frees the inputs that the checked outputs did not use") {
    const Picker user;
    CHECK_THAT(user.on(load_nine, {"explain"}), ContainsSubstring("4 output bits used 9 of 30 input bits"));
    const Json neighborhood = user.report()["neighborhood"];
    CHECK(neighborhood["used"] == 9);
    CHECK(neighborhood["free"] == 21);
    CHECK(neighborhood["minimal"] == true);
    CHECK(rows_of(neighborhood["tests"][0]) == Words{"0: 1 x x", "1: x x x", "2: 0 1 0x9", "3: 0 0 x", "4: x x x"});
}

TEST_CASE("an explained bit stays known, and an unknown one is not explained") {
    const Picker user;
    user.on(load_nine, {"explain", "--port", "risky", "--step", "1"});
    CHECK(rows_of(user.report()["neighborhood"]["tests"][0]) == Words{"0: 1 x x", "1: x x 0bxxx0", "2: x x x"});
    CHECK_THAT(user.on(load_nine, {"explain", "--port", "risky", "--step", "2"}), ContainsSubstring("no known output"));
}

TEST_CASE("a question about what does not exist is refused") {
    const Picker user;
    CHECK_THAT(user.on(load_nine, {"explain", "--test", "u"}, 2), Diagnoses("[unknown-test] 'u' | are: t"));
    CHECK_THAT(user.on(load_nine, {"explain", "--step", "5"}, 2), Diagnoses("[unknown-step] step 5 | is 4"));
    CHECK_THAT(user.on(load_nine, {"explain", "--port", "load"}, 2), Diagnoses("[unknown-port] 'load' | held, risky"));
    CHECK_THAT(user.type({"explain", "pick.sv", "--word", "a"}, 2), ContainsSubstring("automata"));
}

TEST_CASE("explaining one test of the suite in the output folder leaves that suite whole") {
    const Picker user;
    user.on(std::string(load_nine) + "u,1,0,0,x\n,0,0,0,0\n", {"run"});
    const std::string suite = user.read("hilt-out/vectors.csv");
    user.type({"explain", "pick.sv", "--vectors", "hilt-out/vectors.csv", "--test", "u"});
    CHECK(user.read("hilt-out/vectors.csv") == suite);
    CHECK(user.report()["vectors"] == "vectors.csv");
    CHECK(user.report()["neighborhood"]["tests"].size() == 1);
}

TEST_CASE("a word is used until its verdict is fixed") {
    const User user;
    CHECK_THAT(user.type({"explain", "--regex", "(a|h|k|s)*a(a|h|k|s)*", "--word", "kasha"}),
               ContainsSubstring("used k, a; free s, h, a"));
    CHECK(user.report()["neighborhood"]["used"] == Words{"k", "a"});
    CHECK(user.report()["neighborhood"]["free"] == Words{"s", "h", "a"});
    CHECK_THAT(user.type({"explain", "--regex", "ab*", "--word", "abb", "--word", "bab", "--word", "abab"}),
               ContainsSubstring("abb: used a, b, b; free nothing") && ContainsSubstring("bab: used b; free a, b") &&
                   ContainsSubstring("abab: used a, b, a; free b"));
}

TEST_CASE("a machine with outputs uses a word until its answers are fixed") {
    const User user;
    user.write("once.kiss2", ".i 1\n.o 1\n0 wait wait 0\n1 wait done 1\n- done done 0\n");
    CHECK_THAT(user.type({"explain", "once.kiss2", "--word", "0 1 0 1"}), ContainsSubstring("used 0, 1; free 0, 1"));
    // Two bits carry these three symbols, and the fourth code would change the answer.
    user.write("sink.dot", R"(digraph sink {
  __start0 -> s;
  s -> s [label="a/no"]; s -> t [label="b/no"]; s -> s [label="c/no"];
  t -> t [label="a/yes"]; t -> t [label="b/yes"]; t -> t [label="c/yes"];
})");
    CHECK_THAT(user.type({"explain", "sink.dot", "--word", "abca"}), ContainsSubstring("used a, b; free c, a"));
}

TEST_CASE("a mismatch marks the inputs that mattered for the wrong bits") {
    const Picker user;
    CHECK_THAT(user.on("t,1,0,0,x\n,0,1,9,x\n,0,0,0,8\n,0,0,0,x\n", {"run"}, 1),
               ContainsSubstring("inputs that mattered for held in step 2"));
    CHECK(rows_of(user.report()["failures"][0]["neighborhood"]) == Words{"0: 1 x x", "1: 0 1 0bxxx1", "2: x x x"});
}

TEST_CASE("refilled tests need no model, and keep to the assumptions") {
    const Picker user;
    CHECK_THAT(user.on(load_nine, {"run", "--vary-free", "20"}), ContainsSubstring("20 refilled tests gave the same"));
    CHECK(user.report()["vary_free"]["free"] == 21);
    CHECK(user.report()["vary_free"]["compared_bits"] == 20 * 4);
    CHECK(user.report()["summary"]["tests"] == 1);
    user.on(load_nine, {"run", "--vary-free", "20", "--assume", "data != 15"});
    CHECK(user.report()["vary_free"]["free"] == 21 - 4);
}

TEST_CASE("refills compare the design with itself, and so pass nothing") {
    const User user;
    user.write("both.v", "module both(input a, b, output y); assign y = a && b; endmodule\n");
    user.write("tests.csv", "a,b\n0,1\n");
    CHECK_THAT(user.type({"run", "both.v", "--vectors", "tests.csv", "--vary-free", "20"}),
               ContainsSubstring("gave the same results") && ContainsSubstring("UNCHECKED"));
    user.type({"check", "hilt-out"});
}

TEST_CASE("a run in which nothing is free is not passed for that") {
    const User user;
    user.write("odd.v", "module odd(input a, b, output y); assign y = a ^ b; endmodule\n");
    user.write("tests.csv", "a,b\n0,1\n1,1\n");
    CHECK_THAT(user.type({"run", "odd.v", "--vectors", "tests.csv", "--vary-free", "5"}),
               ContainsSubstring("UNCHECKED") && ContainsSubstring("nothing was varied"));
}
