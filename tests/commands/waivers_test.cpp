#include "tests/commands/gate_user.hpp"

using namespace hilt;
using namespace hilt::testing;

namespace {

constexpr std::string_view waiver = R"([[waiver]]
instance = "gate"
decision = "a && b"
conditions = ["b"]
category = "unused-function"
reason = "b is tied high"
author = "us"
)";

std::string replaced(std::string_view original, std::string_view from, std::string_view to) {
    std::string text(original);
    for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
        text.replace(at, from.size(), to);
    return text;
}

/// Has tests that cover everything but `b`, and a waiver for that.
struct Waiving : GateUser {
    Waiving() {
        write_tests("tests.csv", "t,,1,1,0,x\n,,0,1,0,x\n,,0,1,1,x\n");
        write("w.toml", waiver);
    }
    std::string run(int status) const {  // NOLINT(*-use-nodiscard)
        return type({"run", "--vectors", "tests.csv", "--waivers", "w.toml", "--fail-under", "100"}, status);
    }
    void edit(std::string_view from, std::string_view to) const {
        write("gate.sv", replaced(read("gate.sv"), from, to));
    }
};

}  // namespace

TEST_CASE("a waiver closes a hole without covering it, and survives moved lines and reformatting") {
    const Waiving user;
    for (const bool is_reformatted : {false, true}) {
        if (is_reformatted) user.edit("assign y = a && b", "// moved\n\n  assign y =\n a&& /* both */ // of them\n\tb");
        user.run(0);
        const Json report = user.report();
        CHECK(report.at("summary").at("waived") == 1);
        CHECK(report.at("summary").at("covered") == 3);
        const Json& condition = report.at("decisions").at(0).at("conditions").at(1);
        CHECK(condition.at("status") == "waived");
        CHECK(condition.at("waiver") ==
              Json{{"category", "unused-function"}, {"reason", "b is tied high"}, {"author", "us"}});
    }
}

TEST_CASE("a waiver goes stale, loudly, when the logic changes or the condition is covered") {
    const Waiving user;
    std::string why;
    SECTION("other logic") {
        user.edit("a && b", "a && !b");
        why = "no decision with this text";
    }
    SECTION("a second decision like it") {
        user.edit("a || c", "a && b");
        why = "2 decisions with this text";
    }
    SECTION("covered") {
        user.write("tests.csv", user.read("tests.csv") + ",,1,0,0,x\n");
        why = "'b' is covered";
    }
    SECTION("another instance") {
        user.write("w.toml", replaced(waiver, "gate", "gate.inner"));
        why = "no such instance";
    }
    CHECK_THAT(user.run(1), ContainsSubstring("w.toml:1:1: stale waiver") && ContainsSubstring(why) &&
                                ContainsSubstring("1 waiver is stale"));
    CHECK(user.report().at("summary").at("waived") == 0);
    CHECK(user.report().at("waivers").at(0).at("status") == "stale");
}

TEST_CASE("a draft of waivers names every unknown hole, and is refused until it is filled in") {
    const Waiving user;
    user.edit("a || c", "a && b");
    user.write_tests("tests.csv", "t,,1,1,0,x\n");
    user.type({"run", "--vectors", "tests.csv", "--export", "waivers"});
    std::string draft = user.read("hilt-out/waivers-draft.toml");
    user.write("w.toml", draft);
    CHECK_THAT(user.run(2), ContainsSubstring("has no category"));
    draft = replaced(draft, "category = \"\"", "category = 'No safety effect'");
    user.write("w.toml", replaced(draft, "= \"\"", "= 'text'"));
    user.run(0);
    CHECK(user.report().at("summary").at("waived") == 4);
    CHECK(user.report().at("summary").at("branches").at("waived") == 2);
}

TEST_CASE("a bad waiver is refused with its place") {
    const Waiving user;
    for (const auto& [from, to, error] :
         {std::tuple("author = \"us\"\n", "", "w.toml:1:1: error: this waiver has no author"),
          {"reason", "raeson", "did you mean 'reason'"},
          {"unused-function", "whatever", "w.toml:5:12: error: there is no category"},
          {"[[waiver]]", "[waiver]", "no list of waivers"},
          {"\"us\"", "us", "w.toml:7:"}}) {
        user.write("w.toml", replaced(waiver, from, to));
        CHECK_THAT(user.run(2), ContainsSubstring(error));
    }
}
