#pragma once

// Inputs that stand only between two edges need a step of their own, unless those that follow leave no trace of them.
// So it is with the x before a reset begins, or with a latch's earlier data while it is open.

#include <map>
#include <span>
#include <vector>

#include "host/run/waveform/instant_logic.hpp"

namespace hilt::measure {

class Settling {
public:
    /// The logic must outlive it.
    explicit Settling(const InstantLogic& logic) : logic_(logic) {}

    /// False only if, in every state, settling on `first` and then on `second` is like settling on `second` alone.
    bool leaves_trace(std::span<const Ternary> first, std::span<const Ternary> second);

private:
    [[nodiscard]] bool can_differ(std::span<const Ternary> first, std::span<const Ternary> second) const;

    const InstantLogic& logic_;
    std::vector<std::uint64_t> key_;
    std::map<std::vector<std::uint64_t>, bool> answers_;
};

}  // namespace hilt::measure
