#include "sim/virtual_board/usbredir/peer.hpp"

#include <array>
#include <cerrno>
#include <new>
#include <string>
#include <utility>

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "hil/core/error.hpp"

namespace hilt::emulator {

Peer::Peer(int socket, Side side) : socket_(socket), parser_(usbredirparser_create(), usbredirparser_destroy) {
    if (!parser_) throw std::bad_alloc();
    parser_->priv = this;
    parser_->log_func = on_log;
    parser_->read_func = on_read;
    parser_->write_func = on_write;
    // QEMU's xHCI needs the last three. With bulk receiving, QEMU would read ahead of the guest, and repack FTDI's
    // packets.
    std::array<std::uint32_t, USB_REDIR_CAPS_SIZE> capabilities{};
    for (const int capability : {usb_redir_cap_connect_device_version, usb_redir_cap_ep_info_max_packet_size,
                                 usb_redir_cap_64bits_ids, usb_redir_cap_32bits_bulk_length}) {
        usbredirparser_caps_set_cap(capabilities.data(), capability);
    }
    usbredirparser_init(parser(), "hilt", capabilities.data(), capabilities.size(),
                        side == Side::device ? usbredirparser_fl_usb_host : 0);
}

bool Peer::wait(Deadline::Seconds limit) const {
    pollfd entry{.fd = socket_, .events = POLLIN};
    return poll(&entry, 1, static_cast<int>(limit.count() * 1000)) > 0;
}

void Peer::receive() {
    usbredirparser_do_read(parser());
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void Peer::flush() {
    usbredirparser_do_write(parser());
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

std::vector<std::uint8_t> Peer::take(std::uint8_t* data, int size) const {
    std::vector<std::uint8_t> bytes(data, data + size);
    usbredirparser_free_packet_data(parser(), data);
    return bytes;
}

int Peer::on_read(void* self, std::uint8_t* data, int size) {
    Peer& peer = *static_cast<Peer*>(self);
    if (peer.failure_) return 0;
    const ssize_t count = TEMP_FAILURE_RETRY(recv(peer.socket_, data, static_cast<std::size_t>(size), MSG_DONTWAIT));
    if (count > 0) return static_cast<int>(count);
    if (count == 0 || errno != EAGAIN) peer.closed_ = true;
    return 0;
}

int Peer::on_write(void* self, std::uint8_t* data, int size) {
    Peer& peer = *static_cast<Peer*>(self);
    const ssize_t count = TEMP_FAILURE_RETRY(send(peer.socket_, data, static_cast<std::size_t>(size), MSG_NOSIGNAL));
    if (count < 0) peer.closed_ = true;
    return static_cast<int>(count);
}

void Peer::on_log(void* self, int level, const char* message) {
    Peer& peer = *static_cast<Peer*>(self);
    if (level > usbredirparser_error || peer.failure_) return;
    peer.failure_ = std::make_exception_ptr(tool_error("usbredir-broken"_name,
                                                       std::string("the usbredir protocol was broken: ") + message,
                                                       "check that the socket belongs to QEMU's usb-redir"));
}

}  // namespace hilt::emulator
