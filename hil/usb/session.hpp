#pragma once

#include <memory>
#include <span>
#include <string>

#include <libusb.h>

#include "hil/core/error.hpp"
#include "hil/usb/usb.hpp"

namespace hilt {

/// A libusb context, and the devices that were attached when it was made.
class UsbSession {
public:
    /// On a machine without USB, the session has no devices.
    UsbSession();
    UsbSession(const UsbSession&) = delete;
    UsbSession& operator=(const UsbSession&) = delete;
    ~UsbSession();

    [[nodiscard]] libusb_context* context() const { return context_; }
    [[nodiscard]] std::span<libusb_device* const> devices() const { return {devices_, count_}; }

private:
    libusb_context* context_ = nullptr;
    libusb_device** devices_ = nullptr;
    std::size_t count_ = 0;
};

/// An open device with one interface taken from the kernel's driver, which gets it back at the end.
class ClaimedInterface {
public:
    /// Throws a tool error.
    ClaimedInterface(libusb_device* device, const UsbAddress& address, int number);
    ClaimedInterface(const ClaimedInterface&) = delete;
    ClaimedInterface& operator=(const ClaimedInterface&) = delete;
    ~ClaimedInterface();

    [[nodiscard]] libusb_device_handle* handle() const { return handle_.get(); }

private:
    std::unique_ptr<libusb_device_handle, void (*)(libusb_device_handle*)> handle_{nullptr, libusb_close};
    int number_;
};

/// What to tell the user of one of libusb's error codes.
Error usb_error(int code, const UsbAddress& address);

}  // namespace hilt
