#include "sim/virtual_board/umockdev/testbed.hpp"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <mutex>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <umockdev.h>
#include <unistd.h>

#include "hil/core/error.hpp"
#include "sim/virtual_board/umockdev/uevents.hpp"
#include "sim/virtual_board/umockdev/usbfs.hpp"

namespace hilt::emulator {
namespace {

/// umockdev reads C's escapes in an attribute.
std::string escaped(const std::string& text) {
    const std::unique_ptr<gchar, void (*)(gpointer)> copy(g_strescape(text.c_str(), nullptr), g_free);
    return copy.get();
}

constexpr std::chrono::milliseconds watch_interval(5);
constexpr int first_address = 2;
constexpr int last_address = 127;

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

/// Steers umockdev 0.17.16 past two of its races.
void prepare_umockdev() {
    // It sets this variable after starting a thread that reads the environment. A new variable may move the environment
    // from under that thread, and a new value does not.
    setenv("UMOCKDEV_DIR", "/dev/null/none", 1);
    // It keeps this answer, which is "no" while the variable names no folder, and then leaves events to announce().
    umockdev_in_mock_environment();
}

void check(GError* error) {
    if (error == nullptr) return;
    const std::string message = error->message;
    g_error_free(error);
    throw tool_error("cannot-emulate"_name, "umockdev cannot add the virtual board: " + message,
                     "check the free space in TMPDIR");
}

std::string node_of(int address) {
    return fmt::format("bus/usb/001/{:03}", address);
}

std::string device_at(int port) {
    return fmt::format("/devices/usb1/1-{}", port);
}

std::string record_of(const Identity& identity, int port, int address) {
    const Bytes& bytes = identity.descriptors;
    return fmt::format(R"(P: {device}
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
A: bcdDevice={release:04x}\n
A: manufacturer={manufacturer}\n
A: product={product}\n
A: serial={serial}\n
H: descriptors={descriptors:02X}
)",
                       fmt::arg("device", device_at(port)), fmt::arg("node", node_of(address)),
                       fmt::arg("address", address), fmt::arg("descriptors", fmt::join(bytes, "")),
                       fmt::arg("vendor", word_at(bytes, 8)), fmt::arg("id", word_at(bytes, 10)),
                       fmt::arg("release", word_at(bytes, 12)),
                       fmt::arg("manufacturer", escaped(identity.manufacturer)), fmt::arg("product", identity.product),
                       fmt::arg("serial", identity.serial));
}

}  // namespace

/// Shared with umockdev's thread, which may still be serving a device while the testbed ends.
struct Testbed::State {
    struct Port {
        int number = 0;
        std::shared_ptr<DeviceModel> device;
        std::shared_ptr<Usbfs> usbfs;
        std::uint64_t connection = 0;  ///< The one that programs see, if any.
        int address = 0;
    };

    std::mutex mutex;
    UMockdevTestbed* testbed = nullptr;
    fs::path root;
    std::deque<Port> ports;
    std::set<std::string> nodes;  ///< Those that have a handler, which outlasts the device for files that are open.
    int latest_address = last_address;

    static void follow_devices(const std::shared_ptr<State>& state) {
        const std::scoped_lock lock(state->mutex);
        for (Port& port : state->ports) {
            const std::uint64_t connection = port.device->connection();
            if (connection == port.connection) continue;
            state->remove(port);
            if (connection != 0) add(state, port, connection);
        }
    }

    static void add(const std::shared_ptr<State>& state, Port& port, std::uint64_t connection) {
        const Identity identity = port.device->identity();
        port.address = state->next_address();
        port.connection = connection;
        const auto on_unplug = [state, index = port.number - 1, connection] {
            const std::scoped_lock lock(state->mutex);
            if (state->testbed != nullptr && state->ports[index].connection == connection)
                state->remove(state->ports[index]);
        };
        const Reference<UMockdevIoctlBase> handler = serve_node(port.usbfs, connection, identity, on_unplug);
        const std::string node = "/dev/" + node_of(port.address);
        if (!state->nodes.insert(node).second) umockdev_testbed_detach_ioctl(state->testbed, node.c_str(), nullptr);
        GError* error = nullptr;
        umockdev_testbed_attach_ioctl(state->testbed, node.c_str(), handler.get(), &error);
        check(error);
        umockdev_testbed_add_from_string(state->testbed, record_of(identity, port.number, port.address).c_str(),
                                         &error);
        check(error);
        announce(state->root, "add", device_at(port.number), node_of(port.address));
    }

    void remove(Port& port) const {
        if (std::exchange(port.connection, 0) == 0) return;
        umockdev_testbed_remove_device(testbed, ("/sys" + device_at(port.number)).c_str());
        std::error_code ignored;
        fs::remove(root / "dev" / node_of(port.address), ignored);
        announce(root, "remove", device_at(port.number), node_of(port.address));
    }

    /// Linux counts upwards, so that a device that comes back has another address.
    int next_address() {
        do {
            latest_address = latest_address == last_address ? first_address : latest_address + 1;
        } while (std::ranges::count(ports, latest_address, &Port::address) > 0);
        return latest_address;
    }
};

Testbed::Testbed() : state_(std::make_shared<State>()) {
    choose_temporary_folder();
    if (access(g_get_tmp_dir(), W_OK) != 0) {
        throw tool_error("cannot-write"_name, fmt::format("the virtual board cannot write to '{}'", g_get_tmp_dir()),
                         "set TMPDIR to a folder with a short path");
    }
    // umockdev complains at length of a client that is killed in the middle of a call, which is no fault here.
    g_log_set_default_handler(
        [](const char* domain, GLogLevelFlags level, const char* message, void* data) {
            if ((level & G_LOG_LEVEL_ERROR) != 0) g_log_default_handler(domain, level, message, data);
        },
        nullptr);
    prepare_umockdev();
    state_->testbed = umockdev_testbed_new();
    char* root = umockdev_testbed_get_root_dir(state_->testbed);
    state_->root = root;
    g_free(root);
    // Without these, programs would see the machine's own.
    fs::create_directories(state_->root / "sys/bus/usb/devices");
    fs::create_directories(state_->root / "dev/bus/usb/001");
    watcher_ = std::jthread([state = state_](const std::stop_token& stop) {
        for (; !stop.stop_requested(); std::this_thread::sleep_for(watch_interval)) {
            try {
                State::follow_devices(state);
            } catch (const Error& error) {
                fmt::println(stderr, "{}", error.what());
            }
        }
    });
}

Testbed::~Testbed() {
    watcher_ = {};
    std::unique_lock lock(state_->mutex);
    UMockdevTestbed* testbed = std::exchange(state_->testbed, nullptr);
    state_->ports.clear();
    lock.unlock();
    for (const std::string& node : state_->nodes) umockdev_testbed_detach_ioctl(testbed, node.c_str(), nullptr);
    g_object_unref(testbed);
}

fs::path Testbed::plug_in(std::shared_ptr<DeviceModel> device) {
    const std::scoped_lock lock(state_->mutex);
    State::Port& port = state_->ports.emplace_back(static_cast<int>(state_->ports.size()) + 1, device);
    port.usbfs = usbfs_for(std::move(device));
    if (const std::uint64_t connection = port.device->connection(); connection != 0)
        State::add(state_, port, connection);
    return state_->root / "dev" / node_of(port.address);
}

Variables Testbed::environment() const {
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
