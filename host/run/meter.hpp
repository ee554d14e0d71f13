#pragma once

#include <span>

#include "host/run/counter.hpp"
#include "host/run/predictor.hpp"

namespace hilt {

/// Checks what a target measures against the netlist, and credits what earns coverage.
class Meter {
public:
    /// With `from_power_up` false, the target may have run other tests before, so the steps that earn no coverage are
    /// not checked either. A null `counter` credits nothing. Everything must outlive the meter.
    Meter(const Interface& interface, Predictor& predictor, std::span<const Test> tests, Counter* counter,
          bool from_power_up = true)
        : interface_(interface),
          predictor_(predictor),
          tests_(tests),
          counter_(counter),
          from_power_up_(from_power_up) {}

    /// As Observer::on_step.
    void operator()(std::size_t test, std::uint64_t step, std::span<const Evaluation> measured);

private:
    const Interface& interface_;
    Predictor& predictor_;
    std::span<const Test> tests_;
    Counter* counter_;
    bool from_power_up_;
    bool opened_ = false;
};

}  // namespace hilt
