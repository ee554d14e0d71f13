#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "hil/core/deadline.hpp"
#include "hil/link/byte_link.hpp"

namespace hilt {

/// What a Stream has carried and repaired, over all its sessions. What `open` clears away is not counted.
struct LinkStatistics {
    std::uint64_t damaged_frames = 0;  ///< Frames that the host or the board threw away as damaged.
    std::uint64_t resent_bytes = 0;    ///< Payload that either side had to send again.
    std::uint64_t recoveries = 0;      ///< Times that either side went back.
    std::uint64_t sent_bytes = 0;      ///< Payload that the board has acknowledged.
    std::uint64_t received_bytes = 0;  ///< Payload that `read` has delivered.
};

/// A byte stream to the board and one back, in which no byte is lost, repeated or altered.
/// See docs/internals/protocol.md.
class Stream {
public:
    /// `link` must outlive the stream.
    explicit Stream(ByteLink& link);
    /// The same with a fixed seed for the handshake's random numbers, so that a simulation repeats exactly.
    Stream(ByteLink& link, std::uint32_t seed);
    Stream(const Stream&) = delete;
    Stream& operator=(const Stream&) = delete;
    ~Stream();

    /// Starts a new session, whatever came before, and so restarts the player. False if no hilt image answers in time.
    [[nodiscard]] bool open(Deadline::Seconds patience);
    /// Queues bytes for `read` to send. It needs an open session, as `read` does.
    void write(std::span<const std::uint8_t> bytes);
    /// The bytes written that the board has not yet acknowledged.
    [[nodiscard]] std::size_t backlog() const;
    /// Moves both directions on, and appends what has arrived. It waits a few milliseconds at most. Throws a tool
    /// error if the board stays silent, loses its session, or gets nothing through for long.
    void read(Bytes& into);
    [[nodiscard]] const LinkStatistics& statistics() const { return statistics_; }

private:
    class Session;

    Session& session();

    ByteLink& link_;
    std::uint32_t seed_;
    LinkStatistics statistics_;
    std::unique_ptr<Session> session_;
};

}  // namespace hilt
