#pragma once

// The cells as gates, not yet connected. Every net is an input of the graph that stands in for its driver, so cells can
// be built in any order, and a loop is one only if a single bit depends on itself.

#include <map>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "hil/core/bits.hpp"
#include "host/frontend/synthesis/operators.hpp"

namespace hilt {

/// A clock pin.
struct Trigger {
    Lit clock;
    bool rising = true;
    const Cell* cell = nullptr;
};

/// One bit of a flip-flop, latch or memory.
struct Storage {
    std::string name;  ///< Of the variable, from the top module down.
    std::optional<bool> initial;
    bool in_memory = false;
    Lit stored;        ///< Stands for what it held when the inputs were applied.
    Lit value;         ///< What the design reads: `load ? loaded : stored`.
    Lit load = never;  ///< An asynchronous reset, or a latch's enable.
    Lit loaded = never;
    std::optional<std::size_t> trigger;  ///< None for a latch.
    Lit clocked;                         ///< What it takes at its clock's edge.
};

struct Print {
    std::optional<std::size_t> trigger;
    Lit enable;
    Word arguments;
};

class Wiring {
public:
    /// Both arguments must outlive it. Throws an input error for a net with two drivers.
    Wiring(const Cells& cells, const SourceSet& sources);

    [[nodiscard]] const Aig& aig() const { return builder_.aig; }
    /// What a stand-in stands for, or `unset` for a design input, a stored value or an unknown bit.
    [[nodiscard]] Lit driver(Lit stand_in) const;
    /// The user's name for a stand-in's net, and its place; or nothing if it has none.
    [[nodiscard]] std::optional<std::pair<std::string, Place>> describe(Lit stand_in) const;
    [[nodiscard]] Place place(const Cell& cell) const { return sources_.trace(cell.source); }

    Word inputs;
    Word outputs;
    std::vector<Trigger> triggers;
    std::vector<Storage> storage;
    std::vector<Print> prints;
    std::set<Bits> constants;  ///< What the design compares with.

private:
    void add(const Cell& cell);
    void add_register(const Cell& cell);
    void add_memory(const Cell& cell);
    void note_constants(const Cell& cell);
    void drive(std::span<const Net> nets, const Word& values, const std::string& source);
    std::size_t add_trigger(const Cell& cell, Net clock, bool rising);
    Lit control(const Cell& cell, const std::string& pin, Lit absent);

    const SourceSet& sources_;
    CellBuilder builder_;
    std::unordered_map<Net, Lit> drivers_;
    std::unordered_map<Net, const std::string*> driver_sources_;
    std::unordered_map<Net, const Wire*> names_;
    std::unordered_map<Net, bool> initial_;
};

/// Connects the wiring into another graph, on demand. What is neither bound nor driven becomes a new input there.
class Connector {
public:
    Connector(const Wiring& wiring, Aig& to);

    void bind(Lit leaf, Lit image) { images_[leaf.node()] = image; }
    /// Throws an input error if it meets a combinational loop.
    Lit operator()(Lit lit);

private:
    [[nodiscard]] Error loop_error(const std::vector<Lit>& stack, Lit again) const;

    const Wiring& wiring_;
    Aig& to_;
    std::vector<Lit> images_;
    std::vector<bool> started_;
};

}  // namespace hilt
