// The real loader, driver and libusb, in a program of their own, against a virtual Glasgow that executes the firmware.

#include <atomic>
#include <chrono>
#include <csignal>
#include <thread>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "firmware/fx2/image.hpp"
#include "firmware/fx2/requests.h"
#include "tests/hil/fx2/meddled_glasgow.hpp"
#include "tests/sim/virtual_board/stand_in/stand_in.hpp"
#include "tests/support/diagnoses.hpp"
#include "tests/support/workspace.hpp"

namespace hilt::testing {
namespace {

using namespace std::chrono_literals;
using Catch::Matchers::ContainsSubstring;
using Words = std::vector<std::string>;

constexpr std::size_t release_offset = 12;

struct Desk {
    [[nodiscard]] Command command(Words steps, const std::string& serial = "") const {
        steps.insert(steps.begin(), {HILT_FX2_CLIENT, serial});
        return on_testbed(testbed, steps);
    }
    [[nodiscard]] ProcessResult run(const Words& steps, const std::string& serial = "") const {
        return run_process(command(steps, serial));
    }
    [[nodiscard]] std::string failure_of(const Words& steps) const {
        const ProcessResult result = run(steps);
        CAPTURE(result.output);
        CHECK(result.exit_code == 3);
        return result.output;
    }
    fs::path plug_in() { return testbed.plug_in(glasgow); }

