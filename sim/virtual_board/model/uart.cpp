#include "sim/virtual_board/model/uart.hpp"

#include <algorithm>

namespace hilt::emulator {

bool UartTransmitter::drive(std::span<std::uint8_t> wire, double bits_per_cycle, const Source& source) {
    for (auto cycle = wire.begin(); cycle != wire.end(); ++cycle) {
        while (position_ >= frame_bits) {
            const std::optional<std::uint8_t> byte = source();
            if (!byte) {
                position_ = frame_bits;
                std::fill(cycle, wire.end(), 1);
                return cycle != wire.begin();
            }
            frame_ = 0x200U | unsigned{*byte} << 1;
            position_ -= frame_bits;
        }
        *cycle = frame_ >> static_cast<int>(position_) & 1;
        position_ += bits_per_cycle;
    }
    return true;
}

bool UartReceiver::sample(std::span<const std::uint8_t> wire, double bits_per_cycle, const Sink& sink) {
    bool active = false;
    for (const std::uint8_t cycle : wire) {
        const bool level = (cycle & 1) != 0;
        if (!in_frame_ && level_ && !level) {
            in_frame_ = true;
            position_ = 0;
            next_bit_ = 0;
            frame_ = 0;
        }
        level_ = level;
        if (!in_frame_) continue;
        active = true;
        position_ += bits_per_cycle;
        for (; in_frame_ && position_ > next_bit_ + 0.5; ++next_bit_) {
            frame_ |= (level ? 1U : 0U) << next_bit_;
            const bool glitch = next_bit_ == 0 && level;
            if (next_bit_ == 9) sink(static_cast<std::uint8_t>(frame_ >> 1), !level);
            in_frame_ = !glitch && next_bit_ < 9;
        }
    }
    return active;
}

}  // namespace hilt::emulator
