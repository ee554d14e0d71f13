#include <regex>

#include <fmt/format.h>

#include "tests/commands/user.hpp"

using namespace hilt;
using namespace hilt::testing;

namespace {

fs::path even_binary() {
    return source_folder() / "tests/host/generate/relations/even_binary.mrdsl";
}

/// Runs an example without its bug and with it, and gives the shrunk violation of its first relation.
Json planted(const User& user, const std::string& name) {
    const std::string stem = source_folder() / "examples/relations" / name;
    user.type({"relations", stem + ".mrdsl", stem + ".sv"});
    CHECK(user.report()["relations"][0]["checked"] > 100);
    CHECK_THAT(user.type({"relations", stem + ".mrdsl", stem + ".sv", "-G", "BUG=1"}, 1),
               ContainsSubstring("follow-up t2"));
    return user.report()["relations"][0]["shrunk"];
}

}  // namespace

TEST_CASE("the relations of even binary numbers hold, whatever their names") {
    const User user;
    CHECK_THAT(user.type({"relations", even_binary(), "--regex", "(0|1)*0"}), ContainsSubstring("4 relations held"));
    const Json results = user.report()["relations"];
    REQUIRE(results.size() == 4);

    std::string text = read_file(even_binary());
    int number = 99;
    for (const std::string name : {"dfa", "word", "Accepting", "Rejecting", "Digits", "Result", "Complement",
                                   "MoreAccepting", "AppendOne", "DropFirst", "x1", "x2", "w1", "w2"})
        text = std::regex_replace(text, std::regex(fmt::format(R"(\b{}\b)", name)), fmt::format("n{}_", number--));
    user.type({"relations", user.write("renamed.mrdsl", text), "--regex", "(0|1)*0"});
    const Json renamed = user.report()["relations"];
    for (std::size_t i = 0; i < results.size(); ++i) {
        CHECK(results[i]["checked"].get<int>() - results[i]["identical"].get<int>() > 100);
        CHECK(renamed[i]["name"] != results[i]["name"]);
        CHECK(renamed[i]["checked"] == results[i]["checked"]);
    }
}

TEST_CASE("odd binary numbers violate the word relations alone") {
    const User user;
    CHECK_THAT(user.type({"relations", even_binary(), "--regex", "(0|1)*1"}, 1),
               ContainsSubstring("2 of 4 relations were violated") && ContainsSubstring("Result(x1, w2) = true"));
    const Json results = user.report()["relations"];
    CHECK(results[0]["status"] == "held");
    CHECK(results[1]["status"] == "held");
    CHECK(results[2]["shrunk"]["variables"][2]["value"] == "01");
    CHECK(results[3]["shrunk"]["variables"][1]["value"] == "00");
}

TEST_CASE("a Mealy machine's outputs are a list, in which one that is not specified is undefined") {
    const User user;
    user.write("m.dot",
               R"(digraph { __start0 -> s; s -> t [label="a/p"]; s -> s [label="b/q"]; t -> s [label="a/q"]; })");
    user.write("m.mrdsl", R"(input Features { symbol : List } output Features { Out : List }
        MetamorphicRelations {
          [ symbol(v)->excludes('b') and symbol(w) == symbol(v)->prepend('b') implies Out(m, w) == Out(m, v)->prepend('q') ]
          [ symbol(w) == symbol(v)->prepend('b') implies Out(m, v)->prepend('q') == Out(m, w) ] })");
    user.type({"relations", "m.mrdsl", "m.dot"}, 1);
    const Json results = user.report()["relations"];
    CHECK(results[0]["status"] == "held");
    CHECK(results[1]["shrunk"]["responses"]["Out(m, v)"] == "['p', undefined]");
}

TEST_CASE("an adder that does not commute is caught") {
    const Json shrunk = planted(User(), "adder");
    CHECK(shrunk["variables"][0]["value"] == "1 step");
    CHECK(shrunk["responses"]["sum(t1)"] != shrunk["responses"]["sum(t2)"]);
}

TEST_CASE("a checksum that idle cycles change is caught") {
    const Json shrunk = planted(User(), "checksum");
    CHECK(shrunk["variables"][0]["value"] == "2 steps after reset");
    CHECK(shrunk["variables"][1]["value"] == "4 steps after reset");
}

TEST_CASE("a decoder that does not undo its encoder is caught") {
    const User user;
    CHECK(planted(user, "gray")["responses"] == Json{{"Results(t1)", "[192]"}, {"Results(t2)", "[129]"}});
    CHECK_THAT(user.read("hilt-out/vectors.csv"), ContainsSubstring("RoundTrip.t2"));
}

TEST_CASE("relations about a class that the design lacks are refused") {
    CHECK_THAT(User().type({"relations", even_binary(), "counter.sv"}, 2),
               ContainsSubstring("even_binary.mrdsl:3:11: error"));
}

TEST_CASE("a relation whose expectation is true whatever the outputs is vacuous") {
    const User user;
    user.write("both.v", "module both(input a, b, output y); assign y = a && b; endmodule\n");
    const auto status_of = [&](const std::string& expectation, int status) {
        user.write("r.mrdsl", R"(input Features { context Test def: A: Int = steps->last().a }
output Features {
  y : Int
  context Test def: Length: Int = steps->size()
  context Test def: OfNone: Boolean = steps->select(a = 2)->forAll(y = 1)
}
MetamorphicRelations { R = [ (A(t2) <> A(t1)) implies ()" +
                                  expectation + ") ] }");
        user.type({"relations", "r.mrdsl", "both.v"}, status);
        return user.report()["relations"][0]["status"];
    };
    for (const char* blind :
         {"Length(t1) == Length(t2)", "OfNone(t2)", "A(t1) == 7 implies y(t1) == 5", "y(t1) == y(t1)",
          "y(t1) + y(t2) == y(t2) + y(t1)", "y(t1) < 2", "y(t1) == y(t2) or y(t1) <> y(t2)", "y(t1) * 0 == 0"})
        CHECK(status_of(blind, 1) == "vacuous");
    CHECK(status_of("A(t1) == 0 implies y(t1) == 0", 0) == "held");
}

TEST_CASE("a relation that only a rare output would violate is not vacuous") {
    const User user;
    user.write("wide.v", "module wide(input [3:0] a, output [39:0] y); assign y = a * 40'd1000; endmodule\n");
    user.write("r.mrdsl", R"(input Features { a : Int } output Features { y : Int }
MetamorphicRelations {
  [ a(t2) <> a(t1) implies y(t2) <> y(t1) ]
  [ a(t2) <> a(t1) implies y(t2) <> y(t1) + 77 ]
  [ a(t2) <> a(t1) implies y(t2) <> 123456789 ] })");
    CHECK_THAT(user.type({"relations", "r.mrdsl", "wide.v"}),
               ContainsSubstring("3 relations held") && !ContainsSubstring("nothing judged"));
}
