#pragma once

#include <cstdint>
#include <optional>

#include "hil/core/deadline.hpp"
#include "hil/link/byte_link.hpp"
#include "hil/link/frames.hpp"

namespace hilt {

/// A session that has just been opened.
struct Opened {
    BoardFrame answer;  ///< The header of the board's first frame in it.
    Bytes unread;       ///< What has arrived, from the answer on.
};

/// Closes whatever session the board is in and opens a new one, unless `patience` runs out first. `seed` must
/// differ from that of any handshake whose frames may still be on the wire.
std::optional<Opened> shake_hands(ByteLink& link, Deadline::Seconds patience, std::uint32_t seed);

/// How long a quiet wire is left alone before the board is asked again.
Deadline::Seconds poll_interval(const ByteLink& link);

}  // namespace hilt
