#include <algorithm>
#include <random>
#include <set>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "hil/core/error.hpp"
#include "sim/virtual_board/usbredir/announcement.hpp"
#include "tests/kernel/bench.hpp"
#include "tests/support/diagnoses.hpp"

using namespace hilt;
using namespace hilt::testing;
using Catch::Matchers::ContainsSubstring;

namespace {

/// The fields of a request, and then its data.
std::string text_of(const Transfer& transfer) {
    const emulator::Setup& setup = transfer.setup.value();
    return fmt::format("{:02x} {:02x} {:04x} {:04x} {:04x} {:02x}", setup.type, setup.request, setup.value, setup.index,
                       setup.length, fmt::join(setup.data, ""));
}

void send_bulk(Guest& guest, std::uint64_t id, std::uint8_t endpoint, std::size_t length, Bytes data = {}) {
    usb_redir_bulk_packet_header header{.endpoint = endpoint,
                                        .length = static_cast<std::uint16_t>(length),
                                        .length_high = static_cast<std::uint16_t>(length >> 16U)};
    guest.send(usbredirparser_send_bulk_packet, id, &header, data.data(), static_cast<int>(data.size()));
}

}  // namespace

TEST_CASE("the device answers the standard requests that the protocol has messages for") {
    Bench bench;
    auto& [sockets, device, guest, server, greeting] = bench;
    CHECK(greeting == "connect 1234:5601 release 0701 speed 2");
    CHECK(guest.interfaces == "fe");
    const auto answer = [&](const std::string& expected, Outcome outcome, Bytes reply = {}) {
        const Transfer transfer = bench.device.next();
        CHECK(text_of(transfer) == expected);
        bench.device.finish(transfer, outcome, std::move(reply));
        return bench.guest.next();
    };

    usb_redir_set_configuration_header configuration{1};
    guest.send(usbredirparser_send_set_configuration, 1, &configuration);
    CHECK(answer("00 09 0001 0000 0000 ", Outcome::done) == "1: status 0 configuration 1");
    guest.send(usbredirparser_send_get_configuration, 2);
    CHECK(answer("80 08 0000 0000 0001 ", Outcome::done, {7}) == "2: status 0 configuration 7");
    guest.send(usbredirparser_send_get_configuration, 3);
    CHECK(answer("80 08 0000 0000 0001 ", Outcome::done) == "3: status 3 configuration 0");

    usb_redir_set_alt_setting_header setting{0, 1};
    guest.send(usbredirparser_send_set_alt_setting, 4, &setting);
    CHECK(answer("01 0b 0001 0000 0000 ", Outcome::stalled) == "4: status 4 setting 1");
    CHECK(guest.endpoints.empty());
    guest.send(usbredirparser_send_set_alt_setting, 5, &setting);
    CHECK(answer("01 0b 0001 0000 0000 ", Outcome::done) == "5: status 0 setting 1");
    CHECK(guest.interfaces == "ff");
    CHECK(guest.endpoints == "[2]=512[22]=512");

    guest.send(usbredirparser_send_reset);
    usb_redir_get_alt_setting_header interface{3};
    guest.send(usbredirparser_send_get_alt_setting, 6, &interface);
    CHECK(answer("81 0a 0000 0003 0001 ", Outcome::done, {2}) == "6: status 0 setting 2");
    CHECK(device.resets == 1);
    CHECK(guest.endpoints.empty());
}

TEST_CASE("control transfers carry their data each way, and their stalls") {
    Bench bench;
    Bytes data{0xab, 0xcd};
    usb_redir_control_packet_header write{0, 0xa0, 0x40, 0, 0xe600, 5, 2};
    bench.guest.send(usbredirparser_send_control_packet, 1, &write, data.data(), 2);
    const Transfer written = bench.device.next();
    CHECK(text_of(written) == "40 a0 e600 0005 0002 abcd");
    bench.device.finish(written, Outcome::done, data);
    CHECK(bench.guest.next() == "1: status 0 length 2");

    usb_redir_control_packet_header read{0x80, 6, 0x80, 0, 0x0300, 0, 255};
    bench.guest.send(usbredirparser_send_control_packet, 2, &read, nullptr, 0);
    bench.device.finish(bench.device.next(), Outcome::done, {4, 3, 9, 4});
    CHECK(bench.guest.next() == "2: status 0 length 4");
    CHECK(bench.guest.data == Bytes{4, 3, 9, 4});
    bench.guest.send(usbredirparser_send_control_packet, 3, &read, nullptr, 0);
    bench.device.finish(bench.device.next(), Outcome::stalled);
    CHECK(bench.guest.next() == "3: status 4 length 0");
}

