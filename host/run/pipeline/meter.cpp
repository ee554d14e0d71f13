#include "host/run/pipeline/meter.hpp"

#include <fmt/format.h>

#include "host/model/text/terminal.hpp"

namespace hilt {

void Meter::check_assumptions(const Test& test, std::uint64_t step) {
    for (const Assumption& assumption : design_.assumptions) {
        if (!legal_ || !design_.binds(assumption, step) || predictor_.predicates().value[assumption.predicate])
            continue;
        legal_ = false;
        if (breaches_++ != 0) return;
        const bool is_known = predictor_.predicates().care[assumption.predicate];
        first_breach_ = {
            design_.predicates[assumption.predicate].place,
            fmt::format("test '{}' {} the assumption `{}` in step {}", test.name, is_known ? "breaks" : "may break",
                        design_.text_of(assumption), step),
            "a test earns no coverage from the step in which it breaks one; its outputs are still checked"};
    }
}

std::optional<Diagnostic> Meter::breaches() const {
    if (breaches_ == 0) return std::nullopt;
    Diagnostic warning = first_breach_;
    if (breaches_ > 1)
        warning.message += fmt::format(", and {} one", counted(breaches_ - 1, "more test breaks", "more tests break"));
    return warning;
}

void Meter::operator()(std::size_t test, std::uint64_t step, std::span<const Evaluation> measured) {
    const std::vector<Row>& rows = tests_[test].rows;
    if (step == 0) row_end_ = rows_begun_ = 0;
    if (step == row_end_) row_end_ += rows[rows_begun_++].repeat;
    take(test, step, rows[rows_begun_ - 1].inputs, measured, rows[rows_begun_ - 1].unknown);
}

void Meter::begin(const Test& test) {
    opened_ = opens_with_reset(test, design_.interface);
    legal_ = opened_ || !design_.interface.has_stated_resets();
}

void Meter::take(std::size_t test, std::uint64_t step, const Bits& inputs, std::span<const Evaluation> measured,
                 const Bits& unknown) {
    if (step == 0) begin(tests_[test]);
    std::span<const Predictor::Known> known;
    // A board is not restarted for a test that can earn nothing.
    const bool may_differ = after_others && (opened_ ? !is_open(step) : !legal_);
    Predictor* const blind = may_differ ? after_others(test) : nullptr;
    if (blind != nullptr) predictor_.skip_step(step, inputs, unknown);
    if (blind == nullptr || opened_)
        known = (blind != nullptr ? *blind : predictor_).check_step(tests_[test].name, step, inputs, measured, unknown);
    check_assumptions(tests_[test], step);
    if (!legal_) return;
    if (on_credited_step && is_open(step)) on_credited_step(test, step, inputs, predictor_.predicates());
    credit(test, step, measured, known);
}

void Meter::credit(std::size_t test, std::uint64_t step, std::span<const Evaluation> measured,
                   std::span<const Predictor::Known> known) const {
    if (!on_credit) return;
    std::uint32_t ordinal = 0;
    for (std::size_t i = 0; i < known.size(); ++i) {
        ordinal = i > 0 && measured[i - 1].point == measured[i].point ? ordinal + 1 : 0;
        if (known[i] == Predictor::Known::nothing) continue;
        const Sighting sighting{test, step, ordinal, measured[i].conditions, measured[i].outcome};
        const bool is_known = known[i] == Predictor::Known::everything;
        on_credit(measured[i].point, sighting, is_known);
    }
}

}  // namespace hilt
