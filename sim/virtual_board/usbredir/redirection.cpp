// The guest's packets arrive on one thread, and the device's transfers finish on another, so that neither has to poll.
// The protocol has messages of its own for four standard requests. They become requests again here, so that the device
// answers all that the guest's kernel asks, but for SET_ADDRESS, which QEMU keeps.

#include "sim/virtual_board/usbredir/redirection.hpp"

#include <atomic>
#include <functional>
#include <future>
#include <map>
#include <mutex>
#include <utility>

#include <linux/usb/ch9.h>

#include "hil/core/error.hpp"
#include "sim/virtual_board/usbredir/announcement.hpp"
#include "sim/virtual_board/usbredir/peer.hpp"

namespace hilt::emulator {
namespace {

/// How soon a thread with nothing to do notices that the device has left the bus, or that the other thread has ended.
constexpr Deadline::Seconds idle_wait(10e-3);

std::uint8_t status_of(const Transfer& transfer) {
    if (transfer.outcome == Outcome::cancelled) return usb_redir_cancelled;
    if (transfer.outcome == Outcome::stalled) return usb_redir_stall;
    return transfer.outcome == Outcome::overflowed ? usb_redir_babble : usb_redir_success;
}

/// The status and the value of a request for one byte.
std::pair<std::uint8_t, std::uint8_t> byte_of(const Transfer& transfer) {
    if (transfer.outcome != Outcome::done) return {status_of(transfer), 0};
    if (transfer.moved != 1) return {usb_redir_ioerror, 0};
    return {usb_redir_success, transfer.data.front()};
}

/// What goes back to the guest. The parser wants a null pointer for nothing.
std::pair<std::uint8_t*, int> data_of(Transfer& transfer, std::uint8_t direction) {
    if ((direction & USB_DIR_IN) == 0 || transfer.moved == 0) return {nullptr, 0};
    return {transfer.data.data(), static_cast<int>(transfer.moved)};
}

class Redirection final : public Peer {
public:
    Redirection(DeviceModel& device, int socket) : Peer(socket, Side::device), device_(&device) {
        usbredirparser& on = *parser();
        on.hello_func = callback<&Redirection::on_hello>;
        on.reset_func = callback<&Redirection::on_reset>;
        on.set_configuration_func = callback<&Redirection::on_set_configuration>;
        on.get_configuration_func = callback<&Redirection::on_get_configuration>;
        on.set_alt_setting_func = callback<&Redirection::on_set_interface>;
        on.get_alt_setting_func = callback<&Redirection::on_get_interface>;
        on.control_packet_func = callback<&Redirection::on_control>;
        on.bulk_packet_func = callback<&Redirection::on_bulk>;
        on.cancel_data_packet_func = callback<&Redirection::on_cancel>;
        // The parser would call these even if they were null.
        refuse(on.start_iso_stream_func, on.stop_iso_stream_func, on.iso_packet_func, on.start_interrupt_receiving_func,
               on.stop_interrupt_receiving_func, on.interrupt_packet_func, on.alloc_bulk_streams_func,
               on.free_bulk_streams_func);
    }

    void serve() {
        std::future<void> collector = std::async(std::launch::async, [this] { repeat(&Redirection::hear_device); });
        repeat(&Redirection::hear_guest);
        collector.get();
    }

private:
    /// Tells the guest how a transfer has ended.
    using Answer = std::function<void(Transfer&)>;

    struct Pending {
        std::uint64_t guest_id = 0;
        Answer answer;
        bool cancelled = false;
    };

    template <typename... Callbacks>
    static void refuse(Callbacks&... callbacks) {
        const auto one = []<typename... Arguments>(void (*&slot)(void*, Arguments...)) {
            slot = callback<&Redirection::on_other_transfer<Arguments...>>;
        };
        (one(callbacks), ...);
    }

    /// Until either thread ends.
    void repeat(void (Redirection::*step)()) {
        try {
            while (!ended_) (this->*step)();
        } catch (...) {
            ended_ = true;
            throw;
        }
    }

    void hear_guest() {
        if (!wait(idle_wait)) return;
        const std::scoped_lock lock(mutex_);
        receive();
        flush();
        if (closed()) ended_ = true;
    }

    void hear_device() {
        // In this order, so that the guest has every answer that the device gave before it left.
        const std::uint64_t connection = device_->connection();
        std::vector<Transfer> finished = device_->collect(idle_wait);
        const std::scoped_lock lock(mutex_);
        for (Transfer& transfer : finished) {
            const auto entry = pending_.extract(transfer.id);
            if (!entry.empty() && transfer.outcome != Outcome::unplugged) entry.mapped().answer(transfer);
        }
        if (greeted_ && connection != connection_) {
            if (connection_ != 0) disconnect();
            if (connection != 0) connect();
            connection_ = connection;
        }
        flush();
    }

    void connect() {
        descriptors_ = device_->identity().descriptors;
        settings_.clear();
        Announcement all = announce_endpoints();
        usbredirparser_send_device_connect(parser(), &all.device);
    }

    /// The guest ends its own transfers, and must hear no more of them.
    void disconnect() {
        usbredirparser_send_device_disconnect(parser());
        pending_.clear();
    }

    /// Whether the device that the guest knows is still on the bus.
    [[nodiscard]] bool present() const { return connection_ != 0 && device_->connection() == connection_; }

