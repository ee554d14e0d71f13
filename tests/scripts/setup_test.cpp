#include <algorithm>
#include <sstream>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "tests/support/workspace.hpp"

namespace hilt::testing {

// scripts/demo configures the build before those tools are there, and CMake would keep that it found none.
TEST_CASE("the build looks for no tool that only the tests' set-up installs") {
    const std::string setup = read_file(source_folder() / "scripts/setup");
    const std::string_view opening = "needs+=(";
    const std::size_t begin = setup.find(opening) + opening.size();
    std::istringstream late(setup.substr(begin, setup.find(')', begin) - begin));
    std::vector<std::string> signs{"/.env-lint/", "/.env-test/"};
    for (std::string need; late >> need;) signs.push_back("/" + need.substr(0, need.find(':')) + "\n");
    REQUIRE(std::ranges::count(signs, "/s51\n") == 1);

    const std::string cache = read_file(hilt_program().parent_path().parent_path() / "CMakeCache.txt");
    for (const std::string& sign : signs) {
        CAPTURE(sign);
        CHECK(cache.find(sign) == std::string::npos);
    }
    std::istringstream entries(cache);
    for (std::string entry; std::getline(entries, entry);) {
        if (!entry.starts_with("CMAKE_") && entry.find(":FILEPATH=") != std::string::npos)
            CHECK_THAT(entry, !Catch::Matchers::EndsWith("-NOTFOUND"));
    }
}

}  // namespace hilt::testing
