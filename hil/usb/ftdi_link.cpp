// The chip holds 4 KB, which is 3.4 ms at 12 Mbaud, and a stock board has no RTS to stop the FPGA. So a thread keeps
// IN transfers waiting whatever the caller is busy with. Once it has started, only that thread touches the device.

#include <algorithm>
#include <array>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <new>
#include <thread>

#include <fmt/format.h>

#include "hil/usb/ftdi.hpp"
#include "hil/usb/session.hpp"
#include "hil/usb/usb.hpp"

namespace hilt {
namespace {

using namespace std::chrono_literals;

// A stream fills a transfer before the host sees any of it, so a long one would hold the link's credits back.
constexpr std::size_t in_size = 512;
constexpr std::size_t in_transfers = 32;
constexpr std::size_t out_size = 4096;
constexpr std::size_t out_transfers = 8;
constexpr unsigned control_timeout_ms = 5000;

enum class Request : std::uint8_t { reset = 0, flow = 2, baud = 3, format = 4, latency = 9, bit_mode = 11 };

class FtdiLink final : public ByteLink {
public:
    FtdiLink(const UsbDevice& wanted, const UsbLink& usb) : address_(wanted.address), channel_(usb.channel) {
        libusb_device* device = find_device();
        const BaudSetting baud = baud_setting(identify(device), channel_, usb.baud);
        baud_ = baud.actual;
        interface_.emplace(device, address_, channel_);
        const int packet_size = libusb_get_max_packet_size(device, in_endpoint());
        if (packet_size <= 0) throw usb_error(packet_size, address_);
        packet_size_ = static_cast<std::size_t>(packet_size);
        configure(baud);
        thread_ = std::thread([this] { pump(); });
    }

    ~FtdiLink() override {
        {
            const std::scoped_lock lock(mutex_);
            closing_ = true;
        }
        libusb_interrupt_event_handler(session_.context());
        thread_.join();
    }

    void send(std::span<const std::uint8_t> bytes) override {
        {
            const std::scoped_lock lock(mutex_);
            if (failure_ != 0) throw usb_error(failure_, address_);
            outgoing_.insert(outgoing_.end(), bytes.begin(), bytes.end());
        }
        libusb_interrupt_event_handler(session_.context());
    }

    void receive(Bytes& into, Deadline::Seconds wait) override {
        std::unique_lock lock(mutex_);
        // A wait without end would overflow the clock.
        arrived_.wait_for(lock, std::clamp<Deadline::Seconds>(wait, 0s, 24h),
                          [&] { return !incoming_.empty() || failure_ != 0; });
        if (incoming_.empty() && failure_ != 0) throw usb_error(failure_, address_);
        into.insert(into.end(), incoming_.begin(), incoming_.end());
        incoming_.clear();
    }

    [[nodiscard]] Deadline::Seconds now() const override { return std::chrono::steady_clock::now().time_since_epoch(); }
    [[nodiscard]] double bytes_per_second() const override { return baud_ / 10; }

private:
    struct Slot {
        Slot() {
            if (!transfer) throw std::bad_alloc();
        }
        std::unique_ptr<libusb_transfer, void (*)(libusb_transfer*)> transfer{libusb_alloc_transfer(0),
                                                                              libusb_free_transfer};
        FtdiLink* link = nullptr;
        Bytes buffer;
        bool in_flight = false;
    };

    [[nodiscard]] std::uint8_t in_endpoint() const { return static_cast<std::uint8_t>(0x81 + 2 * channel_); }
    [[nodiscard]] std::uint8_t out_endpoint() const { return static_cast<std::uint8_t>(0x02 + 2 * channel_); }

    [[nodiscard]] libusb_device* find_device() const {
        for (libusb_device* device : session_.devices()) {
            if (libusb_get_bus_number(device) == address_.bus && libusb_get_device_address(device) == address_.device) {
                return device;
            }
        }
        throw usb_error(LIBUSB_ERROR_NO_DEVICE, address_);
    }

    FtdiChip identify(libusb_device* device) const {
        libusb_device_descriptor descriptor{};
        libusb_get_device_descriptor(device, &descriptor);
        const std::optional<FtdiChip> chip = ftdi_chip(descriptor.bcdDevice);
        if (!chip) {
            throw tool_error(fmt::format("the board's USB chip (release {:04x}) is not an FT2232H, FT232H or FT231X",
                                         descriptor.bcdDevice),
                             "check the USB id in the board's description");
        }
        if (channel_ != 0 && *chip != FtdiChip::ft2232h) {
            throw tool_error("the board's FTDI chip has no channel B", "name channel A in the board's description");
        }
        return *chip;
    }

