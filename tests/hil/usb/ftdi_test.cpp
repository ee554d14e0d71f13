#include "hil/usb/ftdi.hpp"

#include <catch2/catch_test_macros.hpp>

#include "sim/virtual_board/model/channel.hpp"
#include "tests/support/diagnoses.hpp"
#include "tests/support/workspace.hpp"

namespace hilt {

TEST_CASE("baud requests are those that libftdi sends") {
    const std::vector<std::pair<std::uint32_t, std::uint16_t>> captured{
        {12'000'000, 0}, {8'000'000, 1}, {6'000'000, 2}, {3'000'000, 4}, {115'200, 0xc068}};
    for (const auto& [baud, value] : captured) {
        CAPTURE(baud);
        CHECK(baud_setting(FtdiChip::ft2232h, 1, baud).value == value);
        CHECK(baud_setting(FtdiChip::ft2232h, 1, baud).index == 0x0202);
        CHECK(baud_setting(FtdiChip::ft232h, 0, baud).index == 0x0201);
    }
}

TEST_CASE("an FT231X divides 3 MHz") {
    CHECK(baud_setting(FtdiChip::ft231x, 0, 3'000'000).value == 0);
    CHECK(baud_setting(FtdiChip::ft231x, 0, 2'000'000).value == 1);
    CHECK(baud_setting(FtdiChip::ft231x, 0, 9600).value == 0x4138);
    CHECK(baud_setting(FtdiChip::ft231x, 0, 9600).index == 0x0001);
}

TEST_CASE("a rate that the chip cannot make within 2% is refused") {
    for (const std::uint32_t baud : {0U, 100U, 7'000'000U, 10'000'000U, 12'300'000U}) {
        CHECK(testing::error_from([&] { baud_setting(FtdiChip::ft2232h, 1, baud); }).status() ==
              ExitStatus::tool_failed);
    }
    CHECK_THROWS_AS(baud_setting(FtdiChip::ft231x, 0, 6'000'000), Error);
    CHECK(baud_setting(FtdiChip::ft2232h, 1, 11'800'000).actual == 12e6);
}

TEST_CASE("the emulated chip makes the rate that the driver expects") {
    for (std::uint32_t baud = 300; baud < 3'000'000; baud += baud / 7) {
        const BaudSetting setting = baud_setting(FtdiChip::ft2232h, 1, baud);
        emulator::Channel channel(1024);
        channel.request({0x40, 3, setting.value, setting.index});
        CHECK(channel.baud() == setting.actual);
    }
}

TEST_CASE("only channel A of an FT232H or FT2232H is a synchronous FIFO") {
    const auto refusal = [](std::uint16_t release, int channel) -> std::string {
        return testing::error_from([&] { check_has_sync_fifo(release, channel); }).what();
    };
    CHECK_NOTHROW(check_has_sync_fifo(0x0700, 0));
    CHECK_NOTHROW(check_has_sync_fifo(0x0900, 0));
    CHECK_THAT(refusal(0x0700, 1), testing::Diagnoses("[wrong-channel]"));
    // An FT2232D, an FT245R, an FT4232H and an FT231X.
    for (const std::uint16_t release : {0x0500, 0x0600, 0x0800, 0x1000}) {
        CHECK_THAT(refusal(release, 0), testing::Diagnoses("[wrong-chip]"));
    }
}

TEST_CASE("an EEPROM must set port A to 245 FIFO, whatever driver it names") {
    const auto refusal = [](FtdiChip chip, std::uint16_t word) -> std::string {
        return testing::error_from([&] { check_eeprom_selects_fifo(chip, word); }).what();
    };
    CHECK_NOTHROW(check_eeprom_selects_fifo(FtdiChip::ft232h, 0x0011));
    CHECK_NOTHROW(check_eeprom_selects_fifo(FtdiChip::ft2232h, 0x0909));
    CHECK_THAT(refusal(FtdiChip::ft232h, 0x0010), testing::Diagnoses("[bad-eeprom] to UART"));
    CHECK_THAT(refusal(FtdiChip::ft232h, 0x0008), testing::Diagnoses("[bad-eeprom] to FT1248"));
    CHECK_THAT(refusal(FtdiChip::ft2232h, 0x0108), testing::Diagnoses("[bad-eeprom] to UART"));
    CHECK_THAT(refusal(FtdiChip::ft2232h, 0x0004), testing::Diagnoses("[bad-eeprom] to CPU FIFO"));
    CHECK_THAT(refusal(FtdiChip::ft2232h, 0xffff), testing::Diagnoses("[bad-eeprom] blank"));
}

TEST_CASE("every packet of a transfer loses its two status bytes") {
    Bytes payload;
    append_payload(payload, Bytes{9, 9, 1, 2, 9, 9, 3, 4, 9, 9, 5}, 4);
    append_payload(payload, Bytes{9, 9, 6, 7, 9, 9}, 4);
    append_payload(payload, Bytes{9}, 4);
    CHECK(payload == Bytes{1, 2, 3, 4, 5, 6, 7});
}

}  // namespace hilt
