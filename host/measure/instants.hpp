#pragma once

// The instants of a recording. An input is unknown wherever a run with another fill gave it another value.

#include <deque>

#include "hil/core/interface.hpp"
#include "host/measure/vcd_reader.hpp"

namespace hilt::measure {

class Instants {
public:
    /// The recording's signals are those of all_signals().
    Instants(const Recording& recording, const Interface& interface);

    /// As in VcdReader.
    const Instant* next();
    [[nodiscard]] const VcdReader& reader() const { return first_; }

private:
    struct Other {
        explicit Other(const Recording& recording) : reader(recording), now(reader.next()) {}
        VcdReader reader;
        const Instant* now;
    };

    VcdReader first_;
    const Instant* now_ = nullptr;
    std::deque<Other> others_;
    Bits driven_;  ///< A mask of the inputs and the clock.
    Instant merged_;
};

}  // namespace hilt::measure
