#pragma once

// Three-valued simulation of a test with 63 faults at a time, beside the run without any.

#include <optional>
#include <span>
#include <vector>

#include "host/engine/graph/copier.hpp"
#include "host/engine/graph/rails.hpp"
#include "host/engine/simulate/simulator.hpp"
#include "host/generate/faults/faulty_design.hpp"

namespace hilt {

class FaultSimulator {
public:
    /// It takes faults of the kind `only`, if that is given, and is then much quicker. The design must outlive it.
    explicit FaultSimulator(const FaultyDesign& faulty, std::optional<Fault::Kind> only = {});

    /// Each fault's effect on the outputs that the test's rows check. A bit counts only where it is known both with
    /// the fault and without.
    std::vector<std::optional<Effect>> effects(const Test& test, std::span<const Injection> injections);
    /// All work so far, in the units of Simulator::cost().
    [[nodiscard]] std::uint64_t work() const { return work_; }

private:
    struct Checkpoint {
        std::uint64_t step = 0;
        Bits state;
    };
    /// Changes over to rails on which any input may be unknown. They are slower, so it waits for the first that is.
    void mask_inputs();
    void list_latches();
    void run_pass(const Test& test, std::span<const Injection> all, std::span<const std::size_t> chosen,
                  std::vector<std::optional<Effect>>& effects, Checkpoint& checkpoint);
    [[nodiscard]] Lanes changed(std::size_t output) const;
    [[nodiscard]] Lanes in_other_states() const;

    const FaultyDesign& faulty_;
    Circuit circuit_;
    std::optional<Aig> masked_;
    Rails rails_;
    Simulator simulator_;
    std::vector<Lit> latches_;  ///< Those that are simulated.
    std::uint64_t work_ = 0;
};

/// The test with every output checked after the opening, as a generated one has.
Test fully_checked(const Test& test, const Interface& interface);

}  // namespace hilt
