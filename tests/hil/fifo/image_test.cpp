// Whole images, I/O cells and PLL included, between the host's stream and a USB chip that takes no time.

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "hil/bitstream/link_kind.hpp"
#include "hil/link/stream.hpp"
#include "hil/player/codec.hpp"
#include "sim/virtual_board/model/gateware.hpp"
#include "tests/hil/bitstream/designs.hpp"
#include "tests/hil/fifo/chip.hpp"
#include "tests/hil/fifo/sums.hpp"
#include "tests/support/workspace.hpp"

namespace hilt::testing {
namespace {

class SimulatedBoard final : public ByteLink {
public:
    explicit SimulatedBoard(const ImagePlan& plan) : chip(make_chip(link_of(plan), 1)), hz_(bus_hz(link_of(plan))) {
        const Workspace workspace;
        logic_ = emulator::load_gateware(exported(plan, workspace.path()), plan.board.clock_hz, {}, {});
    }

    void run(int cycles) {
        for (int i = 0; i < cycles; ++i, ++cycles_) {
            const auto pins = logic_->bus_cycle(chip->cycle(logic_->bus_pins()));
            if ((pins.activity & emulator::abi::stepped) != 0) ++steps;
        }
    }

    void send(std::span<const std::uint8_t> bytes) override {
        chip->outgoing.insert(chip->outgoing.end(), bytes.begin(), bytes.end());
    }

    void receive(Bytes& into, Deadline::Seconds wait) override {
        const Deadline::Seconds end = now() + wait;
        do run(64);
        while (chip->arrived.empty() && now() < end);
        into.insert(into.end(), chip->arrived.begin(), chip->arrived.end());
        chip->arrived.clear();
    }

    [[nodiscard]] Deadline::Seconds now() const override { return Deadline::Seconds(cycles_ / hz_); }
    [[nodiscard]] double bytes_per_second() const override { return 30e6; }
    [[nodiscard]] bool busy() const { return (logic_->bus_pins().activity & emulator::abi::busy) != 0; }

    std::unique_ptr<Chip> chip;
    std::uint64_t steps = 0;

private:
    static LinkKind link_of(const ImagePlan& plan) { return plan.board.usb.kind; }

    std::unique_ptr<emulator::Logic> logic_;
    double hz_;
    double cycles_ = 0;
};

Bytes read_bytes(Stream& stream, std::size_t size) {
    Bytes bytes;
    while (bytes.size() < size) stream.read(bytes);
    return bytes;
}

TEST_CASE("a 64-in, 64-out design runs at over 2 M steps a second through a FIFO link", "[slow]") {
    const Board board = load_board(GENERATE(std::string("glasgow"), ft232h_board_file().string()));
    CAPTURE(board.name);
    const ImagePlan plan = plan_image(board, accumulator(64), std::nullopt);
    CHECK(plan.buffer_bytes == 4096);
    SimulatedBoard link(plan);
    link.chip->enabled = false;
    link.run(5000);
    link.chip->enabled = true;
    Stream stream(link, 1);
    REQUIRE(stream.open(Deadline::Seconds(0.1)));
    const Identity identity = parse_identity(read_bytes(stream, identity_size));
    CHECK(identity.image == plan.id);
    CHECK(identity.fresh);

    constexpr std::size_t steps = 10'000;
    const Deadline::Seconds start = link.now();
    CHECK(gives_right_sums(stream, steps));
    const double steps_per_second = steps / (link.now() - start).count();
    CHECK(steps_per_second > 2e6);
    CHECK(link.steps == steps);
    CHECK(stream.statistics().recoveries == 0);

    // The chip's leaving the bus is no reset: the design keeps its state, and the image knows that it has run.
    link.run(2000);
    CHECK_FALSE(link.busy());
    link.chip->enabled = false;
    link.run(500);
    link.chip->enabled = true;
    REQUIRE(stream.open(Deadline::Seconds(0.1)));
    CHECK_FALSE(parse_identity(read_bytes(stream, identity_size)).fresh);
}

}  // namespace
}  // namespace hilt::testing
