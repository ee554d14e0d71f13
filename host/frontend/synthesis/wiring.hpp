#pragma once

// The cells as gates, not yet connected. Every net is an input of the graph that stands in for its driver, so cells can
// be built in any order, and a loop is one only if a single bit depends on itself.

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "hil/core/bits.hpp"
#include "host/frontend/synthesis/large_memory.hpp"
#include "host/frontend/synthesis/operators.hpp"

namespace hilt {

/// A clock pin.
struct Trigger {
    Lit clock;
    bool rising = true;
    const Cell* cell = nullptr;
    bool is_delayed = false;  ///< Its edge may come after the registers on other pins have changed.

    /// Rises at the active edge.
    [[nodiscard]] Lit pin() const { return clock.is(rising); }
};

/// One reason for a bit to load, and what it loads while that reason alone stands.
struct Control {
    Lit active;
    Lit data;
};

/// What a memory's ports on one clock do to a bit.
struct Write {
    std::size_t trigger = 0;
    Lit enable = never;
    Lit data = never;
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
    const Cell* cell = nullptr;
    std::vector<Control> controls;    ///< `load` is the disjunction of these.
    Lit written = always;             ///< In a memory: whether that edge writes it,
    std::vector<Write> other_writes;  ///< and what other clocks do.

    /// Whether it sometimes loads, and sometimes holds.
    [[nodiscard]] bool can_load() const { return !load.is_constant(); }
};

/// Inputs and storage of a Wiring, by index.
struct Leaves {
    std::vector<std::size_t> inputs;
    std::vector<std::size_t> bits;
};

struct Print {
    std::optional<std::size_t> trigger;
    Lit enable;
    Word arguments;
};

/// From Yosys's name for a wire, memory or register cell to the user's.
std::string users_name(std::string name);

class Multiplexers;

class Wiring {
public:
    /// The references must outlive it. Throws an input error for a net with two drivers. With `has_first_rules`, no
    /// memory counts as large.
    Wiring(const Cells& cells, const SourceSet& sources, bool has_first_rules);

    [[nodiscard]] const Aig& aig() const { return builder_.aig; }
    /// What a stand-in stands for, or `unset` for a design input, a stored value or an unknown bit.
    [[nodiscard]] Lit driver(Lit stand_in) const;
    /// Whether it is of a wire that add_deviations() made.
    [[nodiscard]] bool is_deviation(Lit stand_in) const { return deviations_.contains(net_of(stand_in)); }
    /// The user's name for a stand-in's net, and its place; or nothing if it has none.
    [[nodiscard]] std::optional<std::pair<std::string, Place>> describe(Lit stand_in) const;
    [[nodiscard]] Place place(const Cell& cell) const;
    [[nodiscard]] Net net_of(Lit stand_in) const { return builder_.net_of_input[aig().node(stand_in).index]; }
    /// The storage whose value a literal is, or the negation of it.
    [[nodiscard]] std::optional<std::size_t> bit_of(Lit lit) const;
    /// By node: the sources reach it without a clock edge, and without entering a node that `stops` marks.
    [[nodiscard]] std::vector<bool> spread(const Word& sources, const std::vector<bool>& stops = {}) const;
    /// What the roots read, without any that they read only through storage.
    [[nodiscard]] Leaves leaves_behind(Word roots) const;
    [[nodiscard]] const std::vector<LargeMemories::Read>& large_reads() const { return large_reads_; }
    /// The read of a large memory whose data has this stand-in, or null.
    [[nodiscard]] const LargeMemories::Read* read_of(Lit stand_in) const;
    /// Describes the large memories, if there are any, in a netlist whose first latches are the storage. `reads` are
    /// those that its Connectors have met.
    void add_large_memories(Netlist& netlist, std::vector<LargeMemories::Read> reads) const;

    Word inputs;
    Word outputs;
    std::vector<Trigger> triggers;
    std::vector<Storage> storage;
    std::vector<Print> prints;
    std::set<Bits> constants;  ///< What the design compares with.

private:
    void add(const Cell& cell, Multiplexers& multiplexers);
    void add_register(const Cell& cell, Multiplexers& multiplexers);
    void add_memory(const Cell& cell);
    void add_small_memory(const Cell& cell);
    void add_large_memory(const Cell& cell);
    LargeMemoryWiring::Port write_port(const Cell& cell, std::size_t port);
    Lit depending_on(const Word& bits);
    void index_readers();
    void note_constants(const Cell& cell);
    void drive(std::span<const Net> nets, const Word& values, const std::string& source);
    std::size_t add_trigger(const Cell& cell, Net clock, bool rising);
    Lit control(const Cell& cell, const std::string& pin, Lit absent);

    const SourceSet& sources_;
    bool has_first_rules_;
    CellBuilder builder_;
    std::vector<LargeMemoryWiring> large_memories_;
    std::vector<LargeMemories::Read> large_reads_;
    std::unordered_map<Net, Lit> drivers_;
    std::unordered_map<Net, const std::string*> driver_sources_;
    std::unordered_map<Net, const Wire*> names_;
    std::unordered_map<Net, bool> initial_;
    std::unordered_set<Net> deviations_;
    std::unordered_map<std::uint32_t, std::size_t> bits_;  ///< By the node of their value.
    std::vector<std::uint32_t> readers_;                   ///< Those of each node in turn,
    std::vector<std::uint32_t> first_readers_;             ///< and where they begin.
};

/// Connects the wiring into another graph, on demand. What is neither bound nor driven becomes a new input there.
class Connector {
public:
    /// It lists in `reads` each read of a large memory that it connects.
    Connector(const Wiring& wiring, Aig& to, std::vector<LargeMemories::Read>* reads = nullptr);

    void bind(Lit lit, Lit image) { images_[lit.node()] = image ^ lit.negated(); }
    /// Throws an input error if it meets a combinational loop.
    Lit operator()(Lit lit);

    /// Gives a new input for a bit by which the hardware deviates from a broken promise. If it is empty, those are 0.
    std::function<Lit()> add_deviation;

private:
    Lit undriven(Lit stand_in);
    [[nodiscard]] Error loop_error(const std::vector<Lit>& stack, Lit again) const;
    /// Makes the inputs of a read whose index is connected.
    void connect_read(const LargeMemories::Read& read);

    const Wiring& wiring_;
    Aig& to_;
    std::vector<LargeMemories::Read>* reads_;
    std::vector<Lit> images_;
    std::vector<bool> started_;
};

}  // namespace hilt