    Announcement announce_endpoints() {
        Announcement all = announcement_of(descriptors_, settings_);
        usbredirparser_send_interface_info(parser(), &all.interfaces);
        usbredirparser_send_ep_info(parser(), &all.endpoints);
        return all;
    }

    void on_hello(usb_redir_hello_header* /*hello*/) { greeted_ = true; }

    void on_reset() {
        if (!present()) return;
        device_->reset_port();
        settings_.clear();
        announce_endpoints();
    }

    void on_set_configuration(std::uint64_t id, usb_redir_set_configuration_header* header) {
        const std::uint8_t number = header->configuration;
        request(id, {USB_DIR_OUT, USB_REQ_SET_CONFIGURATION, number}, [=, this](Transfer& transfer) {
            if (transfer.outcome == Outcome::done) {
                settings_.clear();
                announce_endpoints();
            }
            usb_redir_configuration_status_header status{status_of(transfer), number};
            usbredirparser_send_configuration_status(parser(), id, &status);
        });
    }

    void on_get_configuration(std::uint64_t id) {
        request(id, {USB_DIR_IN, USB_REQ_GET_CONFIGURATION, 0, 0, 1}, [=, this](Transfer& transfer) {
            const auto [result, number] = byte_of(transfer);
            usb_redir_configuration_status_header status{result, number};
            usbredirparser_send_configuration_status(parser(), id, &status);
        });
    }

    void on_set_interface(std::uint64_t id, usb_redir_set_alt_setting_header* header) {
        const std::uint8_t interface = header->interface;
        const std::uint8_t setting = header->alt;
        request(id, {USB_RECIP_INTERFACE, USB_REQ_SET_INTERFACE, setting, interface}, [=, this](Transfer& transfer) {
            if (transfer.outcome == Outcome::done) {
                settings_[interface] = setting;
                announce_endpoints();
            }
            usb_redir_alt_setting_status_header status{status_of(transfer), interface, setting};
            usbredirparser_send_alt_setting_status(parser(), id, &status);
        });
    }

    void on_get_interface(std::uint64_t id, usb_redir_get_alt_setting_header* header) {
        const std::uint8_t interface = header->interface;
        const Setup setup{USB_DIR_IN | USB_RECIP_INTERFACE, USB_REQ_GET_INTERFACE, 0, interface, 1};
        request(id, setup, [=, this](Transfer& transfer) {
            const auto [result, setting] = byte_of(transfer);
            usb_redir_alt_setting_status_header status{result, interface, setting};
            usbredirparser_send_alt_setting_status(parser(), id, &status);
        });
    }

    void on_control(std::uint64_t id, usb_redir_control_packet_header* header, std::uint8_t* data, int size) {
        Setup setup{header->requesttype, header->request, header->value,
                    header->index,       header->length,  take(data, size)};
        request(id, std::move(setup), [this, id, reply = *header](Transfer& transfer) mutable {
            reply.status = status_of(transfer);
            reply.length = static_cast<std::uint16_t>(transfer.moved);
            const auto [bytes, count] = data_of(transfer, reply.requesttype);
            usbredirparser_send_control_packet(parser(), id, &reply, bytes, count);
        });
    }

    void on_bulk(std::uint64_t id, usb_redir_bulk_packet_header* header, std::uint8_t* data, int size) {
        Transfer asked{.endpoint = header->endpoint, .data = take(data, size)};
        asked.data.resize(std::size_t{header->length_high} << 16U | header->length);
        submit(id, std::move(asked), [this, id, reply = *header](Transfer& transfer) mutable {
            reply.status = status_of(transfer);
            reply.length = static_cast<std::uint16_t>(transfer.moved);
            reply.length_high = static_cast<std::uint16_t>(transfer.moved >> 16U);
            const auto [bytes, count] = data_of(transfer, reply.endpoint);
            usbredirparser_send_bulk_packet(parser(), id, &reply, bytes, count);
        });
    }

    void request(std::uint64_t guest_id, Setup setup, Answer answer) {
        submit(guest_id, {.setup = std::move(setup)}, std::move(answer));
    }

    void submit(std::uint64_t guest_id, Transfer transfer, Answer answer) {
        if (!present()) return;
        // QEMU's ids are addresses in the guest's rings, and can come again before a cancelled transfer is answered.
        transfer.id = ++last_id_;
        pending_.emplace(transfer.id, Pending{guest_id, std::move(answer)});
        device_->submit(std::move(transfer));
    }

    void on_cancel(std::uint64_t guest_id) {
        for (auto& [id, pending] : pending_) {
            if (pending.guest_id != guest_id || std::exchange(pending.cancelled, true)) continue;
            device_->cancel(id);
            return;
        }
    }

    template <typename... Arguments>
    void on_other_transfer(Arguments... /*arguments*/) {
        throw tool_error("not-modelled"_name, "the guest asked for a transfer that is neither control nor plain bulk",
                         "use only the device's bulk endpoints");
    }

    DeviceModel* device_;
    std::atomic<bool> ended_ = false;

    std::mutex mutex_;  ///< For the parser, and for all below.
    bool greeted_ = false;
    std::uint64_t connection_ = 0;  ///< The one that the guest was told of.
    Bytes descriptors_;
    AlternateSettings settings_;
    std::map<std::uint64_t, Pending> pending_;  ///< By the id that the device knows.
    std::uint64_t last_id_ = 0;
};

}  // namespace

void serve_usbredir(DeviceModel& device, int socket) {
    Redirection(device, socket).serve();
}

}  // namespace hilt::emulator
