#include <iterator>
#include <sstream>

#include "tests/boards/board_user.hpp"

using namespace hilt;
using namespace hilt::testing;

namespace {

/// The words of each line in the page's shell blocks, with the built program in place of `hilt`.
std::vector<Words> shell_lines(const std::string& page) {
    std::vector<Words> commands;
    std::istringstream lines(page);
    bool is_shell = false;
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with("```")) {
            is_shell = line == "```sh";
        } else if (is_shell) {
            std::istringstream words(line);
            Words& command =
                commands.emplace_back(std::istream_iterator<std::string>(words), std::istream_iterator<std::string>());
            std::ranges::replace(command, std::string("hilt"), hilt_program().string());
        }
    }
    return commands;
}

}  // namespace

TEST_CASE("the pump's walk leads from a testbench to a bundle that passes its check elsewhere", "[slow]") {
    const User user;
    fs::copy(source_folder() / "examples/pump", user.path());
    const std::vector<Words> commands = shell_lines(user.read("README.md"));
    REQUIRE(commands.size() == 8);
    for (const Words& command : commands) {
        const ProcessResult result = run_process({Words{"/usr/bin/env"} + command, user.path()});
        CAPTURE(command, result.output);
        REQUIRE(result.ok());
    }
    CHECK(Json::parse(user.read("measured/report.json")).at("summary").at("covered") == 9);
    // The steps after each reset have three outputs, which the model gives.
    CHECK(Json::parse(user.read("measured/report.json")).at("summary").at("checked_bits") == (7 + 6) * 3);

    const Json report = Json::parse(user.read("evidence/report.json"));
    CHECK(report.at("summary").at("covered") == 12);
    CHECK(report.at("summary").at("waived") == 1);
    CHECK(report.at("summary").at("verdict") == "passed");
    CHECK(report.at("requirements").at("coverage").at("conditions") == 9);
    CHECK(report.at("requirements").at("without_tests") == Json{"PUMP-5"});
    CHECK(report.at("runs").size() == 3);
    CHECK(report.at("target").at("virtual") == true);
    CHECK(report.at("tests").back().at("generated") == true);

    const Json bundle = Json::parse(user.read("board/bundle.json"));
    CHECK(bundle.at("board").at("virtual") == true);
    CHECK(bundle.at("board").at("bitstream").get<std::string>().size() == 64);
    CHECK(bundle.at("options").at("out") == Json{"board"});

    const User reviewer;
    fs::copy(user.path() / "evidence", reviewer.path() / "received", fs::copy_options::recursive);
    fs::remove_all(user.path());
    reviewer.type({"check", "received"});
}
