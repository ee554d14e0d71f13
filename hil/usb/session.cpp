#include "hil/usb/session.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace hilt {

UsbSession::UsbSession() {
    if (libusb_init(&context_) != 0) {
        context_ = nullptr;
        return;
    }
    count_ = static_cast<std::size_t>(std::max<ssize_t>(libusb_get_device_list(context_, &devices_), 0));
}

UsbSession::~UsbSession() {
    libusb_free_device_list(devices_, 1);
    if (context_ != nullptr) libusb_exit(context_);
}

ClaimedInterface::ClaimedInterface(libusb_device* device, const UsbAddress& address, int number) : number_(number) {
    libusb_device_handle* opened = nullptr;
    if (const int code = libusb_open(device, &opened); code != 0) throw usb_error(code, address);
    handle_.reset(opened);
    libusb_set_auto_detach_kernel_driver(opened, 1);
    if (const int code = libusb_claim_interface(opened, number); code != 0) throw usb_error(code, address);
}

ClaimedInterface::~ClaimedInterface() {
    libusb_release_interface(handle_.get(), number_);
}

Error usb_error(int code, const UsbAddress& address) {
    const std::string board = fmt::format("the board at USB {:03}:{:03}", address.bus, address.device);
    switch (code) {
        case LIBUSB_ERROR_ACCESS:
            return tool_error("no-permission"_name, fmt::format("no permission to open {}", board),
                              "save the udev rule that 'hilt board list --udev' prints as "
                              "/etc/udev/rules.d/70-hilt.rules, then plug the board in again");
        case LIBUSB_ERROR_BUSY:
            return tool_error("board-busy"_name,
                              fmt::format("{} is busy: another program has claimed its interface", board),
                              "end that program, or wait for it to finish");
        case LIBUSB_ERROR_NO_DEVICE:
            return tool_error("unplugged"_name, fmt::format("{} was unplugged", board),
                              "check its cable and power, then run again");
        default:
            return tool_error("board-lost"_name, fmt::format("lost contact with {}: {}", board, libusb_strerror(code)),
                              "check that it is plugged in, then run again");
    }
}

}  // namespace hilt
