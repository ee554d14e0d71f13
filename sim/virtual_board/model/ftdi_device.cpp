#include "sim/virtual_board/model/ftdi_device.hpp"

#include <algorithm>
#include <utility>

#include <linux/usb/ch9.h>

namespace hilt::emulator {
namespace {

constexpr std::uint8_t read_eeprom = 0x90;

}  // namespace

FtdiDevice::FtdiDevice(FtdiPart part, PortType type, const std::string& serial, ConfigPort& port,
                       const std::string& name)
    : identity_(ftdi_identity(part, serial, name)),
      type_(type),
      eeprom_(ftdi_eeprom(identity_, part, type)),
      port_(&port),
      channels_(part.channels, Channel(part.buffer_size)) {}

std::optional<Bytes> FtdiDevice::control(const Setup& setup) {
    std::optional<Bytes> reply;
    if ((setup.type & USB_TYPE_MASK) == USB_TYPE_STANDARD) reply = standard_reply(identity_, setup);
    if ((setup.type & USB_TYPE_MASK) == USB_TYPE_VENDOR) reply = vendor_reply(setup);
    if (reply && reply->size() > setup.length) reply->resize(setup.length);
    return reply;
}

std::optional<Bytes> FtdiDevice::vendor_reply(const Setup& setup) {
    if (setup.request == read_eeprom) {
        const std::size_t at = std::size_t{2} * setup.index % eeprom_.size();
        return Bytes{eeprom_[at], eeprom_[at + 1]};
    }
    // Channels count from 1, and 0 is taken for A.
    const auto channel = static_cast<std::size_t>(std::max(setup.index & 0xff, 1) - 1);
    if (channel >= channels_.size()) return std::nullopt;
    std::optional<Bytes> reply = channels_[channel].request(setup);
    const auto request = static_cast<VendorRequest>(setup.request);
    if (request == VendorRequest::bit_mode || (request == VendorRequest::reset && setup.value == 0)) {
        engines_[channel] = {};
    }
    if (!is_programming(0) && !is_programming(1)) port_->drive(0, 0);
    return reply;
}

bool FtdiDevice::is_programming(std::size_t channel) const {
    if (channel >= channels_.size() || !channels_[channel].is_mpsse()) return false;
    // A synchronous FIFO takes all of channel B's resources.
    return channel == 0 || (type_ == PortType::fifo && !is_sync_fifo());
}

void FtdiDevice::submit(Transfer transfer) {
    for (std::size_t i = 0; i < channels_.size() && !unplugged_; ++i) {
        if (transfer.endpoint != 0x81 + 2 * i && transfer.endpoint != 0x02 + 2 * i) continue;
        channels_[i].submit(std::move(transfer));
        return;
    }
    transfer.outcome = unplugged_ ? Outcome::unplugged : Outcome::stalled;
    finished_.push_back(std::move(transfer));
}

void FtdiDevice::cancel(std::uint64_t id) {
    for (Channel& channel : channels_) channel.cancel(id, finished_);
}

void FtdiDevice::advance(double real_time, double board_time) {
    for (std::size_t i = 0; i < channels_.size(); ++i) {
        Channel& channel = channels_[i];
        const bool programs = is_programming(i);
        const bool is_link = i == link_index() && !programs;
        for (bool progress = true; progress;) {
            progress = programs && engines_[i].run(channel, *port_);
            // Nothing else on the board listens.
            while (!programs && !is_link && channel.take()) progress = true;
            progress = channel.exchange(is_link ? board_time : real_time, finished_) || progress;
        }
    }
}

void FtdiDevice::unplug() {
    unplugged_ = true;
    for (Channel& channel : channels_) channel.unplug(finished_);
}

std::vector<Transfer> FtdiDevice::take_finished() {
    return std::exchange(finished_, {});
}

}  // namespace hilt::emulator
