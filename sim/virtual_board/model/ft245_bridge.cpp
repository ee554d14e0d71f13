// The FPGA runs in short stretches without the board's lock. For each, the pins get the bytes and the room that they
// could use, and afterwards the chip's buffers and USB catch up. A programmer's transfers take no board time.

#include "sim/virtual_board/model/ft245_bridge.hpp"

#include <algorithm>
#include <utility>

#include "hil/bitstream/link_kind.hpp"
#include "sim/virtual_board/model/ft245_bus.hpp"
#include "sim/virtual_board/model/ftdi_device.hpp"
#include "sim/virtual_board/model/high_speed_bus.hpp"

namespace hilt::emulator {
namespace {

constexpr double cycle_seconds = 1 / bus_hz(LinkKind::ft245);
constexpr std::size_t stretch_cycles = 120;
constexpr std::size_t slice_cycles = 25 * stretch_cycles;
/// A request takes no board time, but the FPGA must see that CLKOUT stopped between two. In stretches.
constexpr int shortest_stop = 4;
constexpr std::uint8_t in_endpoint = 0x81;
constexpr std::uint8_t out_endpoint = 0x02;

class Ft245Bridge final : public Bridge, private BulkEndpoints {
public:
    Ft245Bridge(FtdiPart part, const std::string& serial, ConfigPort& port, const std::string& name)
        : chip_(part, PortType::fifo, serial, port, name), port_(&port) {}

    [[nodiscard]] Identity identity() const override { return chip_.identity(); }
    [[nodiscard]] std::uint64_t connection() const override { return error_.empty() ? 1 : 0; }

    std::optional<Bytes> control(const Setup& setup) override {
        const bool was_clocked = chip_.is_sync_fifo();
        std::optional<Bytes> reply = chip_.control(setup);
        if (was_clocked && !chip_.is_sync_fifo()) stopped_stretches_owed_ = shortest_stop;
        return reply;
    }

    void submit(Transfer transfer) override {
        const bool is_channel_a = transfer.endpoint == in_endpoint || transfer.endpoint == out_endpoint;
        if (is_channel_a && !chip_.link().is_mpsse() && !chip_.is_unplugged()) {
            usb_.submit(std::move(transfer));
        } else {
            chip_.submit(std::move(transfer));
        }
    }

    void cancel(std::uint64_t id) override {
        usb_.cancel(id);
        chip_.cancel(id);
    }

    [[nodiscard]] bool has_finished() const override { return usb_.has_finished() || chip_.has_finished(); }

    std::vector<Transfer> take_finished() override {
        std::vector<Transfer> finished = usb_.take_finished();
        for (Transfer& transfer : chip_.take_finished()) finished.push_back(std::move(transfer));
        return finished;
    }

    void advance(double real_time, double board_time) override {
        // During a slice the board's own time is still that of its start.
        now_ = std::max(now_, board_time);
        chip_.advance(real_time, now_);
        usb_.advance(now_, *this);
    }

    void unplug() override {
        usb_.fail_all(Outcome::unplugged);
        chip_.unplug();
    }

    [[nodiscard]] bool has_input() const override {
        if (chip_.is_unplugged()) return false;
        const bool can_cross = chip_.is_sync_fifo() && port_->configured() && chip_.link().waiting() > 0;
        return can_cross || stopped_stretches_owed_ > 0 || clocked_ != chip_.is_sync_fifo() || usb_.is_busy();
    }

    Slice run(Logic* logic, FaultInjector& injector, std::unique_lock<std::mutex>& lock) override {
        Slice slice{slice_cycles * cycle_seconds};
        const double start = now_;
        for (std::size_t cycle = 0; cycle < slice_cycles; cycle += stretch_cycles) {
            clocked_ = has_clock();
            stopped_stretches_owed_ = std::max(stopped_stretches_owed_ - 1, 0);
            if (logic != nullptr && error_.empty()) {
                lend(injector);
                lock.unlock();
                const std::string broken = run_stretch(*logic, cycle, slice);
                lock.lock();
                if (!broken.empty()) give_up(broken);
                slice.was_active = take_back(injector) || slice.was_active;
            }
            now_ = start + static_cast<double>(cycle + stretch_cycles) * cycle_seconds;
            usb_.advance(now_, *this);
        }
        return slice;
    }

