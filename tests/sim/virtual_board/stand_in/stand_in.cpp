#include "tests/sim/virtual_board/stand_in/stand_in.hpp"

#include <algorithm>
#include <deque>
#include <random>
#include <thread>
#include <utility>

#include "sim/virtual_board/model/uart.hpp"

namespace hilt::testing {
namespace {

class ComplementingLogic final : public emulator::Logic {
public:
    [[nodiscard]] double clock_hz() const override { return 48e6; }

    void run(std::span<std::uint8_t> cycles) override {
        constexpr double bits_per_cycle = 0.25;
        receiver_.sample(cycles, bits_per_cycle, [&](std::uint8_t byte, bool) { answers_.push_back(byte ^ 0xff); });
        transmitter_.drive(cycles, bits_per_cycle, [&]() -> std::optional<std::uint8_t> {
            if (answers_.empty()) return std::nullopt;
            const std::uint8_t byte = answers_.front();
            answers_.pop_front();
            return byte;
        });
    }

private:
    emulator::UartReceiver receiver_;
    emulator::UartTransmitter transmitter_;
    std::deque<std::uint8_t> answers_;
};

}  // namespace

std::unique_ptr<emulator::Logic> complementing_logic() {
    return std::make_unique<ComplementingLogic>();
}

std::shared_ptr<emulator::VirtualBoard> complementing_board(const std::vector<std::string>& faults,
                                                            const std::string& serial) {
    auto board = std::make_shared<emulator::VirtualBoard>(
        emulator::BoardOptions{.loader = [](const auto&...) { return complementing_logic(); },
                               .faults = emulator::parse_faults(faults),
                               .serial = serial,
                               .flash = {1}});
    while (!board->configured()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    return board;
}

Bytes noise(std::size_t count) {
    Bytes bytes(count);
    std::ranges::generate(bytes, [random = std::mt19937(1)]() mutable { return static_cast<std::uint8_t>(random()); });
    return bytes;
}

Command on_testbed(const emulator::Testbed& testbed, std::vector<std::string> arguments) {
    return {.arguments = std::move(arguments), .environment = testbed.environment()};
}

}  // namespace hilt::testing
