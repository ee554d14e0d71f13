#pragma once

// A whole pulse can stand for both edges of a clock only if nothing can tell when it ends. That holds if the clock
// reaches only clock pins of one polarity, straight or through recognised gates: a gate joins the clock with latches
// that are open while it is idle and closed while it is active.

#include <cstdint>
#include <optional>
#include <vector>

#include "host/frontend/synthesis/wiring.hpp"
#include "host/model/design/decision_table.hpp"

namespace hilt {

/// The logic between storage, in a graph of its own, in which inputs, unknown bits and stored values are all free.
class OpenLogic {
public:
    /// The wiring must outlive it.
    explicit OpenLogic(const Wiring& wiring);

    /// Any two of these have the same free bits.
    [[nodiscard]] Connector view();
    /// With one input of the wiring at a level.
    [[nodiscard]] Connector view(std::size_t input, bool level);

    Aig aig;  ///< Its first inputs are the wiring's.

private:
    const Wiring& wiring_;
    std::vector<std::pair<Lit, Lit>> leaves_;
};

struct Pulse {
    std::vector<std::size_t> gates;        ///< The latches of its recognised gates, as indices into the storage.
    std::vector<std::uint64_t> gate_keys;  ///< As in Clock.
};

/// Nothing, unless that input of the wiring can be a pulsed clock with that active edge.
std::optional<Pulse> find_pulse(const Wiring& wiring, OpenLogic& logic, const DecisionTable& table, std::size_t input,
                                bool rising);

}  // namespace hilt
