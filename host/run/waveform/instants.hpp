#pragma once

// The instants of a recording. An input is unknown wherever a run with another fill gave it another value, and
// wherever it is in doubt.

#include <deque>

#include "host/run/waveform/doubts.hpp"
#include "host/run/waveform/instant_logic.hpp"

namespace hilt::measure {

class Instants {
public:
    /// The recording's signals are those of `logic`.
    Instants(const Recording& recording, const InstantLogic& logic);

    /// As in VcdReader.
    const Instant* next();
    [[nodiscard]] const VcdReader& reader() const { return first_; }
    /// Whether a testbench reads what the design gives, so that take_design() must follow each instant.
    [[nodiscard]] bool needs_design() const { return doubts_.has_value(); }
    /// Tells which outputs are known, and whether all registers are. Returns whether the instant has lost inputs by it.
    bool take_design(const Bits& known_outputs, bool knows_state);
    /// After the last instant: as in Doubts.
    [[nodiscard]] std::optional<Place> doubt_of_verdict() const {
        return doubts_ ? doubts_->of_verdict() : std::nullopt;
    }

private:
    struct Other {
        explicit Other(const Recording& recording) : reader(recording), now(reader.next()) {}
        VcdReader reader;
        const Instant* now;
    };

    /// A port, with its place among the signals.
    struct Watched {
        std::size_t offset = 0;
        std::size_t width = 1;
        std::vector<Doubts::Node> nodes;
    };

    void follow_opening();
    bool drop_doubtful();
    /// Makes bits of the instant unknown, and returns whether any was known.
    bool drop(std::size_t word, std::uint64_t bits);

    const InstantLogic& logic_;
    std::optional<Doubts> doubts_;
    std::vector<Watched> inputs_;  ///< With the clocks.
    std::vector<Watched> outputs_;
    std::vector<Ternary> differing_;  ///< Its ones are the bits in which the runs differ.
    bool in_opening_ = false;         ///< Up to and with the first active edge, and each clock's while the resets hold.
    ClockSet idle_ = 0;               ///< The clocks that are at their other level.
    ClockSet ticked_ = 0;
    VcdReader first_;
    const Instant* now_ = nullptr;
    std::deque<Other> others_;
    Instant merged_;
};

}  // namespace hilt::measure