    void configure(const BaudSetting& baud) const {
        const auto set = [&](Request request, std::uint16_t value, std::uint16_t index) {
            const int code = libusb_control_transfer(interface_->handle(), LIBUSB_REQUEST_TYPE_VENDOR,
                                                     static_cast<std::uint8_t>(request), value, index, nullptr, 0,
                                                     control_timeout_ms);
            if (code < 0) throw usb_error(code, address_);
        };
        constexpr std::uint16_t eight_n_one = 8;
        constexpr std::uint16_t purge_to_board = 1;
        constexpr std::uint16_t purge_to_host = 2;
        const auto channel = static_cast<std::uint16_t>(channel_ + 1);
        set(Request::reset, 0, channel);
        set(Request::bit_mode, 0, channel);
        set(Request::baud, baud.value, baud.index);
        set(Request::format, eight_n_one, channel);
        set(Request::flow, 0, channel);
        set(Request::latency, 1, channel);
        set(Request::reset, purge_to_board, channel);
        set(Request::reset, purge_to_host, channel);
    }

    void pump() {
        while (refill()) handle_events();
        // The last bytes get a moment to leave, but a device that takes none must not hold the program.
        for (const Deadline grace(100ms); failure_ == 0 && !grace.expired(); handle_events()) {
            refill();
            if (!any_in_flight(out_)) break;
        }
        cancel(out_);
        cancel(in_);
        const Deadline patience(2s);
        while ((any_in_flight(in_) || any_in_flight(out_)) && !patience.expired()) handle_events();
    }

    /// Submits every idle transfer that has work. False once the link is closing or has failed.
    bool refill() {
        for (Slot& slot : out_) {
            if (!slot.in_flight && take_outgoing(slot.buffer)) submit(slot, out_endpoint());
        }
        for (Slot& slot : in_) {
            slot.buffer.resize(in_size);
            if (!slot.in_flight) submit(slot, in_endpoint());
        }
        const std::scoped_lock lock(mutex_);
        return failure_ == 0 && !closing_;
    }

    bool take_outgoing(Bytes& buffer) {
        const std::scoped_lock lock(mutex_);
        const auto end = outgoing_.begin() + static_cast<std::ptrdiff_t>(std::min(outgoing_.size(), out_size));
        buffer.assign(outgoing_.begin(), end);
        outgoing_.erase(outgoing_.begin(), end);
        return !buffer.empty();
    }

    void submit(Slot& slot, std::uint8_t endpoint) {
        if (failure_ != 0) return;
        slot.link = this;
        libusb_fill_bulk_transfer(slot.transfer.get(), interface_->handle(), endpoint, slot.buffer.data(),
                                  static_cast<int>(slot.buffer.size()), on_finished, &slot, 0);
        const int code = libusb_submit_transfer(slot.transfer.get());
        slot.in_flight = code == 0;
        if (code != 0) fail(code);
    }

    static void on_finished(libusb_transfer* transfer) {
        Slot& slot = *static_cast<Slot*>(transfer->user_data);
        FtdiLink& link = *slot.link;
        slot.in_flight = false;
        if (transfer->endpoint == link.in_endpoint() && transfer->actual_length > 2) {
            const std::scoped_lock lock(link.mutex_);
            append_payload(link.incoming_, {transfer->buffer, static_cast<std::size_t>(transfer->actual_length)},
                           link.packet_size_);
            link.arrived_.notify_all();
        }
        if (transfer->status == LIBUSB_TRANSFER_COMPLETED || transfer->status == LIBUSB_TRANSFER_CANCELLED) return;
        link.fail(transfer->status == LIBUSB_TRANSFER_NO_DEVICE ? LIBUSB_ERROR_NO_DEVICE : LIBUSB_ERROR_IO);
    }

    void handle_events() {
        timeval wait{.tv_sec = 0, .tv_usec = 50'000};
        const int code = libusb_handle_events_timeout(session_.context(), &wait);
        if (code != 0 && code != LIBUSB_ERROR_INTERRUPTED) fail(code);
    }

    void fail(int code) {
        const std::scoped_lock lock(mutex_);
        if (failure_ == 0) failure_ = code;
        arrived_.notify_all();
    }

    static bool any_in_flight(std::span<const Slot> slots) { return std::ranges::any_of(slots, &Slot::in_flight); }

    static void cancel(std::span<Slot> slots) {
        for (Slot& slot : slots) {
            if (slot.in_flight) libusb_cancel_transfer(slot.transfer.get());
        }
    }

    UsbAddress address_;
    int channel_;
    double baud_ = 0;
    std::size_t packet_size_ = 0;

    // The device closes first, which ends any transfer that would not be cancelled, and only then are they freed.
    UsbSession session_;
    std::array<Slot, in_transfers> in_;
    std::array<Slot, out_transfers> out_;
    std::optional<ClaimedInterface> interface_;

    std::mutex mutex_;
    std::condition_variable arrived_;
    std::deque<std::uint8_t> outgoing_;
    Bytes incoming_;
    int failure_ = 0;  ///< The first of libusb's errors. Only the thread writes it.
    bool closing_ = false;
    std::thread thread_;
};

}  // namespace

std::unique_ptr<ByteLink> open_ftdi(const UsbDevice& device, const UsbLink& usb) {
    return std::make_unique<FtdiLink>(device, usb);
}

}  // namespace hilt
