#include "host/run/meter.hpp"

namespace hilt {

void Meter::operator()(std::size_t test, std::uint64_t step, std::span<const Evaluation> measured) {
    if (step == 0) opened_ = opens_with_reset(tests_[test], interface_);
    const bool earns = opened_ && step >= interface_.opening_steps();
    if (!earns && !from_power_up_) {
        predictor_.skip_step(tests_[test], step);
        return;
    }
    const auto known = predictor_.check_step(tests_[test], step, measured);
    if (!earns || counter_ == nullptr) return;
    std::uint32_t ordinal = 0;
    for (std::size_t i = 0; i < measured.size(); ++i) {
        ordinal = i > 0 && measured[i - 1].point == measured[i].point ? ordinal + 1 : 0;
        if (known[i] == Predictor::Known::nothing) continue;
        counter_->add(measured[i].point, {test, step, ordinal, measured[i].conditions, measured[i].outcome},
                      known[i] == Predictor::Known::everything);
    }
}

}  // namespace hilt
