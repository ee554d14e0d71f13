// The cache holds only whole entries.

#include "hil/core/cache.hpp"

#include <fstream>

#include <catch2/catch_test_macros.hpp>
#include <fmt/format.h>

#include "hil/core/tools.hpp"
#include "tests/support/workspace.hpp"
#include "tests/survival/victim.hpp"

namespace hilt::testing {
namespace {

/// An absolute kind keeps these entries out of the cache that the tests share.
fs::path build_pair(const fs::path& entries, const std::string& key) {
    return cached_build(entries.string(), {key}, [&](const fs::path& folder) {
        std::ofstream(entries.parent_path() / "builds", std::ios::app) << '.';
        for (const char* name : {"first", "second"}) write_file(folder / name, key);
    });
}

TEST_CASE("a build that is killed at any system call leaves a whole entry or none, and its files are cleared") {
    const Workspace work;
    const fs::path entries = work.path() / "entries";
    std::size_t call = 0;
    for (; kill_at_call(call, [&] { build_pair(entries, "key"); }); ++call) {
        CAPTURE(call);
        build_pair(entries, "another key");
        CHECK(fs::is_empty(entries / "unfinished"));
        const fs::path entry = build_pair(entries, "key");
        CHECK(read_file(entry / "first") + read_file(entry / "second") == "keykey");
        fs::remove_all(entries);
    }
    CHECK(call > 10);
}

TEST_CASE("processes that want the same entries at once build each once") {
    const Workspace work;
    constexpr int keys = 30;
    std::vector<pid_t> children(4);
    for (pid_t& child : children) {
        child = start_victim([&] {
            for (int key = 0; key < keys; ++key)
                read_file(build_pair(work.path() / "entries", std::to_string(key)) / "second");
        });
    }
    for (const pid_t child : children) CHECK(exit_code_of(child) == 0);
    CHECK(work.read("builds").size() == keys);
}

TEST_CASE("a tool that exits with 0 on a full disk has failed") {
    const Workspace work;
    work.write("wide.v", "module wide(input [999:0] a, output [999:0] y); assign y = ~a; endmodule\n");
    const auto status_with = [&](bool is_checked) {
        return exit_code_of(start_victim([&] {
            limit_files_to(4096);
            Command command =
                tool_command(Tool::yosys, {"-q", "-p", "read_verilog wide.v; write_json cut.json"}, work.path());
            command.hides_full_disk = command.hides_full_disk && is_checked;
            _exit(run_process(command).exit_code);
        }));
    };
    CHECK(status_with(false) == 0);
    CHECK(work.read("cut.json").size() == 4096);
    CHECK(status_with(true) == 3);
}

TEST_CASE("a run that cannot write its builds spoils neither the next run nor the results of the last", "[slow]") {
    const Workspace work;
    work.write("gate.v", "module gate(input a, b, output y); assign y = a && b; endmodule\n");
    REQUIRE(work.hilt({"mcdc", "gate.v"}).ok());
    const std::string report = work.read("hilt-out/report.json");

    // No cache has this design yet, and its netlist is larger than the room that hilt looks for after a tool.
    work.write("wide.v", fmt::format("module wide(input a, b, input [2999:0] d, output [2999:0] y_{});\n"
                                     "assign y_{} = a && b ? d : ~d; endmodule\n",
                                     sha256(work.path().string()), sha256(work.path().string())));
    for (const char* blocks : {"2", "130"}) {
        const ProcessResult result =
            run_process({{"sh", "-c", R"(trap '' XFSZ; ulimit -f "$1"; exec "$0" mcdc wide.v)", hilt_program(), blocks},
                         work.path()});
        CAPTURE(blocks, result.output);
        CHECK(result.exit_code == 3);
        CHECK(work.read("hilt-out/report.json") == report);
    }
    const ProcessResult result = work.hilt({"mcdc", "wide.v", "--fail-under", "100"});
    INFO(result.output);
    CHECK(result.ok());
}

}  // namespace
}  // namespace hilt::testing
