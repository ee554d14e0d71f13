#pragma once

// From the prints of a wiring to the probes of a netlist. A print gives a probe for each instant at which it can run.

#include <cstdint>
#include <functional>
#include <optional>

#include "host/frontend/synthesis/settling.hpp"
#include "host/model/design/decision_table.hpp"

namespace hilt {

/// The key in the first 64 arguments of a print. Its outcome and conditions follow them.
std::uint64_t probe_key(const Word& arguments, Connector& connect);
/// The point that a print reports.
std::optional<ProbedPoint> probed_point(const ProbeKeys& keys, const Word& arguments, Connector& connect);

class PrintSampler {
public:
    /// The references must outlive it.
    PrintSampler(const Wiring& wiring, const DecisionTable& table, Netlist& netlist)
        : wiring_(wiring), table_(table), netlist_(netlist) {}

    /// One that runs where `enable` is true. `view` gives its key, and `value` its other arguments. The print of the
    /// predicates sets the netlist's predicates instead.
    void add(const Print& print, Connector& view, Lit enable, const std::function<Lit(Lit)>& value);
    /// One for each chance that the clock of its block has to fire.
    void add_clocked(const Print& print, Connector& view, Settler& settler);
    void add(const Transient& transient);

    /// The predicates as a view has them.
    [[nodiscard]] Word predicates(Connector& view) const;

private:
    [[nodiscard]] bool is_of_predicates(const Print& print, Connector& view) const;

    const Wiring& wiring_;
    const DecisionTable& table_;
    Netlist& netlist_;
};

}  // namespace hilt
