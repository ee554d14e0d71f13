#pragma once

// From responses to verdicts: who expects what, which bits may be compared, and a small test for each failure.

#include <limits>

#include "host/evidence/report/report.hpp"
#include "host/model/vectors/oracle.hpp"
#include "host/run/prediction/predictor.hpp"
#include "host/run/prediction/unknown_outputs.hpp"

namespace hilt {

/// What one test's response will be compared with.
struct Expectation {
    struct Check {
        std::string source;  ///< As in Mismatch.
        MaskedTrace expected;
        /// The design's unknown bits, if it fails on any. Else it has no steps.
        Trace unknown = Trace();
    };
    std::size_t test = 0;  ///< An index into Report::tests.
    std::vector<Check> checks;
    Resolution::Sources sources;  ///< Of the unknown bits.
};

class Examiner {
public:
    /// Bits that a test expects in its opening or as recorded, and that the design leaves unknown. A pass says nothing
    /// of them, so the user must hear of it.
    struct Uncompared {
        std::uint64_t bits = 0;
        std::size_t test = std::numeric_limits<std::size_t>::max();  ///< Of the first one, like the next two.
        std::uint64_t step = 0;
        std::size_t bit = 0;

        void add(const Uncompared& more);
    };

    /// `model` may be null. Failing tests are shrunk on `target`. Everything must outlive the examiner.
    Examiner(const Interface& interface, Predictor& predictor, Oracle* model, Target& target, Report& report)
        : interface_(interface),
          predictor_(predictor),
          model_(model),
          target_(target),
          report_(report),
          unknown_outputs_(predictor.design()) {}

    /// Adds a test to the report, with its expected values. `simulated` is the design's response in its known bits.
    Expectation expect(const Test& test, const MaskedTrace& simulated);
    /// The same for a test that has its place in the report already.
    Expectation expect_at(std::size_t index, const Test& test, const MaskedTrace& simulated);
    /// Judges a response.
    void examine(const Expectation& expectation, const Trace& actual);
    /// Judges a board's response. It must also equal the simulation, in the bits of `comparable`.
    void examine_board(Expectation expectation, MaskedTrace simulated, const Trace& comparable, const Trace& actual);
    /// Counts the uncompared bits of a test that is in the report, and was judged elsewhere.
    void add_uncompared(const Uncompared& more) { uncompared_.add(more); }
    /// Warns of what could not be compared, and shrinks the first few failures. The target must be idle.
    void finish();

private:
    /// A failure up to its first mismatch.
    struct Cut {
        Test test;
        Trace actual;
        Trace unknown;
    };

    MaskedTrace ask_model(const Test& test, const MaskedTrace& simulated);
    /// Settles what the checks expect after the opening of bits that are not `known`. Returns those that are compared.
    Trace resolve(Expectation& expectation, const Test& test, Trace known, std::uint64_t work);
    /// The model's check alone, for a test that is not in the report.
    Expectation expect_of_model(const Test& test);
    void keep_to_shrink(const Expectation& expectation, const Mismatch& first, const Trace& actual);
    void warn();
    [[nodiscard]] Trace respond(const Test& test) const;
    void shrink_failure(Failure& failure, Cut cut);

    const Interface& interface_;
    Predictor& predictor_;
    Oracle* model_;
    Target& target_;
    Report& report_;
    UnknownOutputs unknown_outputs_;
    std::vector<Cut> to_shrink_;
    Uncompared uncompared_;
};

}  // namespace hilt
