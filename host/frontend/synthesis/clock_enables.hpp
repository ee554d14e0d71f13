#pragma once

// On an FPGA a clock that passes through logic comes too late for its data. So each root clock is a global net with one
// pulse for each tick, and its level is data. Whatever the design clocks takes that pulse, with an enable that is true
// if its own pin would have its edge. That is exact for a pin that only the ticks of one root can move. Any other is
// refused.

#include <cstddef>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "hil/core/clocking.hpp"
#include "host/frontend/synthesis/module_editor.hpp"
#include "host/frontend/synthesis/synthesised.hpp"

namespace hilt {

class ClockEnables {
public:
    /// The arguments must outlive it. Its results are in the editor's logic. Throws an input error for a clock, a latch
    /// or an asynchronous control that an FPGA cannot give truly.
    ClockEnables(const Synthesised& copy, const DecisionTable& table, const Clocking& clocking, ModuleEditor& editor);

    /// When a clock pin has its active edge: in each tick of the root before which `enable` holds.
    struct Edge {
        std::size_t root = 0;
        Lit enable = never;
    };
    [[nodiscard]] Edge edge_of(Net pin, bool rising) const;
    /// The root whose ticks alone open and close this latch cell. None for one that no clock reaches.
    [[nodiscard]] std::optional<std::size_t> root_of(const Cell& latch) const;
    /// What a flip-flop's asynchronous control does: while `control` holds, the bit has `value`.
    struct Forcing {
        Lit control = never;
        bool value = false;
    };
    [[nodiscard]] Forcing forcing_of(Net output) const { return forcings_.at(output); }
    /// Of something that the root clocks, if anything.
    [[nodiscard]] Place place_of(std::size_t root) const { return places_[root]; }

    /// Packed inputs under which no asynchronous control acts at power-up and no latch is open, as far as inputs can
    /// see to that. Bits that have no say in it stay as given.
    [[nodiscard]] Bits quiet_inputs(Bits inputs);

    /// The design between two edges, in a graph where equal signals are one literal.
    [[nodiscard]] Connector& anywhere() { return anywhere_; }
    /// Signals of a pulsed root's gates as they are after its active edge, from what the latches give before it.
    [[nodiscard]] Word after_edge(std::size_t root, Word signals);

private:
    /// The value of all storage is an input of the graph, but for the latches that a clock reaches.
    [[nodiscard]] Connector cut_at_storage(Aig& to) const;
    /// With the root at a level, and each closed latch of a clock holding what the editor's logic reads from it.
    [[nodiscard]] Connector at_level(std::size_t root, bool level);
    [[nodiscard]] ClockSet roots_behind(Lit signal);
    /// Whether nothing can change the signal while the root stays at this level.
    [[nodiscard]] bool is_steady(std::size_t root, bool level, Lit signal);
    [[nodiscard]] std::optional<std::size_t> root_that_moves(Lit signal);
    void find_latches();
    [[nodiscard]] std::size_t check_latch(const Storage& bit);
    void find_forcings();
    /// The one value that its asynchronous control can give it.
    [[nodiscard]] bool forced_value(const Storage& bit, bool loads_x);
    void add_edge(const Trigger& trigger);
    [[nodiscard]] Error unsafe_clock(const Trigger& trigger);

    const Wiring& wiring_;
    const Cells& cells_;
    const Clocking& clocking_;
    ModuleEditor& editor_;
    std::vector<std::size_t> offsets_;  ///< By root: its bit among the wiring's inputs.
    std::vector<Place> places_;
    std::vector<bool> from_clocks_;  ///< By node of the wiring.
    Aig scratch_;
    Connector anywhere_;
    std::vector<ClockSet> roots_;  ///< By node of `scratch_`: those that reach it.
    std::map<const Cell*, std::size_t> latches_;
    std::map<Lit, Net> latch_bits_;  ///< Their outputs, by what stands for the stored value.
    std::map<std::pair<Net, bool>, Edge> edges_;
    std::map<Net, Forcing> forcings_;
};

}  // namespace hilt
