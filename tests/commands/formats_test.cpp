#include "tests/commands/user.hpp"

namespace hilt::testing {
namespace {

/// Each value of `stored` is in `now` too, apart from those that name a run or a release.
void check_kept(const Json& stored, const Json& now) {
    const Json flat = now.flatten();
    const Json values = stored.flatten();
    for (const auto& [key, value] : values.items()) {
        if (key == "/run" || key == "/hilt_version") continue;
        CAPTURE(key);
        // A stored proof is made again, perhaps by the other method over time, and its reason then goes on to its
        // premises.
        if (key.ends_with("/reason") && value.is_string()) {
            CHECK(flat.value(key, "").starts_with(value.get<std::string>()));
        } else if (key.ends_with("/proof") && (value == "induction" || value == "pdr")) {
            CHECK((flat.value(key, "") == "induction" || flat.value(key, "") == "pdr"));
        } else {
            CHECK(flat.value(key, Json()) == value);
        }
    }
}

}  // namespace

TEST_CASE("files of the first format version open whole") {
    const User user;
    fs::copy(source_folder() / "tests/formats/v1", user.path(), fs::copy_options::recursive);
    const Json stored = Json::parse(user.read("bundle/report.json"));
    CHECK_THAT(user.type({"check", "bundle"}), ContainsSubstring("1 from the invariants"));

    CHECK_THAT(user.type({"run"}, 1), ContainsSubstring("1 waiver has no stamp"));
    CHECK(user.report().at("summary").at("waived") == 0);
    CHECK(user.report().at("waivers").at(0).at("reason") == stored.at("waivers").at(0).at("reason"));
    const std::string unstamped = user.read("waivers.toml");
    user.type({"waive"});
    CHECK(user.read("waivers.toml").starts_with(unstamped));
    user.type({"run"});
    for (const char* key : {"summary", "requirements", "waivers"}) check_kept(stored.at(key), user.report().at(key));
    user.type({"merge", "bundle"});
    CHECK_THAT(user.type({"check", "hilt-out"}), ContainsSubstring("stamped on this logic"));

    fs::remove(user.path() / "hilt.toml");
    user.type({"merge", "bundle"});
    check_kept(stored, user.report());
    CHECK_THAT(user.type({"check", "hilt-out"}), ContainsSubstring("from before there were stamps"));
    CHECK_THAT(user.type({"merge", "hilt-out", "--out", "again", "--fail-under", "100"}, 1),
               ContainsSubstring("--fail-under cannot be met while 1 waiver has no stamp"));
}

TEST_CASE("stored proofs that are false are rejected, and a merge keeps only the true ones", "[slow]") {
    const User user;
    fs::copy(source_folder() / "tests/formats/false_proofs", user.path() / "stored", fs::copy_options::recursive);
    const std::string verdict = user.type({"check", "stored"}, 1);
    for (const std::string text : {"!tripped", "!booted", "clk"})
        CHECK_THAT(verdict, ContainsSubstring("`" + text + "` in d is called unreachable"));

    user.type({"merge", "stored"});
    user.type({"check", "hilt-out"});
    std::vector<std::string> proved;
    const Json report = user.report();
    for (const Json& branch : report.at("branches")) {
        if (branch.at("status") == "unreachable") proved.push_back(branch.at("text"));
    }
    CHECK(proved == std::vector<std::string>{"state[0]"});
    CHECK(report.at("design").at("power_up") == "zero");
}

TEST_CASE("a stored run whose clock is now toggled keeps its whole pulses", "[slow]") {
    const User user;
    fs::copy(source_folder() / "tests/commands/samples/whole_pulses", user.path() / "stored",
             fs::copy_options::recursive);
    user.type({"check", "stored"});
    user.type({"merge", "stored", "--out", "merged"});
    user.type({"check", "merged"});
    CHECK(user.read("merged/vectors.csv") == user.read("stored/vectors.csv"));

    user.type({"run", "stored/inputs/source/a.v", "--vectors", "stored/vectors.csv"});
    CHECK(user.report()["design"]["clocks"][0]["kind"] == "toggled");
    CHECK_THAT(user.type({"merge", "stored", "hilt-out", "--out", "both"}, 2), ContainsSubstring("[runs-differ]"));

    Json manifest = Json::parse(user.read("stored/bundle.json"));
    manifest["design"]["reset_steps"] = 3;
    user.write("stored/bundle.json", manifest.dump());
    CHECK_THAT(user.type({"merge", "stored", "--out", "other"}, 2), ContainsSubstring("[runs-differ]"));
}

}  // namespace hilt::testing