TEST_CASE("bulk transfers of any length cross unchanged") {
    Bench bench;
    std::mt19937 random(1);
    for (const std::size_t length : {0, 1, 512, 65535, 65536, 400'000}) {
        Bytes data(length);
        std::ranges::generate(data, [&] { return static_cast<std::uint8_t>(random()); });
        send_bulk(bench.guest, 1, 0x86, length + 512);
        send_bulk(bench.guest, 2, 0x02, length, data);
        const Transfer in = bench.device.next();
        const Transfer out = bench.device.next();
        CHECK(in.endpoint == 0x86);
        CHECK(in.data.size() == length + 512);
        bench.device.finish(out, Outcome::done, out.data);
        bench.device.finish(in, Outcome::done, out.data);
        bench.guest.data.clear();
        CHECK(bench.guest.next() == fmt::format("2: status 0 length {}", length));
        CHECK(bench.guest.next() == fmt::format("1: status 0 length {}", length));
        CHECK((bench.guest.data == data));
    }
    send_bulk(bench.guest, 3, 0x86, 1);
    bench.device.finish(bench.device.next(), Outcome::overflowed, {1});
    CHECK(bench.guest.next() == "3: status 6 length 1");
}

TEST_CASE("an id that comes again after a cancel is another transfer") {
    Bench bench;
    std::set<std::uint64_t> ids;
    std::vector<Transfer> transfers;
    for (int i = 0; i < 2; ++i) {
        send_bulk(bench.guest, 9, 0x86, 512);
        bench.guest.send(usbredirparser_send_cancel_data_packet, 9);
        transfers.push_back(bench.device.next());
        CHECK(ids.insert(transfers.back().id).second);
        CHECK(bench.device.next().id == transfers.back().id);
    }
    for (const Transfer& transfer : transfers) {
        bench.device.finish(transfer, Outcome::cancelled);
        CHECK(bench.guest.next() == "9: status 1 length 0");
    }
}

TEST_CASE("a device that leaves the bus is disconnected after its last answer, and may come back as another") {
    Bench bench;
    send_bulk(bench.guest, 1, 0x86, 512);
    send_bulk(bench.guest, 2, 0x86, 512);
    bench.device.finish(bench.device.next(), Outcome::done, {5});
    const Transfer orphan = bench.device.next();
    bench.device.number = 2;
    CHECK(bench.guest.next() == "1: status 0 length 1");
    CHECK(bench.guest.next() == "disconnect");
    CHECK_THAT(bench.guest.next(), ContainsSubstring("connect 1234:5602"));

    bench.device.finish(orphan, Outcome::done, {6});
    send_bulk(bench.guest, 3, 0x86, 512);
    bench.device.finish(bench.device.next(), Outcome::unplugged);
    bench.device.number = 0;
    CHECK(bench.guest.next() == "disconnect");
    bench.device.number = 3;
    CHECK_THAT(bench.guest.next(), ContainsSubstring("connect 1234:5603"));
}

TEST_CASE("serving ends when the guest closes, and fails when it asks for the impossible") {
    Bench bench;
    SECTION("closed") {
        shutdown(bench.sockets[0], SHUT_RDWR);
        CHECK_NOTHROW(bench.server.get());
    }
    SECTION("an interrupt endpoint") {
        usb_redir_start_interrupt_receiving_header header{0x81};
        bench.guest.send(usbredirparser_send_start_interrupt_receiving, 1, &header);
        CHECK_THROWS_WITH(bench.server.get(), Diagnoses("[not-modelled]"));
    }
    SECTION("a message of no known type") {
        const usb_redir_header header{.type = 99};
        REQUIRE(write(bench.sockets[0], &header, sizeof header) == sizeof header);
        CHECK_THROWS_WITH(bench.server.get(), Diagnoses("[usbredir-broken]"));
    }
}

TEST_CASE("descriptors that are cut short, or of length 0, are refused") {
    const Bytes whole = descriptors_of(1);
    const std::set<std::size_t> boundaries{18, 27, 36, 45, 52};
    for (std::size_t size = 0; size < whole.size(); ++size) {
        Bytes bytes = whole;
        if (boundaries.contains(size)) {
            bytes[size] = 0;
        } else {
            bytes.resize(size);
        }
        CHECK_THROWS_WITH(emulator::announcement_of(bytes, {}), Diagnoses("[bad-descriptors]"));
    }
}
