// Which of the devices with an FT2232H's id is taken for a board.

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "tests/sim/virtual_board/stand_in/stand_in.hpp"
#include "tests/support/diagnoses.hpp"

namespace hilt {
namespace {

using Catch::Matchers::ContainsSubstring;

class Hub {
public:
    /// The first gets address 2 and port 1-1.
    void plug_in(const std::string& name, const std::string& serial) {
        testbed_.plug_in(
            std::make_shared<emulator::VirtualBoard>(emulator::BoardOptions{.serial = serial, .name = name}));
    }

    /// The address of the device that is taken for the board "Title" with these names, or the error.
    [[nodiscard]] std::string choice(std::vector<std::string> names, const std::string& serial = "") const {
        names.insert(names.begin(), {HILT_USB_CLIENT, "identify", serial});
        return run_process(testing::on_testbed(testbed_, names)).output;
    }

private:
    emulator::Testbed testbed_;
};

TEST_CASE("a board is found by its name among other devices, and another board's serial number changes nothing") {
    Hub hub;
    hub.plug_in("Digilent USB Device", "210319");
    CHECK_THAT(hub.choice({"iCEBreaker*"}), testing::Diagnoses("[no-board]") && ContainsSubstring("Digilent"));
    CHECK_THAT(hub.choice({"iCEBreaker*"}, "210319"), testing::Diagnoses("[no-board]"));
    CHECK_THAT(hub.choice({"Digilent"}), testing::Diagnoses("[no-board]"));
    hub.plug_in("iCEBreaker V1.0e", "ib1");
    CHECK(hub.choice({"other", "iCEBreaker*"}) == "3\n");
    CHECK(hub.choice({"Digilent USB Device"}) == "2\n");
}

TEST_CASE("a chip with FTDI's own name is taken only if the user names it, by its port if it has no serial number") {
    Hub hub;
    hub.plug_in("Dual RS232-HS", "");
    CHECK_THAT(hub.choice({"iCEBreaker*"}), ContainsSubstring("--serial usb:1-1"));
    hub.plug_in("Dual RS232-HS", "");
    CHECK(hub.choice({"iCEBreaker*"}, "usb:1-2") == "3\n");
}

TEST_CASE("a board without names is found by its title, or else needs its serial number") {
    Hub hub;
    hub.plug_in(R"(A\n instrument)", "A1");
    CHECK_THAT(hub.choice({}), ContainsSubstring("--serial A1") && ContainsSubstring("instrument"));
    CHECK(hub.choice({}, "A1") == "2\n");
    hub.plug_in("Title rev 2", "T1");
    CHECK(hub.choice({}) == "3\n");
}

}  // namespace
}  // namespace hilt
