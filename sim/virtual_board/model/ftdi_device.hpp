#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "sim/virtual_board/model/channel.hpp"
#include "sim/virtual_board/model/config_port.hpp"
#include "sim/virtual_board/model/descriptors.hpp"
#include "sim/virtual_board/model/ftdi_eeprom.hpp"
#include "sim/virtual_board/model/mpsse.hpp"

namespace hilt::emulator {

/// An FT2232H or an FT232H. The MPSSE of channel A reaches the configuration port, and so does that of B unless B is a
/// UART. The link's channel is left to the caller: B as a UART, or A as a FIFO. It has no thread and no clock.
class FtdiDevice {
public:
    /// `port` must outlive it.
    FtdiDevice(FtdiPart part, PortType type, const std::string& serial, ConfigPort& port,
               const std::string& name = "FTDI");

    [[nodiscard]] const Identity& identity() const { return identity_; }
    /// The reply, or nothing for a stall.
    std::optional<Bytes> control(const Setup& setup);
    void submit(Transfer transfer);
    void cancel(std::uint64_t id);
    /// Does all that can be done now. Programming is not slowed down by a busy FPGA, so only the link's latency timer
    /// counts board time. Both times are in seconds.
    void advance(double real_time, double board_time);
    /// From now on every transfer fails.
    void unplug();

    [[nodiscard]] bool has_finished() const { return !finished_.empty(); }
    /// The transfers that have finished since the last call.
    std::vector<Transfer> take_finished();
    [[nodiscard]] Channel& link() { return channels_[link_index()]; }
    [[nodiscard]] const Channel& link() const { return channels_[link_index()]; }
    /// Whether channel A is a synchronous FIFO, which takes the EEPROM and a request. Only then does CLKOUT run.
    [[nodiscard]] bool is_sync_fifo() const { return type_ == PortType::fifo && channels_[0].wants_sync_fifo(); }
    [[nodiscard]] bool is_unplugged() const { return unplugged_; }

private:
    std::optional<Bytes> vendor_reply(const Setup& setup);
    [[nodiscard]] std::size_t link_index() const { return type_ == PortType::fifo ? 0 : 1; }
    [[nodiscard]] bool is_programming(std::size_t channel) const;

    Identity identity_;
    PortType type_;
    Bytes eeprom_;
    ConfigPort* port_;
    std::vector<Channel> channels_;
    std::array<Mpsse, 2> engines_;
    std::vector<Transfer> finished_;
    bool unplugged_ = false;
};

}  // namespace hilt::emulator
