#include "hil/board/connection.hpp"

#include <utility>

#include <fmt/format.h>

#include "hil/bitstream/programmer.hpp"
#include "hil/usb/fx2.hpp"

namespace hilt {
namespace {

/// A board that holds something else never answers, so each first run waits this long.
constexpr Deadline::Seconds first_patience(1);
constexpr Deadline::Seconds later_patience(4);

std::string describe(const std::optional<Identity>& identity) {
    if (!identity) return "does not answer as a hilt image would";
    if (identity->version != player_version)
        return fmt::format("holds an image with protocol version {}", identity->version);
    return fmt::format("holds another design or harness, image {:016x}", identity->image);
}

}  // namespace

Connection::Connection(BoardSetup setup) : setup_(std::move(setup)) {
    setup_.progress("connecting to the board");
    if (needs_firmware(setup_.device, setup_.plan.board.usb)) load_firmware();
    std::optional<Identity> identity;
    if (!setup_.may_program || !setup_.is_users_bitstream)
        identity = identify(setup_.may_program ? first_patience : later_patience);
    if (is_ours(identity)) return;
    if (!setup_.may_program) {
        throw tool_error(
            "other-image"_name,
            fmt::format("the board {}; '{}' is image {:016x}", describe(identity), setup_.plan.top, setup_.plan.id),
            "leave out --no-program, or give the options that its image was built with");
    }
    close();
    setup_.progress("programming the board");
    save_and_program(setup_.plan.board, setup_.device, setup_.bitstream, setup_.announce);
    programmed_ = true;
    confirm("programming");
}

void Connection::load_firmware() {
    if (!setup_.may_program) {
        throw tool_error("other-firmware"_name,
                         "the board does not run this hilt's USB firmware, and loading that would clear its FPGA",
                         "leave out --no-program");
    }
    setup_.progress("loading the board's USB firmware");
    setup_.device = start_fx2_firmware(setup_.device, setup_.plan.board.usb);
}

std::optional<Identity> Connection::identify(Deadline::Seconds patience) {
    link_ = open_link(setup_.device, setup_.plan.board.usb);
    if (!link_) return std::nullopt;
    Stream& stream = stream_.emplace(*link_);
    if (!stream.open(patience)) return std::nullopt;
    Bytes bytes;
    for (const Deadline deadline(later_patience); bytes.size() < identity_size;) {
        if (deadline.expired()) return std::nullopt;
        stream.read(bytes);
    }
    const Identity identity = parse_identity(bytes);
    fresh_ = identity.fresh;
    return identity;
}

bool Connection::is_ours(const std::optional<Identity>& identity) const {
    return identity && identity->version == player_version && identity->image == setup_.plan.id;
}

void Connection::confirm(std::string_view after) {
    const std::optional<Identity> identity = identify(later_patience);
    if (!is_ours(identity)) {
        throw tool_error("other-image"_name,
                         fmt::format("after {}, the board {}; '{}' is image {:016x}", after, describe(identity),
                                     setup_.plan.top, setup_.plan.id),
                         identity ? "build the bitstream again from what 'hilt board build' writes with these options"
                                  : "check the cable, the jumpers and --board, then try 'hilt board selftest'");
    }
    if (!fresh_) {
        throw tool_error("not-at-power-up"_name, fmt::format("after {}, the design is not at power-up", after),
                         "the FPGA was not reconfigured: check the board's jumpers, or unplug it and run again");
    }
}

LinkStatistics Connection::statistics() const {
    LinkStatistics total = earlier_;
    if (stream_) {
        total.damaged_frames += stream_->statistics().damaged_frames;
        total.resent_bytes += stream_->statistics().resent_bytes;
    }
    return total;
}

void Connection::close() {
    stream_.reset();
    link_.reset();
}

void Connection::restart() {
    earlier_ = statistics();
    close();
    restart_board(setup_.plan.board, setup_.device.address, setup_.bitstream);
    confirm("a restart");
}

}  // namespace hilt
