#include <functional>

#include "tests/commands/gate_user.hpp"
#include "tests/support/diagnoses.hpp"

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
        waive();
    }
    std::string waive(int status = 0, const std::vector<std::string>& more = {}) const {  // NOLINT(*-use-nodiscard)
        std::vector<std::string> words{"waive", "--waivers", "w.toml"};
        words.insert(words.end(), more.begin(), more.end());
        return type(words, status);
    }
    std::string run(int status) const {  // NOLINT(*-use-nodiscard)
        return type({"run", "--vectors", "tests.csv", "--waivers", "w.toml", "--fail-under", "100"}, status);
    }
    void edit(std::string_view from, std::string_view to) const {
        write("gate.sv", replaced(read("gate.sv"), from, to));
    }
};

/// The 16 digits that follow `opening`.
std::string stamp_after(const std::string& text, std::string_view opening) {
    REQUIRE_THAT(text, ContainsSubstring(std::string(opening)));
    return text.substr(text.find(opening) + opening.size(), 16);
}

/// Text in which each byte is a character, as UTF-16 with its mark.
std::string as_utf16(std::string_view text, bool is_big_endian) {
    std::string bytes = is_big_endian ? "\xfe\xff" : "\xff\xfe";
    for (const char c : text) bytes += is_big_endian ? std::string{'\0', c} : std::string{c, '\0'};
    return bytes;
}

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
    CHECK_THAT(user.run(2), Diagnoses("[bad-category]"));
    draft = replaced(draft, "category = \"\"", "category = 'No safety effect'");
    user.write("w.toml", replaced(draft, "= \"\"", "= 'text'"));
    user.run(0);
    CHECK(user.report().at("summary").at("waived") == 4);
    CHECK(user.report().at("summary").at("branches").at("waived") == 2);
}

TEST_CASE("a bad waiver is refused with its place") {
    const Waiving user;
    for (const auto& [from, to, error] :
         {std::tuple("author = \"us\"\n", "", "[missing-key] w.toml:1:1: error | author"),
          {"reason", "raeson", "[unknown-key] 'raeson' | 'reason'"},
          {"unused-function", "whatever", "[bad-category] w.toml:5:12: error"},
          {"author", "stamp = 12\nauthor", "[bad-stamp] w.toml:7:9: error"},
          {"[[waiver]]", "[waiver]", "[unknown-key] 'waiver'"},
          {"\"us\"", "us", "[bad-toml] w.toml:7:"}}) {
        user.write("w.toml", replaced(waiver, from, to));
        CHECK_THAT(user.run(2), Diagnoses(error));
        CHECK_THAT(user.waive(2), Diagnoses(error));
        CHECK(user.read("w.toml") == replaced(waiver, from, to));
    }
}

TEST_CASE("a waiver with no stamp is shown, and closes no hole") {
    const Waiving user;
    user.write("w.toml", waiver);
    CHECK_THAT(user.run(1), ContainsSubstring("w.toml:1:1: waiver with no stamp") &&
                                ContainsSubstring("b is tied high") && ContainsSubstring("hilt waive"));
    CHECK(user.report().at("summary").at("unknown") == 1);
    CHECK(user.report().at("waivers").at(0).at("status") == "unstamped");
    CHECK_THAT(user.read("hilt-out/report.html"), ContainsSubstring("b is tied high") && ContainsSubstring("no stamp"));
    user.type({"check", "hilt-out"});
    user.type({"merge", "hilt-out", "--out", "merged", "--fail-under", "80"});
    user.type({"merge", "hilt-out", "--out", "merged", "--fail-under", "100"}, 1);
    user.waive();
    user.type({"merge", "hilt-out", "--out", "merged", "--fail-under", "100", "--waivers", "w.toml"});
    user.type({"check", "merged"});
}

TEST_CASE("a stale stamp is renewed only by naming the stamp of the logic as it is") {
    const Waiving user;
    const std::string stamped = user.read("w.toml");
    const std::string first = stamp_after(stamped, "stamp = \"");
    user.edit("assign y =", "assign y = c ^");
    user.edit("c ^ a && b", "c ? a && b : 0");
    const std::string second = stamp_after(user.waive(1), "--renew ");
    CHECK_THAT(user.waive(2, {"--renew", first}), ContainsSubstring("no waiver's decision has the stamp"));
    user.edit("c ?", "!c ?");
    user.waive(2, {"--renew", second});
    CHECK(user.read("w.toml") == stamped);

    user.edit("!c ?", "c ?");
    CHECK_THAT(user.waive(0, {"--renew", second}), ContainsSubstring("w.toml:1:1: renewed"));
    CHECK(user.read("w.toml") == replaced(stamped, first, second));
    CHECK_THAT(user.waive(), ContainsSubstring("1 up to date"));
}

TEST_CASE("a waiver follows its decision when two with one text trade places") {
    const Waiving user;
    user.edit("a || c", "a && b");
    user.write("w.toml", std::string(waiver) + "occurrence = '1 of 2'\n");
    user.waive();
    user.write("gate.sv",
               "module gate(input a, b, c, output y, z);\nassign z = a && b;\nassign y = a && b;\nendmodule");
    user.run(1);
    CHECK(user.report().at("decisions").at(0).at("conditions").at(1).at("status") == "unknown");
    CHECK(user.report().at("decisions").at(1).at("conditions").at(1).at("status") == "waived");
    user.type({"check", "hilt-out"});
}

