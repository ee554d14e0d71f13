#pragma once

// An expected value fails if it meets an output that can really differ. This says which of the outputs that
// three-valued simulation leaves unknown can, and why.

#include <cstdint>
#include <map>
#include <optional>
#include <utility>

#include "host/model/design/design.hpp"
#include "host/model/vectors/mismatch.hpp"
#include "host/run/prediction/symbolic_simulator.hpp"

namespace hilt {

/// What became of the output bits that were asked about. Once some are `unknown`, later ones may be in neither trace.
struct Resolution {
    struct Source {
        std::size_t input = 0;   ///< Of the netlist, or past the last if none is known.
        bool is_certain = true;  ///< False if the work ran out before the bit was settled either way.
    };
    using Sources = std::map<std::pair<std::uint64_t, std::size_t>, Source>;  ///< By step and bit.

    Trace known;      ///< They have one value, whatever the unknown bits are.
    Trace unknown;    ///< They can differ, or were not shown not to.
    Sources sources;  ///< Of the first of those.
};

class UnknownOutputs {
public:
    /// As in Simulator::cost(). It takes some seconds.
    static constexpr std::uint64_t usual_work = 2'000'000'000;

    /// The design must outlive it.
    explicit UnknownOutputs(const Design& design) : design_(design) {}

    /// `asked` has the test's length. Beside `work`, it may do a little for each step.
    Resolution resolve(const Test& test, Trace asked, std::uint64_t work = usual_work);
    /// Gives a mismatch with unknown bits its cause and cure.
    void explain(Mismatch& mismatch, const Resolution::Sources& sources) const;

private:
    SymbolicSimulator& simulator_for(const Bits& outputs);
    /// Takes the bits that it settles out of `open`, which has none from the step `end` on.
    void simulate(const Test& test, std::uint64_t end, Trace& open, Resolution& resolution);
    /// Returns the bits that stay open.
    Bits settle_step(std::uint64_t step, const Bits& asked, Resolution& resolution);

    const Design& design_;
    Bits simulated_;  ///< The outputs that the simulator has.
    std::optional<SymbolicSimulator> simulator_;
    std::size_t failed_steps_ = 0;  ///< In the current test.
    std::uint64_t most_work_ = 0;   ///< For the current simulation.
};

}  // namespace hilt
