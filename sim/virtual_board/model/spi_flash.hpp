#pragma once

#include <cstddef>
#include <cstdint>

#include "hil/link/byte_link.hpp"

namespace hilt::emulator {

/// A W25Q32: 4 MB of NOR flash. It writes and erases in no time, and protects nothing.
class SpiFlash {
public:
    /// Erased beyond `content`.
    explicit SpiFlash(Bytes content = {});

    /// What it shifts out while the next byte comes in.
    [[nodiscard]] std::uint8_t output() const;
    void input(std::uint8_t byte);
    /// Chip select rises, which carries out an erase and ends any command.
    void deselect();

    [[nodiscard]] const Bytes& content() const { return content_; }
    /// The erase commands that it has carried out.
    [[nodiscard]] std::uint64_t erases() const { return erases_; }

private:
    void erase(std::size_t block_size, std::size_t command_length);

    Bytes content_;
    std::uint8_t command_ = 0;
    std::size_t position_ = 0;  ///< Bytes since chip select fell.
    std::size_t address_ = 0;
    bool write_enabled_ = false;
    bool powered_down_ = false;
    std::uint64_t erases_ = 0;
};

}  // namespace hilt::emulator
