#pragma once

// Judges the tests that a report lists, and gives it their rows, results and failures.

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

    std::uint64_t compared_bits = 0;  ///< Of a device, with the simulation.
    bool matches_simulation = true;

private:
    struct Failed {
        std::size_t index = 0;  ///< In Report::tests.
        Test test;              ///< Up to the last mismatch that is listed.
        Judged judged;
    };

    void end_test(Judged& judged);
    void add_failure(Judged& judged);
    void warn_of_uncompared();
    void count_withheld(const PlayedBlock& played);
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
    bool has_warned_of_sampling_ = false;
};

}  // namespace hilt
