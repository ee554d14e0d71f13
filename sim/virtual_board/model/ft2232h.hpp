#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sim/virtual_board/model/channel.hpp"
#include "sim/virtual_board/model/config_port.hpp"
#include "sim/virtual_board/model/mpsse.hpp"

namespace hilt::emulator {

/// The chip, with channel A on the configuration port and channel B left to the caller. It has no thread and no clock.
class Ft2232h {
public:
    /// `port` must outlive it.
    Ft2232h(Identity identity, ConfigPort& port);

    [[nodiscard]] const Identity& identity() const { return identity_; }
    /// The reply, or nothing for a stall.
    std::optional<Bytes> control(const Setup& setup);
    void submit(Transfer transfer);
    void cancel(std::uint64_t id);
    /// Does all that can be done now. Each channel's latency timer has its own time, in seconds.
    void advance(double time_a, double time_b);
    /// From now on every transfer fails.
    void unplug();

    [[nodiscard]] bool has_finished() const { return !finished_.empty(); }
    /// The transfers that have finished since the last call.
    std::vector<Transfer> take_finished();
    [[nodiscard]] Channel& uart() { return b_; }
    [[nodiscard]] const Channel& uart() const { return b_; }

private:
    std::optional<Bytes> vendor_reply(const Setup& setup);

    Identity identity_;
    ConfigPort* port_;
    Channel a_;
    Channel b_;
    Mpsse mpsse_;
    std::vector<Transfer> finished_;
    bool unplugged_ = false;
};

}  // namespace hilt::emulator
