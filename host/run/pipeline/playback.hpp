#pragma once

// Runs tests on the simulators and on the netlist, a block at a time, and checks every step of one against the other.

#include <functional>
#include <span>

#include "host/model/vectors/stream.hpp"
#include "host/run/oracle/questioner.hpp"
#include "host/run/pipeline/meter.hpp"
#include "host/run/targets/simulators.hpp"

namespace hilt {

/// What everyone said of a block.
struct PlayedBlock {
    const Block& block;
    const Forecaster& forecast;
    std::span<const std::uint64_t> actual;  ///< The outputs that are to be judged, as in Trace.
    const Answers& modelled;                ///< Empty without a model.
};

/// Everything must outlive it. Its functions throw a tool error if a simulator and the netlist disagree.
struct Playback {
    const Design& design;
    Predictor& predictor;
    const Rig& rig;
    std::size_t jobs = 1;

    /// Measures only if there is a meter. That and the model may be null. Excerpts come in order, and a
    /// test may be cut only if the model is a BlockOracle.
    void run(const Excerpt& excerpt, Meter* meter, Oracle* model,
             const std::function<void(const PlayedBlock&)>& on_block) const;

    /// Receives a test's outputs, and the netlist's with the unknown bits left out of `care`.
    using OnResponse = std::function<void(std::size_t test, Trace actual, MaskedTrace predicted)>;
    /// The same without a model, for a caller that needs whole tests.
    void respond(std::span<const Test> tests, Meter* meter, const OnResponse& on_response) const;
};

/// Throws a tool error unless a block's outputs have the predicted value in every known bit.
void check_response(const Design& design, const Block& block, const Forecaster& forecast,
                    std::span<const std::uint64_t> actual);

}  // namespace hilt
