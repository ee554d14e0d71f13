#include "sim/virtual_board/model/spi_flash.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace hilt::emulator {
namespace {

constexpr std::size_t capacity = 4 << 20;
constexpr std::size_t page_size = 256;
constexpr std::size_t header_size = 4;
constexpr std::array<std::uint8_t, 3> jedec_id{0xef, 0x40, 0x16};

enum Command : std::uint8_t {
    ignored = 0x00,
    write_status = 0x01,
    program_page = 0x02,
    read_data = 0x03,
    write_disable = 0x04,
    read_status = 0x05,
    write_enable = 0x06,
    fast_read = 0x0b,
    erase_4k = 0x20,
    read_status_2 = 0x35,
    erase_32k = 0x52,
    erase_chip_alias = 0x60,
    read_id = 0x9f,
    wake_up = 0xab,
    power_down = 0xb9,
    erase_chip = 0xc7,
    erase_64k = 0xd8
};

}  // namespace

SpiFlash::SpiFlash(Bytes content) : content_(std::move(content)) {
    content_.resize(capacity, 0xff);
}

std::uint8_t SpiFlash::output() const {
    switch (command_) {
        case read_id:
            return position_ <= jedec_id.size() ? jedec_id[position_ - 1] : 0;
        case read_status:
            return write_enabled_ ? 0x02 : 0;
        case read_status_2:
            return 0;
        case read_data:
        case fast_read: {
            const std::size_t start = header_size + (command_ == fast_read ? 1 : 0);
            return position_ < start ? 0xff : content_[(address_ + position_ - start) % capacity];
        }
        default:
            return 0xff;
    }
}

void SpiFlash::input(std::uint8_t byte) {
    if (position_ == 0) {
        if (!powered_down_ || byte == wake_up) command_ = byte;
    } else if (position_ < header_size) {
        address_ = (address_ << 8 | byte) % capacity;
    } else if (command_ == program_page && write_enabled_) {
        content_[address_ - address_ % page_size + (address_ + position_ - header_size) % page_size] &= byte;
    }
    ++position_;
}

void SpiFlash::deselect() {
    switch (command_) {
        case write_enable:
            write_enabled_ = true;
            break;
        case write_disable:
        case write_status:
        case program_page:
            write_enabled_ = false;
            break;
        case erase_4k:
            erase(4 << 10, header_size);
            break;
        case erase_32k:
            erase(32 << 10, header_size);
            break;
        case erase_64k:
            erase(64 << 10, header_size);
            break;
        case erase_chip:
        case erase_chip_alias:
            erase(capacity, 1);
            break;
        case power_down:
        case wake_up:
            powered_down_ = command_ == power_down;
            break;
        default:
            break;
    }
    command_ = ignored;
    position_ = 0;
    address_ = 0;
}

void SpiFlash::erase(std::size_t block_size, std::size_t command_length) {
    if (!write_enabled_ || position_ != command_length) return;
    std::fill_n(&content_[address_ - address_ % block_size], block_size, 0xff);
    write_enabled_ = false;
    ++erases_;
}

}  // namespace hilt::emulator
