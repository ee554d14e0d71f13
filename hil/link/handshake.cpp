// The wire may still hold frames of a killed run, in both directions, and even the answers to that run's handshake.
// A closed board echoes the sequence number of each frame. Once it has echoed several random ones in turn, it is
// hearing us, and since the wire keeps order, nothing older is left on it.
#include "hil/link/handshake.hpp"

#include <algorithm>
#include <random>

#include "constants/hilt_link_protocol.hpp"
#include "hil/link/framing.hpp"

namespace hilt {
namespace {

constexpr int challenges = 4;

class Handshake {
public:
    Handshake(ByteLink& link, Deadline::Seconds patience) : link_(link), end_(link.now() + patience) {}

    /// Repeats the question until the board answers it.
    bool ask(const HostFrame& question) {
        // The flag ends any frame that was cut short.
        Bytes wire{link_protocol::flag};
        append_frame(wire, question);
        Deadline::Seconds interval = poll_interval(link_);
        Deadline::Seconds again = link_.now();
        while (!answered(question)) {
            const Deadline::Seconds now = link_.now();
            if (now >= end_) return false;
            if (now >= again) {
                link_.send(wire);
                again = now + interval;
                interval *= 1.25;
            }
            link_.receive(opened_.unread, std::min(again, end_) - now);
        }
        return true;
    }

    Opened& opened() { return opened_; }

private:
    /// Discards frames up to the answer. That one stays unread, since it may carry the player's first bytes.
    bool answered(const HostFrame& question) {
        Bytes& unread = opened_.unread;
        FrameDecoder decoder;
        std::span<const std::uint8_t> rest = unread;
        std::size_t kept = rest.size();
        bool found = false;
        while (!rest.empty() && !found) {
            const FrameDecoder::Found what = decoder.take(rest);
            if (what == FrameDecoder::Found::nothing) break;
            const auto frame = parse_board_frame(decoder.frame());
            found = frame && frame->open == question.open && frame->expected == question.sequence;
            if (found) {
                opened_.answer = *frame;
                opened_.answer.payload = {};
            } else {
                kept = rest.size();
            }
        }
        // Babble may hold no flag at all.
        if (!found) kept = std::min(kept, 2 * FrameDecoder::capacity);
        unread.erase(unread.begin(), unread.end() - static_cast<std::ptrdiff_t>(kept));
        return found;
    }

    ByteLink& link_;
    Deadline::Seconds end_;
    Opened opened_;
};

}  // namespace

std::optional<Opened> shake_hands(ByteLink& link, Deadline::Seconds patience, std::uint32_t seed) {
    Handshake handshake(link, patience);
    std::mt19937 random(seed);
    std::uint8_t sequence = 0;
    for (int round = 0; round < challenges; ++round) {
        // Never the same twice running, or one answer would do for both.
        sequence += std::uniform_int_distribution<int>(1, 255)(random);
        if (!handshake.ask({.close = true, .sequence = sequence})) return std::nullopt;
    }
    if (!handshake.ask({.open = true, .sequence = sequence})) return std::nullopt;
    return std::move(handshake.opened());
}

Deadline::Seconds poll_interval(const ByteLink& link) {
    // Polls and their answers should take a small part of even a slow wire.
    return std::max(Deadline::Seconds(0.001), Deadline::Seconds(64 / link.bytes_per_second()));
}

}  // namespace hilt
