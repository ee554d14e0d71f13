#pragma once

#include <array>
#include <cstddef>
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
    /// Large memories are arrays in lanes that each run a test of their own. Else they are as the netlist has them.
    enum class Lanes : std::uint8_t { tests, apart };

    /// One lane of a simulation, which must outlive it.
    class Lane {
    public:
        Lane(Simulation& whole, std::size_t index) : whole_(whole), index_(index) {}

        /// The lane is in use from now on, until leave().
        void power_up();
        void leave() { whole_.used_ &= ~mask(); }
        void apply(const Masked& inputs) { whole_.apply(inputs, mask()); }
        /// Whether the literal is known to be true.
        [[nodiscard]] bool holds(Lit lit) const { return (whole_.surely(lit) & mask()) != 0; }
        /// The same for a word. It cares about the bits that are known.
        [[nodiscard]] Masked read(const std::vector<Lit>& lits) const;
        /// Whether read() would give `word`.
        [[nodiscard]] bool reads(const std::vector<Lit>& lits, const Masked& word) const;

    private:
        [[nodiscard]] std::uint64_t mask() const { return std::uint64_t{1} << index_; }

        Simulation& whole_;
        std::size_t index_;
    };

    /// The netlist must outlive it. It starts at power-up.
    explicit Simulation(const Netlist& netlist, Lanes lanes = Lanes::tests);

    /// Of the latches, in every lane.
    void power_up();
    /// Sets the inputs from `offset` on, in the lanes of the mask.
    void apply(const Bits& inputs, std::size_t offset = 0, std::uint64_t lanes = ~std::uint64_t{0});
    /// Sets the first inputs. Those that it does not care about are unknown.
    void apply(const Masked& inputs, std::uint64_t lanes = ~std::uint64_t{0});
    void settle();
    /// Returns whether any latch or array has changed in a Lane that is in use.
    bool tick();

    /// The lanes in which the literal is known to be true.
    [[nodiscard]] std::uint64_t surely(Lit lit) const { return surely_[lit.code()]; }

private:
    struct Gate {
        Lit result;
        Lit left;
        Lit right;
    };

    void set(Lit lit, bool is_known, bool value, std::uint64_t lanes);
    void settle(std::span<const Gate> gates);

    const Aig& aig_;
    std::span<const LargeMemories::Read> reads_;
    std::span<const LargeMemory> memories_;
    std::array<std::vector<Array>, 64> arrays_;  ///< By lane.
    std::uint64_t used_ = 0;
    std::vector<Aig::Latch> latches_;  ///< Without those of the arrays' memories, which keep one value.
    std::vector<Gate> gates_;
    std::vector<std::uint64_t> surely_;
    std::vector<std::uint64_t> next_;
};

}  // namespace hilt::check
