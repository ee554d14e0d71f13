#pragma once

// From responses to verdicts: who expects what, which bits may be compared, and a small test for each failure.

#include <limits>

#include "host/evidence/report.hpp"
#include "host/oracle/oracle.hpp"
#include "host/run/predictor.hpp"

namespace hilt {

/// What one test's response will be compared with.
struct Expectation {
    struct Check {
        std::string source;  ///< As in Mismatch.
        MaskedTrace expected;
    };
    std::size_t test = 0;  ///< An index into Report::tests.
    std::vector<Check> checks;
};

class Examiner {
public:
    /// Expected bits that the design leaves unknown. A pass says nothing of them, so the user must hear of it.
    struct Uncompared {
        std::uint64_t bits = 0;
        std::size_t test = std::numeric_limits<std::size_t>::max();  ///< Of the first one, like the next two.
        std::uint64_t step = 0;
        std::size_t bit = 0;

        void add(const Uncompared& more);
    };

    /// `model` may be null. Failing tests are shrunk on `target`. Everything must outlive the examiner.
    Examiner(const Interface& interface, Predictor& predictor, Oracle* model, Target& target, Report& report)
        : interface_(interface), predictor_(predictor), model_(model), target_(target), report_(report) {}

    /// Adds a test to the report, with its expected values. `simulated` is the design's response in its known bits.
    Expectation expect(const Test& test, const MaskedTrace& simulated);
    /// The same for a test that has its place in the report already.
    Expectation expect_at(std::size_t index, const Test& test, const MaskedTrace& simulated);
    /// Judges a response.
    void examine(const Expectation& expectation, const Trace& actual);
    /// Judges a board's response. It must also equal the simulation, in the bits of `comparable`.
    void examine_board(Expectation expectation, MaskedTrace simulated, const Trace& comparable, const Trace& actual);
    /// Counts more bits that the model expected and the design left unknown. An examined test must have had some.
    void add_uncompared(std::uint64_t bits) { of_model_.bits += bits; }
    /// Counts those of a test that is in the report, and was judged elsewhere.
    void add_uncompared(const Uncompared& of_vectors, const Uncompared& of_model);
    /// Warns of what could not be compared, and shrinks the first few failures. The target must be idle.
    void finish();

private:
    MaskedTrace ask_model(const Test& test);
    void warn(const Uncompared& tally, std::string_view who);
    [[nodiscard]] Trace respond(const Test& test) const;
    void shrink_failure(Failure& failure, const Test& cut, const Trace& actual);

    const Interface& interface_;
    Predictor& predictor_;
    Oracle* model_;
    Target& target_;
    Report& report_;
    std::vector<std::pair<Test, Trace>> to_shrink_;  ///< The first failures, up to their first mismatch.
    Uncompared of_vectors_;
    Uncompared of_model_;
};

}  // namespace hilt
