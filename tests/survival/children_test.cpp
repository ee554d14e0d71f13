// Nothing that hilt starts may outlive it. Every descendant inherits one end of a pipe, so the pipe ends when the last
// of them has.

#include <array>
#include <chrono>
#include <csignal>

#include <catch2/catch_test_macros.hpp>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/workspace.hpp"

namespace hilt::testing {
namespace {

constexpr const char* gate = "module gate(input a, b, output y); assign y = a && b; endmodule\n";

/// Runs hilt until some descendant is stuck reading the named pipe `stuck`, and then kills hilt alone.
void check_that_all_end(const Workspace& work, std::vector<std::string> arguments,
                        std::vector<std::pair<std::string, std::string>> environment = {}) {
    const fs::path stuck = work.path() / "stuck";
    REQUIRE(mkfifo(stuck.c_str(), 0600) == 0);
    std::array<int, 2> ends{};
    REQUIRE(pipe2(ends.data(), O_CLOEXEC) == 0);
    arguments.insert(arguments.begin(), hilt_program());
    Process hilt({arguments, work.path(), std::move(environment), {ends[1]}});
    close(ends[1]);

    int writer = -1;
    while ((writer = open(stuck.c_str(), O_WRONLY | O_NONBLOCK | O_CLOEXEC)) < 0) {
        INFO(hilt.output());
        REQUIRE_FALSE(hilt.wait(Deadline(std::chrono::milliseconds(20))));
    }
    kill(hilt.id(), SIGKILL);
    pollfd watched{.fd = ends[0], .events = POLLIN};
    CHECK(poll(&watched, 1, 30'000) == 1);
    close(writer);
    close(ends[0]);
}

TEST_CASE("the compiler's own children end with a killed hilt") {
    const Workspace work;
    work.write("gate.v", gate);
    work.write("model.cpp", "#include \"stuck\"\n");
    check_that_all_end(work, {"mcdc", "gate.v", "--model", "model.cpp"});
}

TEST_CASE("a model and its children end with a killed hilt", "[slow]") {
    const Workspace work;
    work.write("gate.v", gate);
    work.write("model.cpp", R"(#include <cstdlib>
struct Model {
    void step(const hilt::Inputs&, hilt::Outputs& out) { out.y = std::system("cat stuck; true") == 0; }
};
HILT_MODEL(Model);
)");
    check_that_all_end(work, {"mcdc", "gate.v", "--model", "model.cpp"});
}

TEST_CASE("a tool and its children end with a killed hilt") {
    const Workspace work;
    for (const char* tool : {"verilator_bin", "yosys", "yosys-abc"}) {
        DYNAMIC_SECTION(tool) {
            const fs::path script = work.write(fs::path("prefix/bin") / tool, "#!/bin/sh\ncat stuck\ntrue\n");
            fs::permissions(script, fs::perms::owner_all);
            check_that_all_end(work, {"doctor"}, {{"HILT_ENV", work.path() / "prefix"}});
        }
    }
}

TEST_CASE("the virtual board and its command end with a killed hilt") {
    const Workspace work;
    check_that_all_end(work, {"virtual-board", "--board", "icestick", "--", "sh", "-c", "setsid cat stuck & wait"});
}

}  // namespace
}  // namespace hilt::testing
