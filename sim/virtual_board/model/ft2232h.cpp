#include "sim/virtual_board/model/ft2232h.hpp"

#include <utility>

#include <linux/usb/ch9.h>

#include "sim/virtual_board/model/descriptors.hpp"

namespace hilt::emulator {

Ft2232h::Ft2232h(Identity identity, ConfigPort& port) : identity_(std::move(identity)), port_(&port) {}

std::optional<Bytes> Ft2232h::control(const Setup& setup) {
    std::optional<Bytes> reply;
    if ((setup.type & USB_TYPE_MASK) == USB_TYPE_STANDARD) reply = standard_reply(identity_, setup);
    if ((setup.type & USB_TYPE_MASK) == USB_TYPE_VENDOR) reply = vendor_reply(setup);
    if (reply && reply->size() > setup.length) reply->resize(setup.length);
    return reply;
}

std::optional<Bytes> Ft2232h::vendor_reply(const Setup& setup) {
    const int channel = setup.index & 0xff;
    if (channel > 2) return std::nullopt;
    if (channel == 2) return b_.request(setup);
    std::optional<Bytes> reply = a_.request(setup);
    const auto request = static_cast<VendorRequest>(setup.request);
    if (request == VendorRequest::bit_mode || (request == VendorRequest::reset && setup.value == 0)) mpsse_ = {};
    if (!a_.is_mpsse()) port_->drive(0, 0);
    return reply;
}

void Ft2232h::submit(Transfer transfer) {
    const std::uint8_t endpoint = transfer.endpoint;
    if (!unplugged_ && (endpoint == 0x81 || endpoint == 0x02)) {
        a_.submit(std::move(transfer));
    } else if (!unplugged_ && (endpoint == 0x83 || endpoint == 0x04)) {
        b_.submit(std::move(transfer));
    } else {
        transfer.outcome = unplugged_ ? Outcome::unplugged : Outcome::stalled;
        finished_.push_back(std::move(transfer));
    }
}

void Ft2232h::cancel(std::uint64_t id) {
    a_.cancel(id, finished_);
    b_.cancel(id, finished_);
}

void Ft2232h::advance(double time_a, double time_b) {
    for (bool progress = true; progress;) {
        progress = a_.is_mpsse() && mpsse_.run(a_, *port_);
        // Nothing on the board listens to channel A as a UART.
        while (!a_.is_mpsse() && a_.take()) progress = true;
        progress = a_.exchange(time_a, finished_) || progress;
    }
    b_.exchange(time_b, finished_);
}

void Ft2232h::unplug() {
    unplugged_ = true;
    a_.unplug(finished_);
    b_.unplug(finished_);
}

std::vector<Transfer> Ft2232h::take_finished() {
    return std::exchange(finished_, {});
}

}  // namespace hilt::emulator
