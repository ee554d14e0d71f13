#include "sim/virtual_board/model/mpsse.hpp"

namespace hilt::emulator {
namespace {

// Opcodes below 0x80 shift data, and are made of these bits.
constexpr std::uint8_t counts_bits = 0x02;
constexpr std::uint8_t low_bit_first = 0x08;
constexpr std::uint8_t shifts_out = 0x10;
constexpr std::uint8_t shifts_in = 0x20;

enum Opcode : std::uint8_t {
    set_low = 0x80,
    get_low = 0x81,
    set_high = 0x82,
    get_high = 0x83,
    loopback_on = 0x84,
    loopback_off = 0x85,
    set_divisor = 0x86,
    send_immediate = 0x87,
    prescaler_off = 0x8a,
    prescaler_on = 0x8b,
    three_phase_on = 0x8c,
    three_phase_off = 0x8d,
    idle_bits = 0x8e,
    idle_bytes = 0x8f,
    adaptive_on = 0x96,
    adaptive_off = 0x97,
    bad_command = 0xfa
};

bool shifts_data(std::uint8_t opcode) {
    return opcode >= shifts_out && opcode < 0x40;
}

std::size_t operand_count(std::uint8_t opcode) {
    if (shifts_data(opcode)) return (opcode & counts_bits) != 0 ? 1 : 2;
    if (opcode == set_low || opcode == set_high || opcode == set_divisor || opcode == idle_bytes) return 2;
    return opcode == idle_bits ? 1 : 0;
}

}  // namespace

bool Mpsse::run(Channel& channel, ConfigPort& port) {
    bool progress = false;
    while (channel.room() >= 2 && step(channel, port)) progress = true;
    return progress;
}

bool Mpsse::step(Channel& channel, ConfigPort& port) {
    if (shifts_left_ > 0) return shift(channel, port);
    if (!command_.empty() && command_.size() > operand_count(command_[0])) return execute(channel, port);
    const std::optional<std::uint8_t> byte = channel.take();
    if (byte) command_.push_back(*byte);
    return byte.has_value();
}

bool Mpsse::execute(Channel& channel, ConfigPort& port) {
    const std::uint8_t opcode = command_[0];
    const auto count = [&] { return std::size_t{1} + command_[1] + (command_.size() > 2 ? command_[2] << 8 : 0); };
    if (shifts_data(opcode)) {
        shifts_left_ = (opcode & counts_bits) != 0 ? 1 : count();
        return true;
    }
    switch (opcode) {
        case set_low:
            port.drive(command_[1], command_[2]);
            break;
        case get_low: {
            // A programmer polls CDONE only so often, but waits for this answer as long as a compile takes.
            const std::optional<std::uint8_t> pins = port.sense();
            if (!pins) return false;
            channel.give(*pins);
            break;
        }
        case set_high:
            high_pins_ = static_cast<std::uint8_t>(command_[1] | ~command_[2]);
            break;
        case get_high:
            channel.give(high_pins_);
            break;
        case loopback_on:
        case loopback_off:
            loopback_ = opcode == loopback_on;
            break;
        case send_immediate:
            channel.flush();
            break;
        case idle_bits:
        case idle_bytes:
            for (std::size_t i = count() * (opcode == idle_bytes ? 8 : 1); i > 0; --i) port.clock(false);
            break;
        case set_divisor:
        case prescaler_off:
        case prescaler_on:
        case three_phase_on:
        case three_phase_off:
        case adaptive_on:
        case adaptive_off:
            break;
        default:
            channel.give(bad_command);
            channel.give(opcode);
    }
    command_.clear();
    return true;
}

bool Mpsse::shift(Channel& channel, ConfigPort& port) {
    const std::uint8_t opcode = command_[0];
    const std::optional<std::uint8_t> out = (opcode & shifts_out) != 0 ? channel.take() : std::uint8_t{0};
    if (!out) return false;
    const bool low_first = (opcode & low_bit_first) != 0;
    const int bits = (opcode & counts_bits) != 0 ? command_[1] % 8 + 1 : 8;
    int in = 0;
    for (int i = 0; i < bits; ++i) {
        const bool sent = (*out >> (low_first ? i : 7 - i) & 1) != 0;
        const bool answer = port.clock(sent);
        const int received = (loopback_ ? sent : answer) ? 1 : 0;
        in = low_first ? in >> 1 | received << 7 : in << 1 | received;
    }
    if ((opcode & shifts_in) != 0) channel.give(static_cast<std::uint8_t>(in));
    if (--shifts_left_ == 0) command_.clear();
    return true;
}

}  // namespace hilt::emulator
