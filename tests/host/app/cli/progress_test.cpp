#include "host/app/cli/progress.hpp"

#include <catch2/catch_test_macros.hpp>

#include "tests/support/workspace.hpp"

namespace hilt::cli {
namespace {

using namespace std::chrono_literals;

TEST_CASE("a log gets a line for each phase, and one more every ten seconds") {
    const testing::Workspace work;
    std::FILE* log = std::fopen((work.path() / "log").c_str(), "w");
    REQUIRE(log != nullptr);
    {
        Progress progress(log);
        const Progress::Clock::time_point start;
        progress.show("reading\x1b", start);
        for (int i = 0; i < 15; ++i) progress.show("searching: " + std::to_string(i), start + (i * 1s));
        progress.show("running", start + 15s);
    }
    std::fclose(log);
    CHECK(work.read("log") == "hilt: reading?\nhilt: searching: 0\nhilt: searching: 10\nhilt: running\n");
}

}  // namespace
}  // namespace hilt::cli
