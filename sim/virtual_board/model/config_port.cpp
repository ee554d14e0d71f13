#include "sim/virtual_board/model/config_port.hpp"

#include <algorithm>
#include <utility>

namespace hilt::emulator {

ConfigPort::ConfigPort(const Bytes& flash) : flash_(flash) {
    if (flash.empty()) return;
    bitstream_ = flash_.content();
    state_ = State::received;
}

void ConfigPort::drive(std::uint8_t levels, std::uint8_t outputs) {
    const auto pins = static_cast<std::uint8_t>(levels | ~outputs);
    const int rose = pins & ~std::exchange(pins_, pins);
    if ((rose & select_pin) != 0) {
        flash_.deselect();
        bits_ = 0;
        end_of_stream();
    }
    if ((pins & creset_pin) == 0) {
        state_ = State::blank;
        bitstream_.clear();
    } else if ((rose & creset_pin) != 0) {
        // As it leaves reset, an iCE40 takes the level of chip select to say who is to be the SPI controller.
        const bool reads_flash = (pins & select_pin) != 0;
        state_ = reads_flash ? State::received : State::listening;
        if (reads_flash) read_flash();
    }
}

std::optional<std::uint8_t> ConfigPort::sense() {
    end_of_stream();
    if (is_loading()) return std::nullopt;
    return configured() ? pins_ : pins_ & ~cdone_pin;
}

void ConfigPort::read_flash() {
    if (std::ranges::all_of(flash_.content(), [](std::uint8_t byte) { return byte == 0xff; })) {
        state_ = State::blank;
    } else {
        bitstream_ = flash_.content();
    }
}

bool ConfigPort::clock(bool bit) {
    if ((pins_ & select_pin) != 0) return true;
    const bool answer = (flash_.output() >> (7 - bits_) & 1) != 0;
    shifter_ = static_cast<std::uint8_t>(shifter_ << 1 | (bit ? 1 : 0));
    if (++bits_ == 8) {
        bits_ = 0;
        flash_.input(shifter_);
        if (state_ == State::listening) bitstream_.push_back(shifter_);
    }
    return answer;
}

// The bitstream is not parsed here, so its end is where the programmer lets go of chip select or looks at CDONE.
void ConfigPort::end_of_stream() {
    if (state_ == State::listening && !bitstream_.empty()) state_ = State::received;
}

std::optional<Bytes> ConfigPort::take_bitstream() {
    if (state_ != State::received) return std::nullopt;
    state_ = State::loading;
    return std::exchange(bitstream_, {});
}

bool ConfigPort::loaded(bool worked) {
    if (state_ != State::loading) return false;
    state_ = worked ? State::configured : State::blank;
    return true;
}

}  // namespace hilt::emulator
