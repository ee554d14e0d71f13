#pragma once

// Three-valued simulation of the netlist. Targets have two states, so this says which of their bits are known; and it
// is a second opinion on all the others.

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "hil/core/target.hpp"
#include "host/engine/graph/rails.hpp"
#include "host/engine/simulate/simulator.hpp"
#include "host/model/design/design.hpp"
#include "host/run/prediction/forecaster.hpp"

namespace hilt {

class Predictor {
public:
    /// The design must outlive it.
    explicit Predictor(const Design& design);

    [[nodiscard]] const Design& design() const { return design_; }

    /// The outputs in each step, with the unknown bits left out of `care`.
    MaskedTrace outputs(const Test& test);
    /// The same for the next step of a test that is in no Test. Steps come in order, from 0. `unknown` is as in Row.
    Masked outputs(std::uint64_t step, const Bits& inputs, const Bits& unknown = {});
    /// What one step of outputs() costs, as in Simulator.
    [[nodiscard]] std::uint64_t step_cost() const { return of_outputs_.cost(); }
    /// For blocks, with or without the probes. Each kind is made when it is first needed.
    Forecaster& forecaster(bool probes);

    /// How much of a measured evaluation holds whatever the unknown bits are.
    enum class Known : std::uint8_t { nothing, outcome, everything };

    /// Moves to a step of a test; they come in order, from 0. Throws a tool error unless the target measured exactly
    /// what the netlist evaluates in it, and each outcome is the one that its tree gives. The result has an entry
    /// for each evaluation but that of the predicates, which comes last if the target measures it. `unknown` is as in
    /// Row.
    std::span<const Known> check_step(const std::string& test, std::uint64_t step, const Bits& inputs,
                                      std::span<const Evaluation> measured, const Bits& unknown = {});
    /// The same for a step that lies `at` some place in a forecaster's last block. These may come in any order.
    std::span<const Known> check_step(const std::string& test, std::uint64_t step, const Forecaster& forecast,
                                      std::size_t at, std::span<const Evaluation> measured);
    /// Moves to a step like check_step(), and checks nothing.
    void skip_step(std::uint64_t step, const Bits& inputs, const Bits& unknown = {});
    /// Of the step that it has moved to. Unknown bits are 0 in the value.
    [[nodiscard]] const Masked& predicates() const { return predicates_; }

private:
    void apply(Simulator& simulator, const Bits& inputs, const Bits& unknown);
    /// Changes over to rails on which any input may be unknown. They are slower, so it waits for the first that is.
    void mask_inputs();
    void settle(std::uint64_t step, const Bits& inputs, const Bits& unknown);
    [[nodiscard]] std::optional<bool> value(const Simulator& simulator, Lit lit) const;
    [[nodiscard]] Masked values(const Simulator& simulator, const std::vector<Lit>& lits) const;
    /// `read` gives the Reading of the probe with an index.
    template <typename Read>
    std::span<const Known> check(const std::string& test, std::uint64_t step, const Read& read,
                                 std::span<const Evaluation> measured);
    void check_probe(PointId point, const Reading& reading, std::span<const Evaluation> measured,
                     const std::string& test, std::uint64_t step);

    const Design& design_;
    Aig aig_;
    Rails rails_;
    Simulator of_outputs_;
    Simulator of_probes_;
    bool is_masked_ = false;
    std::array<std::optional<Forecaster>, 2> forecasters_;
    Masked predicates_;
    std::vector<Known> known_;
    std::vector<bool> possible_;
    std::vector<Evaluation> tree_checked_;  ///< By point: the last evaluation that was compared with its tree.
};

/// Throws a tool error unless a target's response has the predicted value in every known bit.
void check_response(const Design& design, const Test& test, const MaskedTrace& predicted, const Trace& actual);
/// The same for one step.
void check_response(const Design& design, const std::string& test, std::uint64_t step, const Masked& predicted,
                    const Bits& actual);

}  // namespace hilt
