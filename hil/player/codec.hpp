#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <vector>

#include "hil/core/rows.hpp"
#include "hil/link/byte_link.hpp"
#include "hil/player/mark.hpp"

namespace hilt {

/// What the player says of itself when a session opens.
struct Identity {
    unsigned version = 0;
    bool fresh = false;  ///< The design has had no step since the FPGA was configured.
    std::uint64_t image = 0;
};

/// The number of bytes in an identity.
inline constexpr std::size_t identity_size = 10;
/// The version of the player's protocol that this codec speaks.
extern const unsigned player_version;

/// Reads the first `identity_size` bytes of a session. Throws a tool error if there are fewer.
Identity parse_identity(std::span<const std::uint8_t> bytes);

/// Appends the commands that play a part, which the player takes for a whole test. Inputs of width 0 are sent as one
/// bit. A part with no steps is no bytes.
void encode_part(const Rows& rows, const Rows::Part& part, Bytes& into, Mark mark = Mark::none);

/// Turns the player's answer to one part back into a response for each step.
class ResponseDecoder {
public:
    /// The rows must outlive it. With `output_bits` of 0 the player has one output bit, which is dropped.
    ResponseDecoder(const Rows& rows, const Rows::Part& part, std::size_t output_bits, Mark mark = Mark::none);

    /// Returns how many bytes it used: all of them, unless the part ends first. Throws a tool error on a response that
    /// cannot be right.
    std::size_t feed(std::span<const std::uint8_t> bytes);
    [[nodiscard]] bool done() const { return done_; }
    /// Once done: whether the part ran on consecutive design clocks.
    [[nodiscard]] bool unbroken() const { return unbroken_; }
    /// The steps that have a response which has not been taken.
    [[nodiscard]] std::uint64_t waiting() const { return step_ - taken_; }
    /// The memory that those take. Steps of a hold that repeat a response take none.
    [[nodiscard]] std::size_t held_bytes() const { return records_.size() * sizeof(std::uint64_t); }
    /// Appends the responses of the next steps, as in Trace. They must be waiting.
    void take(std::uint64_t steps, std::vector<std::uint64_t>& into);

private:
    /// The steps that one hold, or a stretch of ordinary steps, answers for.
    struct Stretch {
        std::uint64_t begin;
        std::uint64_t end;
        bool hold;
    };

    void read_record(std::span<const std::uint8_t> record);
    void read_end(std::uint8_t byte);
    [[noreturn]] void reject(const std::string& reason) const;

    const Rows& rows_;
    const Rows::Part& part_;
    std::vector<Stretch> stretches_;
    std::size_t output_bits_;
    std::size_t output_bytes_;
    std::size_t stretch_ = 0;
    std::size_t to_skip_ = 0;            ///< Bytes of the response to a rewind.
    std::uint64_t step_ = 0;             ///< The first with no response yet.
    Bytes partial_;                      ///< The start of a record that the last `feed` cut short.
    std::deque<std::uint64_t> records_;  ///< For each response: its step, and then its words.
    std::vector<std::uint64_t> latest_;  ///< The response that was taken last.
    std::uint64_t taken_ = 0;
    bool done_ = false;
    bool unbroken_ = true;
};

}  // namespace hilt
