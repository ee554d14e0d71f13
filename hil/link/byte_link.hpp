#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "hil/core/deadline.hpp"

namespace hilt {

using Bytes = std::vector<std::uint8_t>;

/// Carries bytes to a board and back, in order. It may lose or corrupt any of them. Its functions throw a tool error
/// once the board is gone.
class ByteLink {
public:
    ByteLink() = default;
    ByteLink(const ByteLink&) = delete;
    ByteLink& operator=(const ByteLink&) = delete;
    virtual ~ByteLink() = default;

    /// Queues bytes, and returns at once.
    virtual void send(std::span<const std::uint8_t> bytes) = 0;
    /// Appends the bytes that have arrived. If there are none, it waits for some, but no longer than `wait`.
    virtual void receive(Bytes& into, Deadline::Seconds wait) = 0;
    /// The clock for time-outs, from any origin. A simulated link counts simulated time.
    [[nodiscard]] virtual Deadline::Seconds now() const = 0;
    /// The most that it carries in each direction.
    [[nodiscard]] virtual double bytes_per_second() const = 0;
};

}  // namespace hilt
