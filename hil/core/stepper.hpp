#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "hil/core/target.hpp"

namespace hilt {

/// Plays a simulator a step at a time.
class Stepper {
public:
    struct Result {
        Bits outputs;
        std::span<const Evaluation> evaluations;  ///< If the target can measure. Valid until the next step.
    };

    Stepper(Target& target, std::size_t output_width) : target_(target), output_width_(output_width) {}

    /// Steps come in order, and step 0 starts from power-up.
    Result step(const std::string& test, std::uint64_t step, const Bits& inputs) {
        if (step == 0) block_.rows = std::make_shared<Rows>(Rows{.parts = {{}}, .names = {test}});
        block_.pieces = {{.first_step = step, .steps = 1, .ends_test = false}};
        block_.steps = 1;
        block_.inputs.assign(inputs.words().begin(), inputs.words().end());
        const RecordLayout all_loose;
        target_.play(block_, target_.info().can_measure ? &all_loose : nullptr, played_);
        evaluations_.clear();
        for (const Played::Loose& loose : played_.loose) evaluations_.push_back(loose.evaluation);
        return {Bits::from_words(output_width_, played_.outputs), evaluations_};
    }

private:
    Target& target_;
    std::size_t output_width_;
    Block block_;
    Played played_;
    std::vector<Evaluation> evaluations_;
};

}  // namespace hilt
