#pragma once

// 8N1 frames on a wire. A wire is one byte for each cycle of the FPGA's clock, with the level in bit 0.

#include <cstdint>
#include <functional>
#include <optional>
#include <span>

namespace hilt::emulator {

class UartTransmitter {
public:
    using Source = std::function<std::optional<std::uint8_t>()>;

    /// Fills the wire with frames, back to back while the source has bytes. Says whether it sent anything.
    bool drive(std::span<std::uint8_t> wire, double bits_per_cycle, const Source& source);

private:
    static constexpr double frame_bits = 10;

    unsigned frame_ = 0;
    double position_ = frame_bits;  ///< In bits from the start of the frame.
};

class UartReceiver {
public:
    using Sink = std::function<void(std::uint8_t byte, bool framing_error)>;

    /// Samples each bit in its middle, counted from the start bit's edge. Says whether a frame was on the wire.
    bool sample(std::span<const std::uint8_t> wire, double bits_per_cycle, const Sink& sink);

private:
    bool level_ = true;
    bool in_frame_ = false;
    double position_ = 0;
    int next_bit_ = 0;
    unsigned frame_ = 0;
};

}  // namespace hilt::emulator
