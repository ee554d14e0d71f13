#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "hil/core/bits.hpp"
#include "host/check/checker/array.hpp"
#include "host/model/design/netlist.hpp"

namespace hilt::check {

/// Three-valued simulation of a netlist, in 64 lanes. The netlist's unknown inputs are never known.
class Simulation {
public:
    /// Large memories are arrays where the lanes are all alike. Else they are as the netlist has them.
    enum class Lanes : std::uint8_t { alike, apart };

    /// The netlist must outlive it. It starts at power-up.
    explicit Simulation(const Netlist& netlist, Lanes lanes = Lanes::alike);

    void power_up();
    /// Sets the inputs from `offset` on, in the lanes of the mask.
    void apply(const Bits& inputs, std::size_t offset = 0, std::uint64_t lanes = ~std::uint64_t{0});
    /// Sets the first inputs in every lane. Those that it does not care about are unknown.
    void apply(const Masked& inputs);
    void settle();
    /// Returns whether any latch or array has changed.
    bool tick();

    /// The lanes in which the literal is known to be true.
    [[nodiscard]] std::uint64_t surely(Lit lit) const { return surely_[lit.code()]; }
    /// For a simulation whose lanes are all alike.
    [[nodiscard]] bool holds(Lit lit) const { return surely(lit) != 0; }
    /// The same for a word. It cares about the bits that are known.
    [[nodiscard]] Masked read(const std::vector<Lit>& lits) const;
    /// Whether read() would give `word`.
    [[nodiscard]] bool reads(const std::vector<Lit>& lits, const Masked& word) const;

private:
    struct Gate {
        Lit result;
        Lit left;
        Lit right;
    };

    void set(Lit lit, bool is_known, bool value);
    void settle(std::span<const Gate> gates);

    const Aig& aig_;
    std::span<const LargeMemories::Read> reads_;
    std::span<const LargeMemory> memories_;
    std::vector<Array> arrays_;
    std::vector<Aig::Latch> latches_;  ///< Without those of the arrays' memories, which keep one value.
    std::vector<Gate> gates_;
    std::vector<std::uint64_t> surely_;
    std::vector<std::uint64_t> next_;
};

}  // namespace hilt::check