    void count(Statistics& statistics) const override {
        statistics.overruns = chip_.link().overruns();
        statistics.chip_error = error_;
    }

private:
    [[nodiscard]] Answer poll(std::uint8_t endpoint) const override {
        const Channel& channel = chip_.link();
        if (channel.is_mpsse()) return {};
        const std::size_t size = endpoint == in_endpoint ? channel.ready(now_) : 0;
        // The chip cannot know a packet's length in advance, so it needs room for a whole one.
        const bool ready = endpoint == in_endpoint ? size > 0 : channel.has_room_for(Channel::packet_size + lent_);
        return {ready ? Answer::Kind::ready : Answer::Kind::nak, size};
    }

    void receive(std::uint8_t /*endpoint*/, std::span<const std::uint8_t> packet) override {
        chip_.link().accept(packet);
    }

    std::optional<Bytes> send(std::uint8_t /*endpoint*/) override { return chip_.link().send(now_); }

    [[nodiscard]] bool has_clock() const { return chip_.is_sync_fifo() && stopped_stretches_owed_ == 0; }

    void lend(FaultInjector& injector) {
        Channel& channel = chip_.link();
        follow_purges();
        while (clocked_ && !injector.dead() && pins_.to_fpga.size() < stretch_cycles && channel.waiting() > 0) {
            if (const auto byte = injector.pass(Direction::to_board, *channel.take())) pins_.to_fpga.push_back(*byte);
        }
        lent_ = pins_.to_fpga.size();
        pins_.room = injector.dead() ? 0 : channel.room();
    }

    /// Returns the rule that the FPGA broke, if any.
    std::string run_stretch(Logic& logic, std::size_t first_cycle, Slice& slice) try {
        // An FPGA that waits to write is not at work, or the board would never sleep after a killed run.
        const std::uint8_t counted = clocked_ && pins_.room > 0 ? abi::busy | abi::stepped : abi::stepped;
        abi::FpgaPins fpga = logic.bus_pins();
        for (std::size_t cycle = first_cycle; cycle < first_cycle + stretch_cycles; ++cycle) {
            fpga = logic.bus_cycle(clocked_ ? pins_.cycle(fpga) : pins_.stopped_cycle(fpga));
            slice.note(fpga.activity & counted, static_cast<double>(cycle) * cycle_seconds);
        }
        return {};
    } catch (const BrokenRule& rule) {
        return rule.what();
    }

    /// A real chip would go on, and the protocol might hide the damage. This one leaves the bus, so that the run fails.
    void give_up(const std::string& error) {
        error_ = error;
        complain(error);
        unplug();
    }

    /// Says whether any byte crossed the pins.
    bool take_back(FaultInjector& injector) {
        const bool crossed = pins_.to_fpga.size() < lent_ || !pins_.to_host.empty();
        Channel& channel = chip_.link();
        follow_purges();
        // In another mode the buffer is not the FIFO's.
        if (!has_clock()) pins_.to_host.clear();
        for (const std::uint8_t byte : pins_.to_host) {
            if (const auto arrived = injector.pass(Direction::to_host, byte)) channel.give(*arrived);
        }
        pins_.to_host.clear();
        if (std::exchange(pins_.send_immediate, false)) channel.flush();
        lent_ = pins_.to_fpga.size();
        return crossed;
    }

    /// What the pins hold is still in the chip's buffer.
    void follow_purges() {
        const std::uint64_t purges = chip_.link().purges_from_host();
        if (std::exchange(purges_, purges) != purges) pins_.to_fpga.clear();
    }

    FtdiDevice chip_;
    const ConfigPort* port_;
    HighSpeedBus usb_;
    double now_ = 0;
    std::string error_;
    int stopped_stretches_owed_ = 0;
    std::size_t lent_ = 0;  ///< Bytes from the host that the pins hold.

    // Only `run` changes these.
    Ft245Bus pins_;
    bool clocked_ = false;
    std::uint64_t purges_ = 0;
};

}  // namespace

std::unique_ptr<Bridge> ft245_bridge(const UsbLink& usb, const std::string& serial, ConfigPort& port,
                                     const std::string& name) {
    return std::make_unique<Ft245Bridge>(usb.product == ft2232h.product ? ft2232h : ft232h, serial, port, name);
}

}  // namespace hilt::emulator
