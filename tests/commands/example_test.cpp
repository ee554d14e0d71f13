#include <iterator>
#include <sstream>

#include "tests/commands/user.hpp"

namespace hilt::testing {
namespace {

/// The arguments of each line of a page that runs hilt.
std::vector<std::vector<std::string>> commands_in(const std::string& page) {
    std::vector<std::vector<std::string>> commands;
    std::istringstream lines(page);
    for (std::string line; std::getline(lines, line);) {
        std::istringstream words(line.substr(0, line.find('#')));
        if (std::string program; words >> program && program == "../../build/bin/hilt") {
            commands.emplace_back(std::istream_iterator<std::string>(words), std::istream_iterator<std::string>());
        }
    }
    return commands;
}

}  // namespace

TEST_CASE("the interlock's commands pass the design and catch the planted bug, whatever the seed", "[slow]") {
    const User user;
    for (const fs::directory_entry& entry : fs::directory_iterator(source_folder() / "examples/interlock")) {
        if (entry.is_regular_file()) fs::copy(entry.path(), user.path());
    }
    const std::vector<std::vector<std::string>> commands = commands_in(user.read("README.md"));
    REQUIRE(commands.size() == 2);
    for (const std::string seed : {"", "2", "3", "4"}) {
        CAPTURE(seed);
        const auto seeded = [&](std::vector<std::string> arguments) {
            if (!seed.empty()) arguments.insert(arguments.end(), {"--seed", seed});
            return arguments;
        };
        CHECK_THAT(user.type(seeded(commands[0])), ContainsSubstring("PASSED"));
        CHECK(user.report().at("oracle") == "model");
        CHECK(user.report().at("summary").at("closure") == 100);

        user.type(seeded(commands[1]), 1);
        const Json failed = user.report();
        for (const Json& mismatch : failed.at("mismatches")) CHECK(mismatch.at("port") == "valve_o");
        const std::string shrunk = failed.at("failures").at(0).at("shrunk").at("vectors");
        user.write("shrunk.csv", user.read(fs::path("hilt-out") / shrunk));
        user.type({"run", "interlock_bug.sv", "--vectors", "shrunk.csv"}, 1);
        user.type({"run", "--vectors", "shrunk.csv"});
    }
}

}  // namespace hilt::testing
