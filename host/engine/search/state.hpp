#pragma once

// The states that a search has reached form a tree, with power-up at its root. A state lasts as long as a technique
// holds it or one that came after it, so the many that lead nowhere cost no memory.

#include <cstdint>
#include <memory>

#include "hil/core/bits.hpp"
#include "host/engine/simulate/sequence.hpp"

namespace hilt {

class ReachedState;
using StateRef = std::shared_ptr<const ReachedState>;

class ReachedState {
public:
    /// The root of a tree has no parent. Its path is from power-up, and counts for no depth.
    ReachedState(StateRef parent, Sequence path, Bits latches, Bits inputs);
    ReachedState(const ReachedState&) = delete;
    ReachedState& operator=(const ReachedState&) = delete;
    ~ReachedState();

    [[nodiscard]] const StateRef& parent() const { return parent_; }
    /// From the parent.
    [[nodiscard]] const Sequence& path() const { return path_; }
    /// The steps from power-up.
    [[nodiscard]] std::uint64_t depth() const { return depth_; }
    [[nodiscard]] const Bits& latches() const { return latches_; }
    /// Those of the step that begins here, in which whatever the state is kept for happened.
    [[nodiscard]] const Bits& inputs() const { return inputs_; }

    /// The inputs from an ancestor, or else from power-up, up to and with this state's step.
    [[nodiscard]] Sequence way(const ReachedState* ancestor = nullptr) const;

private:
    mutable StateRef parent_;
    Sequence path_;
    std::uint64_t depth_;
    Bits latches_;
    Bits inputs_;
};

}  // namespace hilt
