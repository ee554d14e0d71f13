#include "sim/virtual_board/umockdev/testbed.hpp"

#include <cstdlib>
#include <mutex>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <umockdev.h>
#include <unistd.h>

#include "hil/core/error.hpp"
#include "sim/virtual_board/umockdev/usbfs.hpp"

namespace hilt::emulator {
namespace {

std::string variable(const char* name) {
    const char* value = std::getenv(name);
    return value == nullptr ? "" : value;
}

/// umockdev puts sockets below GLib's temporary folder, and a socket's path has room for only 107 bytes.
void choose_temporary_folder() {
    const std::string own = variable("TMPDIR");
    if (own.empty() || (own.size() <= 48 && own.starts_with('/') && access(own.c_str(), W_OK) == 0)) return;
    // GLib reads the variable once, so the command can have it back.
    setenv("TMPDIR", "/tmp", 1);
    g_get_tmp_dir();
    setenv("TMPDIR", own.c_str(), 1);
}

void check(GError* error) {
    if (error == nullptr) return;
    const std::string message = error->message;
    g_error_free(error);
    throw tool_error("umockdev cannot add the virtual board: " + message, "check the free space in TMPDIR");
}

std::string record_of(const Identity& identity, int port, const std::string& node) {
    const Bytes& bytes = identity.descriptors;
    return fmt::format(R"(P: /devices/usb1/1-{port}
N: {node}={descriptors:02X}
E: SUBSYSTEM=usb
E: DRIVER=usb
E: DEVTYPE=usb_device
E: BUSNUM=001
E: DEVNUM={address:03}
E: DEVNAME=/dev/{node}
A: busnum=1\n
A: devnum={address}\n
A: speed=480\n
A: bConfigurationValue=1\n
A: idVendor={vendor:04x}\n
A: idProduct={id:04x}\n
A: manufacturer={manufacturer}\n
A: product={product}\n
A: serial={serial}\n
H: descriptors={descriptors:02X}
)",
                       fmt::arg("port", port), fmt::arg("node", node), fmt::arg("address", port + 1),
                       fmt::arg("descriptors", fmt::join(bytes, "")), fmt::arg("vendor", bytes[8] | bytes[9] << 8),
                       fmt::arg("id", bytes[10] | bytes[11] << 8), fmt::arg("manufacturer", identity.manufacturer),
                       fmt::arg("product", identity.product), fmt::arg("serial", identity.serial));
}

}  // namespace

/// Shared with umockdev's thread, which may still be serving a device while the testbed ends.
struct Testbed::State {
    std::mutex mutex;
    UMockdevTestbed* testbed = nullptr;
    fs::path root;
    std::vector<std::string> nodes;

    void remove(const std::string& path) {
        const std::scoped_lock lock(mutex);
        if (testbed == nullptr) return;
        umockdev_testbed_uevent(testbed, path.c_str(), "remove");
        umockdev_testbed_remove_device(testbed, path.c_str());
    }
};

Testbed::Testbed() : state_(std::make_shared<State>()) {
    choose_temporary_folder();
    if (access(g_get_tmp_dir(), W_OK) != 0) {
        throw tool_error(fmt::format("the virtual board cannot write to '{}'", g_get_tmp_dir()),
                         "set TMPDIR to a folder with a short path");
    }
    // umockdev complains at length of a client that is killed in the middle of a call, which is no fault here.
    g_log_set_default_handler(
        [](const char* domain, GLogLevelFlags level, const char* message, void* data) {
            if ((level & G_LOG_LEVEL_ERROR) != 0) g_log_default_handler(domain, level, message, data);
        },
        nullptr);
    state_->testbed = umockdev_testbed_new();
    char* root = umockdev_testbed_get_root_dir(state_->testbed);
    state_->root = root;
    g_free(root);
    // Without these, programs would see the machine's own.
    fs::create_directories(state_->root / "sys/bus/usb/devices");
    fs::create_directories(state_->root / "dev/bus/usb/001");
}

Testbed::~Testbed() {
    std::unique_lock lock(state_->mutex);
    UMockdevTestbed* testbed = std::exchange(state_->testbed, nullptr);
    lock.unlock();
    for (const std::string& node : state_->nodes) umockdev_testbed_detach_ioctl(testbed, node.c_str(), nullptr);
    g_object_unref(testbed);
}

fs::path Testbed::plug_in(std::shared_ptr<DeviceModel> device) {
    const std::scoped_lock lock(state_->mutex);
    const int port = static_cast<int>(state_->nodes.size()) + 1;
    const std::string node = fmt::format("bus/usb/001/{:03}", port + 1);
    const std::string record = record_of(device->identity(), port, node);

    const auto on_unplug = [state = state_, port] { state->remove(fmt::format("/sys/devices/usb1/1-{}", port)); };
    const Reference<UMockdevIoctlBase> handler = serve_usbfs(std::move(device), on_unplug);
    GError* error = nullptr;
    umockdev_testbed_attach_ioctl(state_->testbed, ("/dev/" + node).c_str(), handler.get(), &error);
    check(error);
    state_->nodes.push_back("/dev/" + node);
    umockdev_testbed_add_from_string(state_->testbed, record.c_str(), &error);
    check(error);
    return state_->root / "dev" / node;
}

std::vector<std::pair<std::string, std::string>> Testbed::environment() const {
    const auto ahead_of_own = [](const char* name, const std::string& value) {
        const std::string own = variable(name);
        return std::pair<std::string, std::string>(name, own.empty() ? value : value + ":" + own);
    };
    return {{"UMOCKDEV_DIR", state_->root},
            ahead_of_own("LD_PRELOAD", "libumockdev-preload.so.0"),
            // A sanitized program would otherwise refuse to start behind a preloaded library.
            ahead_of_own("ASAN_OPTIONS", "verify_asan_link_order=0")};
}

}  // namespace hilt::emulator
