#pragma once

#include <functional>
#include <memory>

#include <umockdev.h>

#include "sim/virtual_board/model/usb_device.hpp"

namespace hilt::emulator {

struct Unreference {
    void operator()(void* object) const { g_object_unref(object); }
};
/// One reference to a GObject.
template <typename Object>
using Reference = std::unique_ptr<Object, Unreference>;

/// A handler that answers the ioctls of Linux's usbfs for a device, on umockdev's thread. It calls `on_unplug` once,
/// before any program learns that the device has gone.
Reference<UMockdevIoctlBase> serve_usbfs(std::shared_ptr<DeviceModel> device, std::function<void()> on_unplug);

}  // namespace hilt::emulator
