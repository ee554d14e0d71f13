// The device model, with no transport and no thread.

#include <catch2/catch_test_macros.hpp>

#include "sim/virtual_board/model/ftdi_device.hpp"
#include "sim/virtual_board/model/uart.hpp"
#include "tests/sim/virtual_board/stand_in/stand_in.hpp"

namespace hilt::emulator {
namespace {

struct Bench {
    ConfigPort port;
    FtdiDevice chip{ft2232h, PortType::uart, "S1", port};

    Bench() { chip.control({0x40, 11, 0x0200, 1}); }

    /// What the first transfer to finish has moved. Empty if none finishes.
    Bytes read(std::uint8_t endpoint, std::size_t size, double time) {
        chip.submit({.id = 1, .endpoint = endpoint, .data = Bytes(size)});
        chip.advance(time, time);
        std::vector<Transfer> finished = chip.take_finished();
        chip.cancel(1);
        chip.take_finished();
        if (finished.empty()) return {};
        finished[0].data.resize(finished[0].moved);
        return finished[0].data;
    }

    Bytes mpsse(Bytes commands) {
        commands.push_back(0x87);
        chip.submit({.endpoint = 0x02, .data = commands});
        chip.advance(0, 0);
        chip.take_finished();
        const Bytes packet = read(0x81, 512, 0);
        return packet.empty() ? packet : Bytes(packet.begin() + 2, packet.end());
    }

    /// One flash command, with the FPGA held in reset.
    Bytes spi(const Bytes& out) {
        Bytes commands{0x80, 0x00, 0x93, 0x31, static_cast<std::uint8_t>(out.size() - 1), 0};
        commands.insert(commands.end(), out.begin(), out.end());
        commands.insert(commands.end(), {0x80, 0x10, 0x93});
        return mpsse(commands);
    }
};

}  // namespace

TEST_CASE("the descriptors are an FT2232H's") {
    Bench bench;
    CHECK(bench.chip.control({0x80, 6, 0x0100, 0, 18}) ==
          Bytes{18, 1, 0, 2, 0, 0, 0, 64, 0x03, 0x04, 0x10, 0x60, 0, 7, 1, 2, 3, 1});
    CHECK(bench.chip.control({0x80, 6, 0x0200, 0, 255})->size() == 55);
    CHECK(bench.chip.control({0x80, 6, 0x0303, 0, 255}) == Bytes{6, 3, 'S', 0, '1', 0});
    CHECK_FALSE(bench.chip.control({0x80, 6, 0x0304, 0, 255}));
}

TEST_CASE("a full packet leaves at once, and the rest when the latency timer runs out") {
    Bench bench;
    bench.chip.control({0x40, 9, 2, 2});
    for (int i = 0; i < 515; ++i) bench.chip.link().give(7);
    CHECK(bench.read(0x83, 512, 0).size() == 512);
    CHECK(bench.read(0x83, 512, 0.0019).empty());
    CHECK(bench.read(0x83, 512, 0.0021) == Bytes{0x32, 0x60, 7, 7, 7, 7, 7});
    CHECK(bench.read(0x83, 512, 0.0042) == Bytes{0x32, 0x60});
}

TEST_CASE("a full buffer loses bytes from the FPGA, and holds back those from the host") {
    Bench bench;
    for (int i = 0; i < 4100; ++i) bench.chip.link().give(7);
    const Bytes packets = bench.read(0x83, 4096, 0);
    CHECK(packets.at(1) == 0x62);
    CHECK(packets.at(513) == 0x60);
    CHECK(bench.chip.link().overruns() == 4);

    bench.chip.submit({.endpoint = 0x04, .data = Bytes(5000)});
    bench.chip.advance(0, 0);
    CHECK(bench.chip.link().waiting() == 4096);
    CHECK_FALSE(bench.chip.has_finished());
    bench.chip.control({0x40, 0, 1, 2});
    bench.chip.advance(0, 0);
    CHECK(bench.chip.link().waiting() == 904);
}

TEST_CASE("the flash clears bits only when enabled, and sets them only by erasing") {
    Bench bench;
    CHECK(bench.mpsse({0xaa}) == Bytes{0xfa, 0xaa});
    CHECK(bench.spi({0x9f, 0, 0, 0}) == Bytes{0xff, 0xef, 0x40, 0x16});
    const auto first_byte = [&] { return bench.spi({0x03, 0, 1, 0, 0}).at(4); };
    bench.spi({0x02, 0, 1, 0, 0x00});
    CHECK(first_byte() == 0xff);
    for (const std::uint8_t value : Bytes{0x3c, 0x0f}) {
        bench.spi({0x06});
        bench.spi({0x02, 0, 1, 0, value});
    }
    CHECK(first_byte() == 0x0c);
    bench.spi({0x06});
    bench.spi({0x20, 0, 2, 0});
    CHECK(first_byte() == 0xff);
    CHECK(bench.port.flash().erases() == 1);
}

TEST_CASE("a look at CDONE is answered only when the load is over") {
    for (const bool works : {true, false}) {
        Bench bench;
        // An erased flash gives nothing to load.
        bench.mpsse({0x80, 0x10, 0x93});
        CHECK(bench.mpsse({0x80, 0x90, 0x93, 0x81}) == Bytes{0xbc});
        bench.spi({0x06});
        bench.spi({0x02, 0, 0, 0, 0x7e});
        CHECK(bench.mpsse({0x80, 0x10, 0x93, 0x81}) == Bytes{0x3c});
        CHECK(bench.mpsse({0x80, 0x90, 0x93, 0x81}).empty());
        CHECK(bench.port.take_bitstream());
        CHECK(bench.mpsse({}).empty());
        CHECK(bench.port.loaded(works));
        CHECK(bench.mpsse({}).at(0) == (works ? 0xfc : 0xbc));
    }
}

TEST_CASE("a reset makes the load before it pointless") {
    ConfigPort port({1});
    CHECK(port.take_bitstream());
    port.drive(0, ConfigPort::creset_pin);
    CHECK_FALSE(port.loaded(true));
    CHECK_FALSE(port.configured());
}

TEST_CASE("a UART bears 3% of difference in rate, and not 10%") {
    const Bytes sent = testing::noise(200);
    const auto carry = [&](double ratio) {
        Bytes wire(40'000);
        auto next = sent.begin();
        UartTransmitter().drive(wire, ratio / 16,
                                [&] { return next == sent.end() ? std::nullopt : std::optional(*next++); });
        Bytes received;
        UartReceiver().sample(wire, 1.0 / 16, [&](std::uint8_t byte, bool) { received.push_back(byte); });
        return received;
    };
    CHECK(carry(0.97) == sent);
    CHECK(carry(1.03) == sent);
    CHECK(carry(1.1) != sent);
}

}  // namespace hilt::emulator
