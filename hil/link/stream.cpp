#include "hil/link/stream.hpp"

#include <algorithm>
#include <random>
#include <utility>

#include <fmt/format.h>

#include "constants/hilt_link_protocol.hpp"
#include "hil/core/error.hpp"
#include "hil/link/framing.hpp"
#include "hil/link/handshake.hpp"
#include "hil/link/windows.hpp"

namespace hilt {
namespace {

using Seconds = Deadline::Seconds;

constexpr Seconds longest_wait(0.002);
constexpr Seconds longest_silence(3);
constexpr Seconds longest_standstill(20);
/// A longer time between two reads is the caller's doing, and is not held against the board.
constexpr Seconds longest_pause(0.25);

}  // namespace

/// Joins the two windows to the wire, and keeps the time.
class Stream::Session {
public:
    Session(ByteLink& link, Opened opened, LinkStatistics& statistics)
        : link_(link),
          statistics_(statistics),
          out_(opened.answer, statistics),
          in_(opened.answer, statistics),
          arrived_(std::move(opened.unread)),
          board_damaged_(opened.answer.damaged),
          last_read_(link.now()),
          wire_free_(last_read_) {}

    SendWindow& out() { return out_; }

    void read(Bytes& into) {
        const std::uint64_t carried_before = carried();
        send();
        link_.receive(arrived_,
                      arrived_.empty() ? std::clamp(next_poll() - link_.now(), Seconds(0), longest_wait) : Seconds(0));
        const bool heard = decode(into);
        send();
        watch(heard, carried() != carried_before || !(out_.waiting() || in_.waiting()));
    }

private:
    [[nodiscard]] std::uint64_t carried() const { return statistics_.sent_bytes + statistics_.received_bytes; }

    /// Polls slow down in a silence, so that they do not pile up in front of a stalled USB device.
    [[nodiscard]] Seconds next_poll() const { return wire_free_ + std::max(poll_interval(link_), silence_ / 8); }

    void send() {
        const Seconds now = link_.now();
        const bool poll = std::exchange(suspicious_, false) || now >= next_poll();
        wire_.clear();
        // If the last frame's flag was lost, this one saves the poll from joining it.
        if (poll) wire_.push_back(link_protocol::flag);
        for (bool owed = poll || in_.has_news();; owed = false) {
            HostFrame frame;
            out_.fill(frame);
            if (frame.payload.empty() && !owed) break;
            in_.fill(frame);
            append_frame(wire_, frame);
        }
        if (wire_.empty()) return;
        link_.send(wire_);
        wire_free_ = std::max(wire_free_, now) + Seconds(static_cast<double>(wire_.size()) / link_.bytes_per_second());
    }

    /// Returns whether any frame was intact.
    bool decode(Bytes& into) {
        bool heard = false;
        for (std::span<const std::uint8_t> rest = arrived_; !rest.empty();) {
            if (decoder_.take(rest) == FrameDecoder::Found::nothing) break;
            if (const auto frame = parse_board_frame(decoder_.frame())) {
                hear(*frame, into);
                heard = true;
            } else {
                note_damage(1);
            }
        }
        arrived_.clear();
        // Noise alone is not worth answering: the polls go on.
        if (!heard && silence_ > 8 * poll_interval(link_)) suspicious_ = false;
        return heard;
    }

    void hear(const BoardFrame& frame, Bytes& into) {
        if (!frame.open)
            throw tool_error("board-reset"_name, "the board was reset in the middle of the run",
                             "check its power supply, and that no other program is using it");
        note_damage((frame.damaged - board_damaged_) % (1U << link_protocol::damaged_bits));
        board_damaged_ = frame.damaged;
        out_.hear(frame);
        in_.hear(frame, into);
    }

    /// Only a later frame shows what a damaged one has cost, so one is sent at once.
    void note_damage(unsigned frames) {
        statistics_.damaged_frames += frames;
        suspicious_ = suspicious_ || frames > 0;
    }

    void watch(bool heard, bool moving) {
        const Seconds now = link_.now();
        const Seconds passed = std::min(now - std::exchange(last_read_, now), longest_pause);
        silence_ = heard ? Seconds(0) : silence_ + passed;
        standstill_ = moving ? Seconds(0) : standstill_ + passed;
        if (silence_ >= longest_silence)
            throw tool_error("board-silent"_name,
                             fmt::format("the board has not answered for {} seconds", longest_silence.count()),
                             "check its cable and its power, then run again");
        if (standstill_ >= longest_standstill)
            throw tool_error("link-stalled"_name,
                             fmt::format("the board answers, but no data has got through for {} seconds",
                                         longest_standstill.count()),
                             "the link damages too many frames: try another cable or, on a UART, a lower baud rate");
    }

    ByteLink& link_;
    LinkStatistics& statistics_;
    SendWindow out_;
    ReceiveWindow in_;
    FrameDecoder decoder_;
    Bytes arrived_;
    Bytes wire_;
    unsigned board_damaged_;
    bool suspicious_ = false;
    Seconds last_read_;
    Seconds wire_free_;  ///< When all that was sent should have left.
    Seconds silence_{0};
    Seconds standstill_{0};
};

Stream::Stream(ByteLink& link) : Stream(link, std::random_device()()) {}

Stream::Stream(ByteLink& link, std::uint32_t seed) : link_(link), seed_(seed) {}

Stream::~Stream() = default;

bool Stream::open(Deadline::Seconds patience) {
    session_.reset();
    std::optional<Opened> opened = shake_hands(link_, patience, seed_++);
    if (opened) session_ = std::make_unique<Session>(link_, std::move(*opened), statistics_);
    return session_ != nullptr;
}

void Stream::write(std::span<const std::uint8_t> bytes) {
    session().out().write(bytes);
}

std::size_t Stream::backlog() const {
    return session_ ? session_->out().backlog() : 0;
}

void Stream::read(Bytes& into) {
    session().read(into);
}

Stream::Session& Stream::session() {
    if (!session_)
        throw tool_error("link-closed"_name, "the link to the board is not open",
                         "this is a bug in hilt: please report it");
    return *session_;
}

}  // namespace hilt
