// Both directions go back to the first loss and repeat all that followed it. Each has one bit that the host inverts
// when it starts a recovery and that the board echoes. The wire keeps order, so a frame with the old value was made
// before the recovery, and the gap that it shows is the one already dealt with.
#include "hil/link/windows.hpp"

#include <algorithm>
#include <bit>

#include "constants/hilt_link_protocol.hpp"

namespace hilt {
namespace {

using namespace link_protocol;

constexpr std::size_t block = std::size_t{1} << block_log2;
constexpr std::size_t smallest_board_frame = std::size_t{1} << min_payload_log2;
/// Well below the 256 sequence numbers, so that none in flight can be taken for another.
constexpr std::size_t most_frames_in_flight = 128;
/// All that is in flight behind a loss is sent twice, so the window shrinks with the frames.
constexpr std::size_t window_in_frames = 16;

/// Space comes back some three frames after it was filled, and a longer frame would leave too little for USB's delay.
std::size_t largest_frame(std::size_t buffer_size) {
    return std::min<std::size_t>(buffer_size / 4, 256);
}

}  // namespace

SendWindow::SendWindow(const BoardFrame& opened, LinkStatistics& statistics)
    : statistics_(statistics),
      buffer_size_(opened.buffer_size),
      size_(block, largest_frame(buffer_size_)),
      first_sequence_(opened.expected) {}

void SendWindow::write(std::span<const std::uint8_t> bytes) {
    if (head_ >= backlog()) {
        queue_.erase(queue_.begin(), queue_.begin() + static_cast<std::ptrdiff_t>(head_));
        head_ = 0;
    }
    queue_.insert(queue_.end(), bytes.begin(), bytes.end());
}

void SendWindow::hear(const BoardFrame& frame) {
    for (; first_sequence_ != frame.expected && !frames_.empty(); ++first_sequence_) {
        const std::size_t length = frames_.front();
        frames_.pop_front();
        head_ += length;
        in_flight_ -= length;
        acknowledged_ += length;
        statistics_.sent_bytes += length;
        size_.delivered(length);
    }
    consumed_ += (frame.consumed - consumed_) % (2 * buffer_size_);

    if (frame.gap && frame.resend == resend_) {
        // The board will refuse every frame in flight, so their bytes can be cut into frames anew.
        ++statistics_.recoveries;
        statistics_.resent_bytes += in_flight_;
        frames_.clear();
        in_flight_ = 0;
        resend_ = !resend_;
        size_.lost();
    }
}

void SendWindow::fill(HostFrame& frame) {
    frame.resend = resend_;
    frame.sequence = static_cast<std::uint8_t>(first_sequence_ + frames_.size());

    // The board stores a frame's check bytes too, until it has seen the flag.
    const std::size_t credit = consumed_ + buffer_size_ - crc_bytes - acknowledged_;
    const std::size_t room = std::min(credit, window_in_frames * size_.bytes());
    const std::size_t wanted = std::min(backlog() - in_flight_, size_.bytes());
    // Waiting for room, rather than filling each scrap of it, keeps frames long.
    if (wanted == 0 || in_flight_ + wanted > room || frames_.size() >= most_frames_in_flight) return;
    frame.payload = std::span(queue_).subspan(head_ + in_flight_, wanted);
    frames_.push_back(wanted);
    in_flight_ += wanted;
}

ReceiveWindow::ReceiveWindow(const BoardFrame& opened, LinkStatistics& statistics)
    : statistics_(statistics),
      buffer_size_(opened.buffer_size),
      size_(smallest_board_frame, largest_frame(buffer_size_)) {}

void ReceiveWindow::hear(const BoardFrame& frame, Bytes& into) {
    // The board goes back no further than the start of the block that we are in.
    const std::uint64_t base = received_ / block * block;
    const std::uint64_t start = base + (frame.offset - base) % (2 * buffer_size_);
    const std::uint64_t end = start + frame.payload.size();
    if (start < furthest_) statistics_.resent_bytes += std::min(end, furthest_) - start;
    furthest_ = std::max(furthest_, end);

    if (start > received_) {
        if (frame.rewind != rewind_) return;
        ++statistics_.recoveries;
        rewind_ = !rewind_;
        news_ = true;
        size_.lost();
    } else if (end > received_) {
        const auto fresh = frame.payload.last(end - received_);
        into.insert(into.end(), fresh.begin(), fresh.end());
        received_ = end;
        statistics_.received_bytes += fresh.size();
        size_.delivered(fresh.size());
        news_ = news_ || received_ - base >= block;
    }
}

void ReceiveWindow::fill(HostFrame& frame) {
    frame.rewind = rewind_;
    frame.received = received_;
    frame.size_code = static_cast<unsigned>(std::countr_zero(size_.bytes() / smallest_board_frame));
    news_ = false;
}

}  // namespace hilt
