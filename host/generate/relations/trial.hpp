#pragma once

// Tries one relation: makes cases from sources, runs them in stages, judges them, and shrinks a violation.

#include "hil/core/deadline.hpp"
#include "host/generate/relations/evaluate.hpp"
#include "host/generate/relations/runner.hpp"

namespace hilt::relations {

/// Values for a relation's variables that make its precondition true, with their responses.
struct Case {
    std::vector<Sample> samples;
    Frame frame;
    Truth holds;  ///< The expectation.

    /// What gives a run's response.
    [[nodiscard]] Stimulus stimulus(std::span<const std::size_t> run) const;
};

struct Outcome {
    const Relation* relation = nullptr;
    std::vector<Stage> stages;
    std::size_t sources = 0;
    std::size_t checked = 0;     ///< Distinct cases.
    std::size_t identical = 0;   ///< Those among them in which every follow-up equals its source.
    std::size_t violations = 0;  ///< Those in which the expectation was false or undefined.
    std::size_t excluded = 0;    ///< Further cases, which broke an assumption.
    bool is_complete = true;     ///< False if the board failed.
    bool was_cut = false;        ///< By the time-out.
    bool has_judged = false;     ///< In some case that is not identical, the expectation rested on an output.
    std::vector<Case> examples;  ///< A few cases, of all sizes.
    std::optional<Case> shrunk;

    [[nodiscard]] bool is_vacuous() const { return is_complete && violations == 0 && !has_judged; }
};

struct TrialSettings {
    std::size_t random_sources = 0;
    std::uint64_t seed = 1;
    std::function<Deadline()> deadline;  ///< For one search, from now.
};

/// The relation must be checked against the subject's metamodel, and must outlive the outcome.
Outcome try_relation(const Relation& relation, Subject& subject, Runner& runner, const TrialSettings& settings);

}  // namespace hilt::relations
