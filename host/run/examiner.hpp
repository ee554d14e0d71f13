#pragma once

// From responses to verdicts: who expects what, which bits may be compared, and a small test for each failure.

#include "host/evidence/report.hpp"
#include "host/oracle/oracle.hpp"
#include "host/run/predictor.hpp"

namespace hilt {

class Examiner {
public:
    /// `model` may be null. Failing tests are shrunk on `target`. Everything must outlive the examiner.
    Examiner(const Interface& interface, Predictor& predictor, Oracle* model, Target& target, Report& report)
        : interface_(interface), predictor_(predictor), model_(model), target_(target), report_(report) {}

    /// Judges a response, in the bits of `known`, and adds the test with its expected values to the report.
    void examine(const Test& test, const Trace& actual, const Trace& known);
    /// Shrinks the first few failures. The target must be idle.
    void finish();

private:
    MaskedTrace ask_model(const Test& test, const Trace& known);
    [[nodiscard]] Trace respond(const Test& test) const;
    void shrink_failure(Failure& failure, const Test& test);

    const Interface& interface_;
    Predictor& predictor_;
    Oracle* model_;
    Target& target_;
    Report& report_;
    std::vector<std::size_t> failed_tests_;
};

}  // namespace hilt
