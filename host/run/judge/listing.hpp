#pragma once

// Judges the tests that a report lists, and gives it their rows, results and failures.

#include <map>
#include <optional>

#include "host/run/judge/judge.hpp"
#include "host/run/judge/kept_rows.hpp"
#include "host/run/judge/unlisted.hpp"
#include "host/run/pipeline/pipeline.hpp"

namespace hilt {

class Listing {
public:
    /// The report says which oracle there is, and has no tests yet. `model` may be null, and `keeps_all` is as for
    /// KeptRows. Everything must outlive it.
    Listing(Pipeline& pipeline, Oracle* model, Report& report, bool keeps_all);

    /// For Plan::judge.
    bool take(const PlayedBlock& played);
    /// Adds what other tests have checked, and lists those that failed. They are judged by the responses that they had,
    /// since a device may not repeat itself.
    void add(const Unlisted& others);
    /// Warns of what could not be compared, and shrinks the first few failures. The pipeline must be idle.
    void finish();

    /// What a model must judge of a test to pass it. It can fail the test in any case.
    enum class Needs : std::uint8_t {
        any_step,
        no_early_end,  ///< It may skip steps, if it goes on after them.
        every_step,    ///< But for those with values of their own, and for the other edges of a toggled clock.
    } needs = Needs::any_step;
    std::uint64_t compared_bits = 0;  ///< Of a device, with the simulation.
    bool matches_simulation = true;

private:
    struct Failed {
        std::size_t index = 0;  ///< In Report::tests.
        Test test;              ///< Up to the last mismatch that is listed.
        Judged judged;
    };

    /// Of one test: the latest step that the model was not given, and the latest such that needed a judge.
    struct Withheld {
        std::optional<std::uint64_t> latest;
        std::optional<std::uint64_t> unjudged;
    };

    [[nodiscard]] bool is_judged_in_part(const Judged& judged) const;
    void end_test(Judged& judged);
    void add_failure(Judged& judged);
    void warn_of_uncompared();
    void count_withheld(const PlayedBlock& played);
    void note_withheld(const PlayedBlock& played, const Block::Piece& piece, std::size_t at, bool is_recorded);
    void warn_of_withheld();

    Pipeline& pipeline_;
    Oracle* model_;
    Report& report_;
    Judge judge_;
    KeptRows rows_;
    std::vector<Failed> failed_;
    std::string first_uncompared_;
    std::uint64_t withheld_steps_ = 0;  ///< After the opening.
    std::string first_withheld_;
    std::map<std::size_t, Withheld> withheld_;  ///< By test, until it ends.
    std::uint64_t tests_judged_in_part_ = 0;
    bool has_warned_of_sampling_ = false;
};

}  // namespace hilt
