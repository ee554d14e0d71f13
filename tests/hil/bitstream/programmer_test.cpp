// A script stands in for openFPGALoader here. The real one runs in the tests of the virtual board.

#include "hil/bitstream/programmer.hpp"

#include <cstdlib>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <fmt/format.h>

#include "tests/support/diagnoses.hpp"
#include "tests/support/workspace.hpp"

namespace hilt::testing {
namespace {

using Catch::Matchers::ContainsSubstring;

/// Makes a workspace all of PATH while it lives.
class Bench {
public:
    Bench() { setenv("PATH", workspace_.path().c_str(), 1); }
    Bench(const Bench&) = delete;
    Bench& operator=(const Bench&) = delete;
    ~Bench() { setenv("PATH", path_.c_str(), 1); }

    void install_loader(const std::string& says) const {
        const std::string script = fmt::format("#!/bin/sh\nprintf '%s ' \"$@\" >\"$0.log\"\necho '{}'\n", says);
        fs::permissions(workspace_.write("openFPGALoader", script), fs::perms::owner_all);
    }
    [[nodiscard]] std::string arguments() const { return workspace_.read("openFPGALoader.log"); }
    [[nodiscard]] fs::path bitstream() const { return workspace_.write("-FAIL.bin", "bits"); }

private:
    std::string path_ = std::getenv("PATH");
    Workspace workspace_;
};

const UsbAddress address{.bus = 3, .device = 17};

TEST_CASE("the loader is given exactly one device, and a restart writes no flash") {
    const Bench bench;
    bench.install_loader("Wait for CDONE DONE");
    program_board(load_board("icestick"), address, bench.bitstream());
    CHECK(bench.arguments() == "--board ice40_generic --busdev-num 3:17 --write-flash hilt.bin ");
    restart_board(load_board("icestick"), address, bench.bitstream());
    CHECK_THAT(bench.arguments(), ContainsSubstring("--dump-flash") && !ContainsSubstring("--write"));
    restart_board(load_board("hx8k-breakout"), address, bench.bitstream());
    CHECK_THAT(bench.arguments(), ContainsSubstring("--write-sram"));
    CHECK_THAT(error_from([&] { program_board(load_board("icestick"), {}, bench.bitstream()); }).what(),
               Diagnoses("[no-usb-address]"));
}

TEST_CASE("a separate programmer is not given the link's USB address") {
    const Bench bench;
    bench.install_loader("Wait for CDONE DONE");
    Board board = load_board("icestick");
    board.loader_is_separate = true;
    program_board(board, address, bench.bitstream());
    CHECK(bench.arguments() == "--board ice40_generic --write-flash hilt.bin ");
}

TEST_CASE("a loader that fails and yet exits with 0 is an error") {
    const Bench bench;
    for (const char* says : {"Wait for CDONE FAIL", "Parse file DONE"}) {
        bench.install_loader(says);
        const Error error = error_from([&] { program_board(load_board("icestick"), address, bench.bitstream()); });
        CHECK(error.status() == ExitStatus::tool_failed);
        CHECK(error.diagnostic().detail == says);
    }
}

TEST_CASE("a missing tool is named with its package") {
    const Bench bench;
    const Error error = error_from([&] { program_board(load_board("icestick"), address, bench.bitstream()); });
    CHECK(error.status() == ExitStatus::tool_failed);
    CHECK_THAT(error.diagnostic().hint, ContainsSubstring("Debian package openfpgaloader"));
}

}  // namespace
}  // namespace hilt::testing
