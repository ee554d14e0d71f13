// Nothing that hilt starts may outlive it. Every descendant inherits one end of a pipe, so the pipe ends when the last
// of them has.

#include <array>
#include <chrono>
#include <csignal>

#include <catch2/catch_test_macros.hpp>
#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/workspace.hpp"

namespace hilt::testing {
namespace {

constexpr const char* gate = "module gate(input a, b, output y); assign y = a && b; endmodule\n";
constexpr const char* stuck_model = R"(#include <cstdlib>
struct Model {
    void step(const hilt::Inputs&, hilt::Outputs& out) { out.y = std::system("cat stuck; true") == 0; }
};
HILT_MODEL(Model);
)";

/// Runs hilt until some descendant is stuck reading the named pipe `stuck`, and it has named the `phase`. Then signals
/// hilt alone, once.
void check_that_all_end(const Workspace& work, std::vector<std::string> arguments,
                        std::vector<std::pair<std::string, std::string>> environment = {}, int signal = SIGKILL,
                        const std::string& phase = "") {
    const fs::path stuck = work.path() / "stuck";
    REQUIRE(mkfifo(stuck.c_str(), 0600) == 0);
    std::array<int, 2> ends{};
    REQUIRE(pipe2(ends.data(), O_CLOEXEC) == 0);
    arguments.insert(arguments.begin(), hilt_program());
    Process hilt({arguments, work.path(), std::move(environment), {ends[1]}});
    close(ends[1]);

    int writer = -1;
    while (hilt.output().find(phase) == std::string::npos ||
           (writer = open(stuck.c_str(), O_WRONLY | O_NONBLOCK | O_CLOEXEC)) < 0) {
        INFO(hilt.output());
        REQUIRE_FALSE(hilt.wait(Deadline(std::chrono::milliseconds(20))));
    }
    kill(hilt.id(), signal);
    pollfd watched{.fd = ends[0], .events = POLLIN};
    CHECK(poll(&watched, 1, 30'000) == 1);
    CHECK(hilt.stop().signal == signal);
    close(writer);
    close(ends[0]);
    fs::remove(stuck);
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
    work.write("model.cpp", stuck_model);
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

TEST_CASE("one Ctrl-C ends each phase outside the search, and leaves the cache and the results whole", "[slow]") {
    // A program that a shell starts in the background inherits this signal as ignored.
    std::signal(SIGINT, SIG_DFL);
    const Workspace work;
    work.write("gate.v", gate);
    REQUIRE(work.hilt({"mcdc", "gate.v"}).ok());
    const std::string report = work.read("hilt-out/report.json");
    const std::string hang = fmt::format("#!/bin/sh\ncat '{}'\ntrue\n", (work.path() / "stuck").string());
    for (const char* tool : {"verilator_bin", "yosys", "yosys-abc", "c++"})
        fs::permissions(work.write(fs::path("prefix/bin") / tool, hang), fs::perms::owner_all);
    const Variables stuck_tools{{"HILT_ENV", work.path() / "prefix"}};
    const Variables stuck_compiler{{"HILT_CXX", work.path() / "prefix/bin/c++"}};
    work.write("stuck.cpp", "#include \"stuck\"\n");
    work.write("model.cpp", stuck_model);

    check_that_all_end(work, {"mcdc", "gate.v"}, stuck_tools, SIGINT, "reading");
    check_that_all_end(work, {"mcdc", "gate.v", "--model", "stuck.cpp"}, {}, SIGINT, "compiling the model");
    check_that_all_end(work, {"mcdc", "gate.v"}, stuck_compiler, SIGINT, "building the simulator");
    check_that_all_end(work, {"mcdc", "gate.v", "--model", "model.cpp"}, {}, SIGINT);
    check_that_all_end(work, {"mutate", "gate.v"}, stuck_tools, SIGINT);
    check_that_all_end(work, {"check"}, stuck_tools, SIGINT);

    CHECK(work.read("hilt-out/report.json") == report);
    CHECK(work.hilt({"check"}).ok());
    CHECK(work.hilt({"mcdc", "gate.v"}).ok());
}

TEST_CASE("the virtual board and its command end with a killed hilt") {
    const Workspace work;
    check_that_all_end(work, {"virtual-board", "--board", "icestick", "--", "sh", "-c", "setsid cat stuck & wait"});
}

}  // namespace
}  // namespace hilt::testing
