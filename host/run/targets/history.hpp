#pragma once

// A simulator makes a new design for each test. An FPGA keeps what the last one left, and only reconfiguring it, which
// is slow, brings back power-up. So each test is simulated twice, side by side: from power-up, and from a state of
// which nothing is known. What is known both times does not depend on what ran before.

#include <functional>
#include <optional>
#include <set>

#include "hil/core/test.hpp"
#include "host/engine/graph/rails.hpp"
#include "host/engine/simulate/simulator.hpp"
#include "host/model/design/design.hpp"
#include "host/run/prediction/predictor.hpp"

namespace hilt {

class History {
public:
    /// With `probes`, the evaluations that earn coverage count as results too. The design must outlive it.
    History(const Design& design, bool probes);

    struct Dependence {
        bool needs_power_up = false;  ///< A result that the test checks may depend on earlier tests.
        Trace independent;            ///< The output bits that cannot: all, if the test gets its power-up.
    };
    /// An evaluation in the opening that rests on power-up counts only in the first test of a suite that has it.
    Dependence of(const Test& test);
    void begin_suite() { shown_.clear(); }
    /// For Meter::after_others. The history and the dependences must outlive it.
    std::function<Predictor*(std::size_t)> after_others(const std::vector<Dependence>& tests);

private:
    [[nodiscard]] Lanes known(Lit lit) const {
        return simulator_[rails_.surely(lit)] | simulator_[rails_.surely(!lit)];
    }
    bool evaluations_depend(bool only_new_ones);
    /// Whether all that follows is known, whatever the test started from.
    [[nodiscard]] bool has_forgotten() const;

    const Design& design_;
    bool probes_;
    Aig aig_;
    Rails rails_;
    Simulator simulator_;
    std::set<std::pair<PointId, std::vector<bool>>> shown_;  ///< The rails of such evaluations.
    std::optional<Design> anywhere_;                         ///< With every register unknown at first.
    std::optional<Predictor> blind_;
};

}  // namespace hilt
