#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <span>

#include "hil/link/frame_size.hpp"
#include "hil/link/frames.hpp"
#include "hil/link/stream.hpp"

namespace hilt {

/// The host's end of the stream to the board: what may be sent, and what must be sent again.
class SendWindow {
public:
    /// `opened` is the board's answer to the opening of the session.
    SendWindow(const BoardFrame& opened, LinkStatistics& statistics);

    /// Queues bytes.
    void write(std::span<const std::uint8_t> bytes);
    /// Takes in acknowledgement and credit, and goes back if the board has missed a frame.
    void hear(const BoardFrame& frame);
    /// Fills in this direction's part of the next frame. Its payload, if any, is valid until the next `write`.
    void fill(HostFrame& frame);
    /// The bytes that the board has not acknowledged, sent or not.
    [[nodiscard]] std::size_t backlog() const { return queue_.size() - head_; }
    /// Whether a frame awaits its acknowledgement.
    [[nodiscard]] bool waiting() const { return !frames_.empty(); }

private:
    LinkStatistics& statistics_;
    std::size_t buffer_size_;
    FrameSize size_;
    Bytes queue_;
    std::size_t head_ = 0;            ///< Where the first byte without acknowledgement is in `queue_`.
    std::deque<std::size_t> frames_;  ///< The lengths of the frames in flight,
    std::size_t in_flight_ = 0;       ///< their sum,
    std::uint8_t first_sequence_;     ///< and the number of the oldest.
    std::uint64_t acknowledged_ = 0;
    std::uint64_t consumed_ = 0;
    bool resend_ = false;
};

/// The host's end of the stream from the board: what is new, and when the board must go back.
class ReceiveWindow {
public:
    /// `opened` is the board's answer to the opening of the session.
    ReceiveWindow(const BoardFrame& opened, LinkStatistics& statistics);

    /// Appends the part of the payload that continues the stream.
    void hear(const BoardFrame& frame, Bytes& into);
    /// Fills in this direction's part of the next frame.
    void fill(HostFrame& frame);
    /// Whether the board should be told something, even in a frame without payload.
    [[nodiscard]] bool has_news() const { return news_; }
    /// Whether the board has sent bytes that are still missing.
    [[nodiscard]] bool waiting() const { return furthest_ > received_; }

private:
    LinkStatistics& statistics_;
    std::size_t buffer_size_;
    FrameSize size_;
    std::uint64_t received_ = 0;
    std::uint64_t furthest_ = 0;  ///< How far the board is known to have sent.
    bool rewind_ = false;
    bool news_ = false;
};

}  // namespace hilt
