#include "host/run/waveform/stretch_simulator.hpp"

#include <algorithm>

namespace hilt::measure {

void StretchSimulator::run(const Stretch& stretch, Simulated& simulated) {
    if (stretch.before.empty()) return;
    if (!predictor_) predictor_ = std::make_unique<Predictor>(logic_.design, logic_.netlist, true);
    const std::size_t words = logic_.input_words;
    std::vector<Ternary> both;
    for (std::size_t at = 0; sees_new_ && at < stretch.after.size(); at += words) {
        // Outputs show the old inputs up to the edge, so each instant gets another before it that takes none.
        append(both, std::span(stretch.before).subspan(at, words));
        logic_.make_idle(std::span(both).last(words));
        append(both, std::span(stretch.after).subspan(at, words));
    }
    const std::vector<Ternary>& instants = sees_new_ ? both : stretch.before;
    block_.steps = instants.size() / words;
    // The predictor asks only whether the first step is 0.
    block_.pieces = {{.first_step = stretch.number, .steps = block_.steps, .ends_test = false}};
    block_.inputs.resize(instants.size());
    std::ranges::transform(instants, block_.inputs.begin(), &Ternary::ones);
    block_.unknown.clear();
    if (std::ranges::any_of(instants, &Ternary::unknown))
        std::ranges::transform(instants, std::back_inserter(block_.unknown), &Ternary::unknown);
    predictor_->predict(block_, simulated.prediction);
    simulated.predictor = predictor_.get();
    simulated.stride = sees_new_ ? 2 : 1;
}

}  // namespace hilt::measure