    Workspace workspace;
    /// Two whole requests, and one that ends in a short packet.
    Bytes bitstream = noise(2 * 4096 + 77);
    std::string file = workspace.write("design.bin", std::string(bitstream.begin(), bitstream.end()));
    emulator::Testbed testbed;
    std::shared_ptr<MeddledGlasgow> glasgow = std::make_shared<MeddledGlasgow>();
};

void hold_cpu(emulator::DeviceModel& device, bool held) {
    REQUIRE(device.control({0x40, 0xa0, 0xe600, 0, 1, {static_cast<std::uint8_t>(held)}}));
}

}  // namespace

TEST_CASE_METHOD(Desk, "a Glasgow is given the firmware and a bitstream, and keeps its serial number and revision") {
    plug_in();
    CHECK(run({"show", "start", "show", "echo", "1"}).output ==
          "1-1 C3-ONE 0033 virtual\nloaded\n1-1 C3-ONE 6833 virtual\nunconfigured\n");
    CHECK(run({"show", "start", "program", file, "echo", "1", "echo", "512", "echo", "150000"}, "C3-ONE").output ==
          "1-1 C3-ONE 6833 virtual\nrunning\nintact\nintact\nintact\n");
    CHECK(glasgow->programmed() == bitstream);
    CHECK(glasgow->board.statistics().wires.to_board == 150'513);
    CHECK(run({"restart", file, "echo", "2048"}).output == "intact\n");
    CHECK(glasgow->board.statistics().configurations == 2);
}

TEST_CASE_METHOD(Desk, "after a killed run, a Glasgow is neither reloaded nor reprogrammed, and its FIFOs are empty") {
    plug_in();
    CHECK(run({"start", "program", file, "die"}).signal == SIGKILL);
    CHECK(run({"start", "echo", "3000"}).output == "running\nintact\n");
    CHECK(glasgow->connection() == 2);
    CHECK(glasgow->board.statistics().configurations == 1);
}

TEST_CASE_METHOD(Desk, "another build of the firmware is replaced") {
    const std::span image = fx2_image();
    hold_cpu(*glasgow, true);
    REQUIRE(
        glasgow->control({0x40, 0xa0, 0, 0, static_cast<std::uint16_t>(image.size()), {image.begin(), image.end()}}));
    hold_cpu(*glasgow, false);
    for (const Deadline deadline(60s); glasgow->connection() != 2; std::this_thread::sleep_for(1ms))
        REQUIRE_FALSE(deadline.expired());
    glasgow->edit_identity = [](emulator::Identity& identity) { identity.descriptors[release_offset] = 0x31; };
    plug_in();
    CHECK(run({"start", "start", "show"}).output == "loaded\nrunning\n1-1  6831 virtual\n");
    CHECK(glasgow->connection() == 3);
}

TEST_CASE_METHOD(Desk, "a load that was cut short, with the CPU stopped, is done again", "[slow]") {
    plug_in();
    REQUIRE(run({"start"}).ok());
    hold_cpu(*glasgow, true);
    CHECK(run({"start", "program", file, "echo", "10"}).output == "loaded\nintact\n");
}

TEST_CASE_METHOD(Desk, "firmware that reads back wrongly is never started, and other firmware gets no request") {
    glasgow->edit_request = [](emulator::Setup& setup) {
        if (setup.value == 0x400 && !setup.data.empty()) setup.data[0x23] ^= 0x10;
    };
    plug_in();
    CHECK_THAT(failure_of({"start"}), Diagnoses("[firmware-lost] 0x0423"));
    CHECK(glasgow->requests() == std::set{0xa0});
    CHECK(glasgow->connection() == 1);
}

TEST_CASE_METHOD(Desk, "a Glasgow of another revision is left alone") {
    const auto [revision, message] = GENERATE(table<std::uint8_t, std::string>(
        {{0x20, "[wrong-revision] B0"}, {0x40, "[wrong-revision] D0"}, {0x00, "[wrong-revision] which revision"}}));
    glasgow->edit_identity = [revision](emulator::Identity& identity) {
        identity.descriptors[release_offset] = revision;
    };
    plug_in();
    CHECK_THAT(failure_of({"start"}), Diagnoses(message));
    CHECK(glasgow->requests().empty());
}

TEST_CASE_METHOD(Desk, "a Glasgow that may not be programmed is given no firmware") {
    plug_in();
    CHECK_THAT(failure_of({"no-program"}), ContainsSubstring("firmware") && ContainsSubstring("--no-program"));
    CHECK(glasgow->requests().empty());
}

TEST_CASE_METHOD(Desk, "of two Glasgows, the one that was loaded is found again") {
    plug_in();
    const auto other = std::make_shared<MeddledGlasgow>("TWO");
    testbed.plug_in(other);
    CHECK_THAT(failure_of({"start"}), ContainsSubstring("serial C3-ONE") && ContainsSubstring("serial C3-TWO"));
    CHECK(run({"start"}, "C3-ONE").output == "loaded\n");
    CHECK(other->requests().empty());
    CHECK(run({"start", "show", "program", file}, "C3-TWO").output == "loaded\n1-2 C3-TWO 6833 virtual\n");
    CHECK(glasgow->programmed().empty());
    CHECK(other->programmed() == bitstream);
}

TEST_CASE_METHOD(Desk, "a virtual Glasgow stays virtual under the firmware's product string") {
    glasgow->edit_identity = [](emulator::Identity& identity) {
        if (identity.descriptors[release_offset + 1] == fx2_release_mark) identity.product = "hilt FIFO link";
    };
    plug_in();
    CHECK_THAT(run({"start", "show"}).output, ContainsSubstring("6833 virtual"));
}

TEST_CASE_METHOD(Desk, "a Glasgow that does not come back is an error", "[slow]") {
    glasgow->stays_away = true;
    plug_in();
    CHECK_THAT(failure_of({"start"}), Diagnoses("[board-lost] 1-1"));
}

TEST_CASE_METHOD(Desk, "the loader waits for udev to give the permission") {
    // The version is withheld until the permission is gone, so the loader cannot get ahead.
    const auto is_withheld = std::make_shared<std::atomic<bool>>(true);
    glasgow->edit_request = [is_withheld](emulator::Setup& setup) {
        if (setup.request == fx2_get_version && *is_withheld) setup.request = 0xff;
    };
    const fs::path node = plug_in().replace_filename("003");
    Process loader(command({"start"}));
    while (!glasgow->requests().contains(fx2_get_version)) REQUIRE_FALSE(loader.wait(Deadline(5ms)));
    fs::permissions(node, fs::perms::none);
    REQUIRE_FALSE(loader.wait(Deadline(300ms)));
    *is_withheld = false;
    fs::permissions(node, fs::perms::owner_all);
    CHECK(loader.wait(Deadline()).value().output == "loaded\n");
}

TEST_CASE_METHOD(Desk, "a Glasgow that may not be opened points to the udev rule") {
    fs::permissions(plug_in(), fs::perms::none);
    CHECK_THAT(failure_of({"show", "start"}), ContainsSubstring("C3-ONE") && ContainsSubstring("board list --udev"));
}

TEST_CASE_METHOD(Desk, "a Glasgow that another program is using is not loaded") {
    plug_in();
    const fs::path ready = workspace.path() / "ready";
    const bool has_firmware = GENERATE(false, true);
    Process holder(command({has_firmware ? "start" : "show", "hold", ready}));
    while (!fs::exists(ready)) REQUIRE_FALSE(holder.wait(Deadline(10ms)));
    CHECK_THAT(failure_of({"start"}), Diagnoses("[board-busy]"));
    CHECK(glasgow->connection() == (has_firmware ? 2 : 1));
    holder.stop();
    CHECK(run({"start"}).output == (has_firmware ? "running\n" : "loaded\n"));
}

TEST_CASE_METHOD(Desk, "a bitstream that leaves CDONE low is an error") {
    glasgow->refuses_bitstreams = true;
    plug_in();
    CHECK_THAT(failure_of({"start", "program", file}), Diagnoses("[not-configured] design.bin"));
    CHECK(run({"echo", "1"}).output == "unconfigured\n");
}

TEST_CASE_METHOD(Desk, "a Glasgow at full speed is refused") {
    glasgow->edit_identity = [](emulator::Identity& identity) {
        if (identity.descriptors[release_offset + 1] != fx2_release_mark) return;
        // The last descriptor is the IN endpoint's.
        identity.descriptors.end()[-3] = 64;
        identity.descriptors.end()[-2] = 0;
    };
    plug_in();
    CHECK_THAT(failure_of({"start", "echo", "1"}), Diagnoses("[slow-usb]"));
}

TEST_CASE_METHOD(Desk, "an unplugged Glasgow ends a wait that has no limit") {
    testbed.plug_in(std::make_shared<MeddledGlasgow>("ONE", Words{"unplug:3000"}));
    CHECK_THAT(failure_of({"start", "program", file, "echo", "50000"}), Diagnoses("[unplugged]"));
}

}  // namespace hilt::testing
