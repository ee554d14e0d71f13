#pragma once

// What a design can do between clock edges, and so how much a step must allow for.

#include <cstddef>
#include <vector>

#include "host/frontend/synthesis/wiring.hpp"

namespace hilt {

struct Asynchrony {
    /// `clocks` are the roots' bits among the wiring's inputs. `is_plain` is as in Interface::has_plain_clock().
    Asynchrony(const Wiring& wiring, const std::vector<std::size_t>& clocks, bool is_plain, bool has_first_rules);

    /// By node: the values of the latches that a clock opens. They do so after the same edge has closed others, as the
    /// two halves of a flip-flop do, and after it has reached their gates.
    std::vector<bool> late;
    std::vector<bool> from_storage;            ///< By node.
    std::vector<std::size_t> data_loads;       ///< The flip-flops whose asynchronous control loads no constant.
    std::vector<std::size_t> clocking_inputs;  ///< Those behind clock pins that are no roots.
    /// A step must know which inputs have moved: they can clock, or race with each other.
    bool watches_inputs = false;
    /// So many changes of the inputs between two edges lead to every state that any number of them leads to.
    std::size_t moves = 0;
    /// There is no such number, or it is large. Proofs then need steps in which clocks rest.
    bool needs_rests = false;
    /// Only under the first rules, since such a clock is otherwise toggled.
    bool has_pulse_as_data = false;

    /// While registers change, the bit has its old value or its new one, and changes at most once.
    [[nodiscard]] bool is_steady(const Storage& bit) const {
        return bit.load == never || (bit.loaded.is_constant() && !from_storage[bit.load.node()]);
    }
};

}  // namespace hilt
