#pragma once

// Simulates all instants of a stretch at once, in three-valued logic.

#include "host/run/prediction/predictor.hpp"
#include "host/run/waveform/sampler.hpp"

namespace hilt::measure {

/// What the InstantLogic gave in a stretch.
struct Simulated {
    const Predictor* predictor = nullptr;
    Prediction prediction;
    std::size_t stride = 0;  ///< Its steps for each instant. 0 if nothing was simulated.

    /// The step of the prediction in which all had settled on the old inputs, and the one that took the edge.
    [[nodiscard]] std::size_t before_edge(const Stretch::Step& step) const { return step.instant * stride; }
    [[nodiscard]] std::size_t at_edge(const Stretch::Step& step) const { return before_edge(step) + stride - 1; }
    [[nodiscard]] Reading read(std::size_t probe, std::size_t step) const {
        const std::size_t first = step * predictor->layout().words;
        return predictor->fields()[probe].read(&prediction.records[first], &prediction.unknown_records[first]);
    }
};

class StretchSimulator {
public:
    /// With `sees_new`, edges see Stretch::after. The logic must outlive it.
    StretchSimulator(const InstantLogic& logic, bool sees_new) : logic_(logic), sees_new_(sees_new) {}

    /// The first stretch of a waveform starts from power-up.
    void run(const Stretch& stretch, Simulated& simulated);

private:
    const InstantLogic& logic_;
    bool sees_new_;
    std::unique_ptr<Predictor> predictor_;
    Block block_;
};

/// A simulator for each way to read a race.
struct StretchSimulators {
    StretchSimulator with_old;
    StretchSimulator with_new;
    std::size_t jobs = 1;  ///< With more, the next stretch may be read meanwhile.
};

}  // namespace hilt::measure
