#pragma once

#include <cstdint>
#include <optional>

#include "sim/virtual_board/model/spi_flash.hpp"

namespace hilt::emulator {

/// What hangs on channel A's pins: the flash, and the iCE40's configuration logic.
class ConfigPort {
public:
    static constexpr std::uint8_t select_pin = 1 << 4;
    static constexpr std::uint8_t cdone_pin = 1 << 6;
    static constexpr std::uint8_t creset_pin = 1 << 7;

    /// At power-up the FPGA configures from `flash`, unless that is empty.
    explicit ConfigPort(const Bytes& flash = {});

    /// Sets D0 to D7. Those that are not outputs are pulled up.
    void drive(std::uint8_t levels, std::uint8_t outputs);
    /// D0 to D7, or nothing while a bitstream is being loaded.
    std::optional<std::uint8_t> sense();
    /// One SPI clock: a bit out, and a bit back.
    bool clock(bool bit);

    /// A bitstream that the FPGA has received, once. The caller loads it and then calls `loaded`.
    std::optional<Bytes> take_bitstream();
    /// Raises CDONE if the load worked. False if a reset has made that load pointless.
    bool loaded(bool worked);
    /// CDONE.
    [[nodiscard]] bool configured() const { return state_ == State::configured; }
    /// Whether it has a whole bitstream, and CDONE is not yet known.
    [[nodiscard]] bool is_loading() const { return state_ == State::received || state_ == State::loading; }
    [[nodiscard]] const SpiFlash& flash() const { return flash_; }

private:
    enum class State : std::uint8_t { blank, listening, received, loading, configured };

    void read_flash();
    void end_of_stream();

    SpiFlash flash_;
    State state_ = State::blank;
    Bytes bitstream_;
    std::uint8_t pins_ = 0xff;
    std::uint8_t shifter_ = 0;
    int bits_ = 0;
};

}  // namespace hilt::emulator
