#include <set>

#include <unistd.h>

#include "tests/commands/user.hpp"

namespace hilt::testing {
namespace {

/// What stands between each `before` and the next `after`.
std::set<std::string> between(const std::string& text, const std::string& before, const std::string& after) {
    std::set<std::string> found;
    for (std::size_t at = text.find(before); at != std::string::npos; at = text.find(before, at)) {
        at += before.size();
        found.insert(text.substr(at, text.find(after, at) - at));
    }
    return found;
}

/// The report as Chromium parsed it.
std::string in_browser(const User& user) {
    Command command{.arguments = {"/usr/bin/env", "chromium", "--headless", "--disable-gpu", "--disable-quic",
                                  "--no-first-run", "--disable-background-networking", "--disable-component-update",
                                  "--disable-sync", "--user-data-dir=" + (user.path() / "browser").string(),
                                  "--dump-dom", "file://" + (user.path() / "hilt-out/report.html").string()}};
    if (geteuid() == 0) command.arguments.emplace_back("--no-sandbox");
    const ProcessResult result = run_process(command);
    CAPTURE(result.output);
    REQUIRE(result.ok());
    return result.output;
}

}  // namespace

TEST_CASE("the HTML report of an unchecked run says so, and links every pair to its step") {
    const User user;
    CHECK_THAT(user.type({"mcdc", "counter.sv"}), ContainsSubstring("hilt-out/report.html"));
    const std::string page = user.read("hilt-out/report.html");
    CHECK(between(page, "<strong>", "<") == std::set<std::string>{"UNCHECKED"});
    CHECK_THAT(page, ContainsSubstring("\">count == 7</a>;"));
    const Json report = user.report();
    for (const Json& seen : report.at("decisions").back().at("conditions").back().at("pair")) {
        const std::string text = seen.at("test").get<std::string>() + " step " + seen.at("step").dump();
        CHECK_THAT(page, ContainsSubstring("-" + seen.at("step").dump() + "\">" + text + "</a>"));
    }
    const std::set<std::string> ids = between(page, " id=\"", "\"");
    for (const std::string& link : between(page, "href=\"#", "\"")) CHECK(ids.contains(link));
}

TEST_CASE("in a browser, markup stays text and a long test shows only the steps around its mismatch") {
    const User user;
    user.write("counter.sv", "// </pre><img src='a'> {{ top }} &lt;\n" + user.read("counter.sv"));
    user.write("mine.csv",
               "test,requirement,repeat,rst,enable,count\n"
               "<img>,\"<img alt=\"\"R\"\">\",1,1,0,x\n"
               "<img>,,5000,0,0,0\n"
               "<img>,,1,0,0,5\n");
    user.type({"run", "counter.sv", "--vectors", "mine.csv"}, 1);
    const std::string page = in_browser(user);
    CHECK(between(page, "<strong>", "<") == std::set<std::string>{"FAILED"});
    CHECK_THAT(page, !ContainsSubstring("<img"));
    CHECK_THAT(page, ContainsSubstring("// &lt;/pre&gt;&lt;img src='a'&gt; {{ top }} &amp;lt;"));
    CHECK_THAT(page, ContainsSubstring("&lt;img alt=\"R\"&gt;"));
    CHECK_THAT(page, ContainsSubstring("<a href=\"#w0-5001\">&lt;img&gt; step 5001</a>"));
    CHECK_THAT(page, ContainsSubstring("steps 4997 to 5001"));
    CHECK_THAT(page, ContainsSubstring("colspan=\"4\">0x0</td><td class=\"bus\" colspan=\"1\">0x5"));
    CHECK_THAT(page, !ContainsSubstring("<th>2500"));
    CHECK(between(page, "<a class=\"unknown\" href=\"#d", "</a>").contains("1\">enable"));
}

}  // namespace hilt::testing
