#pragma once

// Holds what a target measures against the netlist, and says which of it earns coverage.

#include <functional>
#include <optional>
#include <vector>

#include "hil/core/opening.hpp"
#include "host/model/coverage/results.hpp"
#include "host/run/pipeline/cross_check.hpp"
#include "host/run/pipeline/new_evaluations.hpp"
#include "host/run/pipeline/pipeline.hpp"

namespace hilt {

class Credit {
public:
    /// It takes the evaluations that `probes` names. The pipeline must outlive it.
    Credit(Pipeline& pipeline, Probes probes);

    /// Blocks come in order. Throws a tool error if the target and the netlist disagree.
    void take(const PlayedBlock& played);
    /// Neither checks nor credits a point from now on.
    void ignore(PointId point) { new_.ignore(point); }
    /// A warning, if any test has broken an assumption. It earned nothing from there on.
    [[nodiscard]] std::optional<Diagnostic> breaches() const;

    using OnCredit = std::function<void(PointId point, const Sighting& sighting, bool conditions_known)>;
    /// Receives the evaluations that earn coverage, but for most of those that their test has had before. Of the
    /// netlist's, it skips those that any test has had.
    OnCredit on_credit;
    /// Set it if what an evaluation earns depends on its step, as under the observable criterion.
    bool credits_repeats = false;
    using OnStep =
        std::function<void(std::size_t test, std::uint64_t step, const Bits& inputs, const Masked& predicates)>;
    /// Receives each step after the opening that earns coverage, with the known values of the design's predicates.
    OnStep on_credited_step;

private:
    /// The netlist's records for a block of a device, which knows nothing where earlier tests have a say.
    const Prediction& without_inherited(const PlayedBlock& played);
    void begin_test(bool has_opening);
    void take_point(PointId point, const StepRecords& records, const Moment& moment);
    /// Credits what take_point() has just measured, in a step of the block.
    void give(PointId point, const Moment& moment, const PlayedBlock& played, std::size_t at) const;
    void take_predicates(const Moment& moment);

    const Design& design_;
    const Predictor& predictor_;
    Probes probes_;
    NewEvaluations new_;
    Prediction masked_;
    std::vector<Reading> readings_;
    std::vector<Evaluation> measured_;
    std::vector<Known> known_;
    OpeningCount opening_;  ///< Of the present test.
    bool is_legal_ = true;  ///< The test has kept to the stated resets and the assumptions so far.
    std::size_t breaches_ = 0;
    Diagnostic first_breach_;
};

}  // namespace hilt
