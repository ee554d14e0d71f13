#include "sim/virtual_board/model/uart_bridge.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "sim/virtual_board/model/ftdi_device.hpp"
#include "sim/virtual_board/model/uart.hpp"

namespace hilt::emulator {
namespace {

constexpr double uart_slice_seconds = 50e-6;
constexpr double unconfigured_hz = 1e6;

class UartBridge final : public Bridge {
public:
    UartBridge(const std::string& serial, ConfigPort& port, const std::string& name)
        : chip_(ft2232h, PortType::uart, serial, port, name) {}

    [[nodiscard]] Identity identity() const override { return chip_.identity(); }
    std::optional<Bytes> control(const Setup& setup) override { return chip_.control(setup); }
    void submit(Transfer transfer) override { chip_.submit(std::move(transfer)); }
    void cancel(std::uint64_t id) override { chip_.cancel(id); }
    [[nodiscard]] bool has_finished() const override { return chip_.has_finished(); }
    std::vector<Transfer> take_finished() override { return chip_.take_finished(); }
    void advance(double real_time, double board_time) override { chip_.advance(real_time, board_time); }
    void unplug() override { chip_.unplug(); }
    [[nodiscard]] bool has_input() const override { return chip_.link().is_uart() && chip_.link().waiting() > 0; }

    Slice run(Logic* logic, FaultInjector& injector, std::unique_lock<std::mutex>& lock) override {
        Channel& channel = chip_.link();
        const double clock_hz = logic != nullptr ? logic->clock_hz() : unconfigured_hz;
        const double bits_per_cycle = channel.baud() / clock_hz;
        cycles_.resize(static_cast<std::size_t>(std::ceil(uart_slice_seconds * clock_hz)));

        const bool sent = transmitter_.drive(cycles_, bits_per_cycle, [&] {
            std::optional<std::uint8_t> byte;
            while (!byte && has_input() && !injector.dead()) byte = injector.pass(Direction::to_board, *channel.take());
            return byte;
        });
        lock.unlock();
        if (logic != nullptr) logic->run(cycles_);
        if (logic == nullptr) std::ranges::fill(cycles_, abi::tx_high);
        lock.lock();
        const bool received = receiver_.sample(cycles_, bits_per_cycle, [&](std::uint8_t byte, bool framing_error) {
            if (!channel.is_uart()) return;
            if (const auto arrived = injector.pass(Direction::to_host, byte)) channel.give(*arrived, framing_error);
        });

        Slice slice{static_cast<double>(cycles_.size()) / clock_hz, sent || received};
        for (std::size_t i = 0; i < cycles_.size(); ++i) slice.note(cycles_[i], static_cast<double>(i) / clock_hz);
        return slice;
    }

    void count(Statistics& statistics) const override {
        statistics.overruns = chip_.link().overruns();
        statistics.baud = chip_.link().baud();
    }

private:
    FtdiDevice chip_;
    UartTransmitter transmitter_;
    UartReceiver receiver_;
    Bytes cycles_;
};

}  // namespace

std::unique_ptr<Bridge> uart_bridge(const std::string& serial, ConfigPort& port, const std::string& name) {
    return std::make_unique<UartBridge>(serial, port, name);
}

}  // namespace hilt::emulator
