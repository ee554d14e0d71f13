#include "sim/virtual_board/launch.hpp"

#include <chrono>
#include <csignal>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "sim/virtual_board/foreground.hpp"
#include "tests/support/diagnoses.hpp"
#include "tests/support/workspace.hpp"

namespace hilt {
namespace {

using Catch::Matchers::ContainsSubstring;

Command emulating(std::vector<std::string> command) {
    const fs::path emulator = testing::hilt_program().parent_path() / "hilt-virtual-board";
    command.insert(command.begin(), {emulator, "icebreaker", "1", "--"});
    return {.arguments = command};
}

}  // namespace

TEST_CASE("bad arguments for a virtual board are input errors") {
    const auto refusal = [](const std::string& board, const std::string& fault,
                            const std::vector<std::string>& command) {
        const Error error = testing::error_from([&] { run_virtual_board(board, {fault}, 0, command); });
        CHECK(error.status() == ExitStatus::bad_input);
        return std::string(error.what());
    };
    CHECK_THAT(refusal("ulx3s", "drop:0", {"true"}),
               testing::Diagnoses("[cannot-emulate]") && ContainsSubstring("icestick"));
    CHECK_THAT(refusal("icestick", "melt:1", {"true"}), testing::Diagnoses("[unknown-fault] 'melt:1'"));
    CHECK_THAT(refusal("icestick", "drop:0", {}), testing::Diagnoses("[bad-usage] command"));
}

TEST_CASE("the command sees the board, and its exit status comes back") {
    CHECK(run_virtual_board("icestick", {}, 0, {"grep", "-q", "VIRTUAL1", "/sys/bus/usb/devices/1-1/serial"}) == 0);
    CHECK(run_virtual_board("icebreaker", {"drop:0.5"}, 7, {"false"}) == 1);
    CHECK(run_virtual_board("icebreaker", {}, 0, {"no such program"}) == 2);
}

TEST_CASE("a long TMPDIR with spaces works, and the statistics are written") {
    const testing::Workspace workspace;
    const fs::path folder = workspace.path() / std::string(100, 'x');
    fs::create_directory(folder);
    Command command = emulating({"printenv", "TMPDIR", "UMOCKDEV_DIR"});
    command.environment = {{"TMPDIR", folder}, {"HILT_VIRTUAL_STATS", workspace.path() / "stats.json"}};
    CHECK(run_process(command).output.starts_with(folder.string() + "\n/tmp/umockdev."));
    CHECK_THAT(workspace.read("stats.json"), ContainsSubstring("\"configurations\": 0"));
}

TEST_CASE("the emulator leaves its own environment alone once it has threads") {
    Command command = emulating({"printenv", "LD_PRELOAD"});
    command.environment = {{"LD_PRELOAD", HILT_ENVIRONMENT_GUARD}, {"ASAN_OPTIONS", "verify_asan_link_order=0"}};
    CHECK(run_process(command).output == "libumockdev-preload.so.0:" HILT_ENVIRONMENT_GUARD "\n");
}

TEST_CASE("a crash of the emulator is not taken for the command's exit status") {
    // A killed emulator cannot remove its folder.
    const std::string script = R"(rm -r "${UMOCKDEV_DIR:?}"; kill -KILL $PPID)";
    const Error error = testing::error_from([&] { run_virtual_board("icestick", {}, 0, {"sh", "-c", script}); });
    CHECK(error.status() == ExitStatus::tool_failed);
    CHECK_THAT(error.what(), testing::Diagnoses("[emulator-crashed] signal 9"));
    CHECK(run_virtual_board("icestick", {}, 0, {"sh", "-c", "kill -KILL $$"}) == 128 + SIGKILL);
}

TEST_CASE("a signal reaches the command, and nothing outlives it") {
    const testing::Workspace workspace;
    const fs::path script = workspace.write("script", "setsid sleep 900 &\necho $! >new\nmv new id\nexec sleep 900\n");
    for (const int signal : {SIGTERM, emulator::abandon_signal}) {
        Command command = emulating({"sh", script});
        command.folder = workspace.path();
        Process board(command);
        while (!fs::exists(workspace.path() / "id")) REQUIRE_FALSE(board.wait(Deadline(std::chrono::milliseconds(10))));
        kill(board.id(), signal);
        CHECK(board.wait({})->exit_code == 128 + (signal == SIGTERM ? SIGTERM : SIGKILL));
        CHECK_FALSE(fs::exists("/proc/" + std::to_string(std::stoi(workspace.read("id")))));
        fs::remove(workspace.path() / "id");
    }
}

}  // namespace hilt
