#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "hil/core/target.hpp"
#include "host/model/design/design.hpp"

namespace hilt {

struct Fault {
    /// The numbers are those in host/frontend/verilog/probes/templates/faults.sv.in.
    enum class Kind : std::uint8_t {
        stuck_false = 1,
        stuck_true,
        negated,
        shifted,   ///< The condition's comparison is right but where its operands are equal.
        swapped,   ///< `index` is a node of the tree, not a condition.
        flipped,   ///< The outcome, when the conditions are `pattern`.
        inverted,  ///< The value of an assignment.
    };
    Kind kind = Kind::flipped;
    std::uint64_t key = 0;  ///< Of a FaultSite.
    std::uint32_t index = 0;
    Bits pattern;
};

struct Injection {
    Fault fault;
    std::optional<std::uint64_t> step;  ///< None for every step.
};

/// The first step in which a fault changes checked outputs, and those bits.
struct Effect {
    std::uint64_t step = 0;
    Bits outputs;
};

/// A design with one more input, which selects a fault. Its points are those of the design itself.
class FaultyDesign {
public:
    /// Throws a tool error if the copy differs from `original` while no fault is selected.
    FaultyDesign(DesignOptions options, const Design& original, DesignOptions::Faults faults, const Deadline& deadline);

    [[nodiscard]] const Design& design() const { return design_; }
    [[nodiscard]] const FaultTable& table() const { return design_.table.faults.value(); }
    /// Whether it was proved equal to the design while no fault is selected. No other proof about it counts otherwise.
    [[nodiscard]] bool is_faithful() const { return is_faithful_; }
    /// The width of the design's own inputs.
    [[nodiscard]] std::size_t offset() const { return design_.interface.inputs.back().offset; }
    [[nodiscard]] Bits code(const Fault& fault) const;

    /// Runs the test in Verilator without faults, and then with each, up to its effect. Throws a tool error unless the
    /// outputs differ there as they should.
    void confirm(const Test& test, std::span<const std::pair<Injection, Effect>> claims, std::size_t jobs);

private:
    [[nodiscard]] Test injected(const Test& test, const std::optional<Injection>& injection, std::uint64_t steps) const;

    Design design_;
    bool is_faithful_ = false;
    std::unique_ptr<Target> simulator_;
};

}  // namespace hilt
