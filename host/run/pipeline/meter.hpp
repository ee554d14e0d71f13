#pragma once

#include <functional>
#include <optional>
#include <span>

#include "host/model/coverage/pairs.hpp"
#include "host/run/prediction/predictor.hpp"

namespace hilt {

/// Checks what a target measures against the netlist, and credits what earns coverage.
class Meter {
public:
    /// Everything must outlive the meter.
    Meter(const Design& design, Predictor& predictor, std::span<const Test> tests)
        : design_(design), predictor_(predictor), tests_(tests) {}

    /// As Observer::on_step.
    void operator()(std::size_t test, std::uint64_t step, std::span<const Evaluation> measured);
    /// The same for a step with these inputs. Of its test's rows, only those of the opening need to be there.
    /// `unknown` is as in Row.
    void take(std::size_t test, std::uint64_t step, const Bits& inputs, std::span<const Evaluation> measured,
              const Bits& unknown = {});
    /// A warning, if any test has broken an assumption. It earned nothing from there on.
    [[nodiscard]] std::optional<Diagnostic> breaches() const;

    using OnStep =
        std::function<void(std::size_t test, std::uint64_t step, const Bits& inputs, const Masked& predicates)>;
    /// Receives each step after the opening that earns coverage, with the known values of the design's predicates.
    OnStep on_credited_step;
    using OnCredit = std::function<void(PointId point, const Sighting& sighting, bool conditions_known)>;
    /// Receives each evaluation that earns coverage, as Counter::add does.
    OnCredit on_credit;
    /// Set it if what an evaluation earns depends on its step, as under the observable criterion.
    bool credits_repeats = false;
    /// For a target that may go on from where the last test left it: null for a test that starts from power-up, and
    /// else a predictor that knows nothing of the registers. That one judges the test's opening.
    std::function<Predictor*(std::size_t test)> after_others;

private:
    void begin(const Test& test);
    [[nodiscard]] bool is_open(std::uint64_t step) const {
        return !opened_ || step >= design_.interface.opening_steps();
    }
    void credit(std::size_t test, std::uint64_t step, std::span<const Evaluation> measured,
                std::span<const Predictor::Known> known) const;
    void check_assumptions(const Test& test, std::uint64_t step);

    const Design& design_;
    Predictor& predictor_;
    std::span<const Test> tests_;
    std::size_t rows_begun_ = 0;
    std::uint64_t row_end_ = 0;
    bool opened_ = false;
    bool legal_ = true;
    std::size_t breaches_ = 0;
    Diagnostic first_breach_;
};

}  // namespace hilt