TEST_CASE("stamps change no other byte of the user's file") {
    const Waiving user;
    const std::string stamp = "\"" + stamp_after(user.read("w.toml"), "stamp = \"") + "\"";
    // What is between `<` and `>` is added, and `@` is the stamp.
    const std::string fields = "instance = 'gate', decision = 'a && b', conditions = 'b', category = 'unused-function'";
    const std::string lines = replaced(fields, ", ", "\n  ");
    const std::vector<std::string> layouts{
        "# J\xfcrgen\n[[waiver]] # one\n  " + lines +
            "\n  author = '\xe9\xe9' # \xe9\n  reason = \"\"\"\nno [[waiver]]\n" +
            "# stamp = 'x'\"\"\" # so<\n  stamp = @>\n\n# two\n[[waiver]]\n" + lines +
            "\nreason = 'r'\nauthor = '\xe9'\nbranches = [\n  true, # taken\n]<\nstamp = @>",
        "waiver = [{< stamp = @,> reason = '\xe9', author = 'a', " + fields + " }, {author='\xe9\xe9', stamp = \"<" +
            stamp.substr(1, 16) + ">\", reason='r', " + fields + "}]\n"};
    const std::vector<std::function<std::string(const std::string&)>> savers{
        [](const std::string& text) { return text; },
        [](const std::string& text) { return replaced(text, "\n", "\r\n"); },
        [](const std::string& text) { return replaced(text, "\n", "\r"); },
        [](const std::string& text) { return "\xef\xbb\xbf" + replaced(replaced(text, "\xe9", "€"), "\xfc", "𝛑"); },
        [](const std::string& text) { return as_utf16(replaced(text, "\n", "\r\n"), false); },
        [](const std::string& text) { return as_utf16(text, true); }};
    for (const std::string& layout : layouts) {
        std::string before = layout;
        for (std::size_t at = 0; (at = before.find('<')) != std::string::npos;)
            before.erase(at, before.find('>') + 1 - at);
        const std::string after = replaced(replaced(replaced(layout, "<", ""), ">", ""), "@", stamp);
        for (const auto& saved : savers) {
            user.write("w.toml", saved(before));
            user.waive();
            CHECK(user.read("w.toml") == saved(after));
        }
    }
}

TEST_CASE("a stamped file keeps its link and its permissions") {
    const Waiving user;
    const fs::path real = user.write("shared/real.toml", waiver);
    const fs::perms own = fs::perms::owner_read | fs::perms::owner_write | fs::perms::group_write;
    fs::permissions(real, own);
    fs::remove(user.path() / "w.toml");
    fs::create_symlink(real, user.path() / "w.toml");
    user.waive();
    CHECK(fs::is_symlink(user.path() / "w.toml"));
    CHECK(fs::status(real).permissions() == own);
    CHECK_THAT(read_file(real), ContainsSubstring("stamp = "));
}

TEST_CASE("a stamp holds for every command, criterion and power-up", "[slow]") {
    const Waiving user;
    user.write("w.toml", replaced(waiver, "\"b\"]", "\"a\"]"));
    user.waive();
    user.write_tests("tests.csv", "t,,1,1,0,1\n");
    for (const std::vector<std::string>& words :
         std::vector<std::vector<std::string>>{{"run", "--criterion", "unique-cause", "--power-up", "zero"},
                                               {"run", "--criterion", "observable", "--power-up", "unknown"},
                                               {"mutate", "--assume", "a || b", "--only", "gate"}}) {
        std::vector<std::string> all = words;
        all.insert(all.end(), {"--vectors", "tests.csv", "--waivers", "w.toml"});
        user.type(all);
        CHECK(user.report().at("waivers").at(0).at("status") == "applied");
    }
}

TEST_CASE("a stamp on a diagram follows the blocks that feed its decision") {
    const User user;
    const auto draw = [&](const std::string& feeding, const std::string& beside) {
        Json nodes = Json::parse(R"([{"id": 1, "kind": "input", "name": "a", "type": "bool"},
            {"id": 2, "kind": "input", "name": "b", "type": "bool"}, {"id": 3, "kind": "gate", "name": "near"},
            {"id": 4, "kind": "gate", "name": "other"}, {"id": 5, "kind": "gate", "name": "permit", "op": "or"},
            {"id": 6, "kind": "output", "name": "y"}, {"id": 7, "kind": "output", "name": "z"}])");
        nodes[2]["op"] = feeding;
        nodes[3]["op"] = beside;
        Json edges;
        for (const auto& [from, to, port] : {std::tuple(1, 3, "a"),
                                             {2, 3, "b"},
                                             {1, 4, "a"},
                                             {2, 4, "b"},
                                             {3, 5, "a"},
                                             {2, 5, "b"},
                                             {5, 6, "in"},
                                             {4, 7, "in"}})
            edges.push_back({{"from", from}, {"to", to}, {"port", port}});
        const Json diagram{
            {"format", "intrepyd-diagram"}, {"version", 3}, {"circuit", {{"nodes", nodes}, {"edges", edges}}}};
        user.write("d.json", diagram.dump());
    };
    draw("and", "and");
    user.write("t.csv", "a,b\n0,0\n");
    user.type({"run", "d.json", "--decision", "5", "--vectors", "t.csv", "--export", "waivers"});
    const std::string draft = user.read("hilt-out/waivers-draft.toml");
    user.write("w.toml",
               replaced(replaced(draft, "category = \"\"", "category = 'unused-function'"), "\"\"", "'text'"));
    const std::vector<std::string> waive{"waive", "d.json", "--decision", "5", "--waivers", "w.toml"};
    draw("and", "xor");
    CHECK_THAT(user.type(waive), ContainsSubstring("1 up to date"));
    draw("xor", "and");
    CHECK_THAT(user.type(waive, 1), ContainsSubstring("1 stale"));
}
