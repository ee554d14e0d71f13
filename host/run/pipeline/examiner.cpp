#include "host/run/pipeline/examiner.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include <fmt/format.h>

#include "host/evidence/report/gaps.hpp"
#include "host/model/vectors/traces.hpp"
#include "host/run/oracle/shrink.hpp"
#include "host/run/oracle/unknown_inputs.hpp"
#include "host/run/oracle/vcd.hpp"

namespace hilt {
namespace {

constexpr std::size_t most_shrunk = 5;
constexpr std::string_view simulation = "simulation";
constexpr std::string_view recording = "recording";

/// Whether a check can pass a test. The others hold the design against itself.
bool can_pass(const Expectation::Check& check) {
    return check.source != simulation && check.source != recording;
}

/// Stops caring about the bits that `keep` lacks in each step. Returns how many that were.
template <typename Keep>
std::uint64_t restrict_to(MaskedTrace& trace, const Keep& keep) {
    std::uint64_t dropped = 0;
    for (std::uint64_t step = 0; step < trace.care.steps(); ++step) {
        const std::span<const std::uint64_t> kept = keep(step);
        for (std::size_t i = 0; i < kept.size(); ++i) {
            dropped += static_cast<std::uint64_t>(std::popcount(trace.care.words(step)[i] & ~kept[i]));
            trace.value.words(step)[i] &= trace.care.words(step)[i] &= kept[i];
        }
    }
    return dropped;
}

std::uint64_t restrict_to_known(MaskedTrace& trace, const Trace& known) {
    return restrict_to(trace, [&](std::uint64_t step) { return known.words(step); });
}

Examiner::Uncompared leave_out_unknown(MaskedTrace& expected, const Trace& known, std::size_t test) {
    Examiner::Uncompared tally;
    for (std::uint64_t step = 0; tally.test != test && step < known.steps(); ++step) {
        for (std::size_t i = known.words(step).size(); i-- > 0;) {
            if (const std::uint64_t lost = expected.care.words(step)[i] & ~known.words(step)[i]; lost != 0)
                tally = {0, test, step, (i * 64) + static_cast<std::size_t>(std::countr_zero(lost))};
        }
    }
    if (tally.test == test) tally.bits = restrict_to_known(expected, known);
    return tally;
}

/// Before the first reset has acted, outputs show the state at power-up, which is no part of the design's behaviour.
void leave_opening_unchecked(MaskedTrace& trace, const Test& test, const Interface& interface) {
    if (!opens_with_reset(test, interface)) return;
    for (std::uint64_t step = 0; step < interface.opening_steps(); ++step) {
        trace.care.set(step, Bits(trace.care.width()));
        trace.value.set(step, Bits(trace.care.width()));
    }
}

void fill_gaps(MaskedTrace& trace, const MaskedTrace& from) {
    for (std::uint64_t step = 0; step < trace.care.steps(); ++step) {
        for (std::size_t i = 0; i < trace.care.words(step).size(); ++i) {
            std::uint64_t& value = trace.value.words(step)[i];
            std::uint64_t& care = trace.care.words(step)[i];
            value = (value & care) | (from.value.words(step)[i] & ~care);
            care |= from.care.words(step)[i];
        }
    }
}

/// A bit that both the model and the vector file expect counts once. Each is also set in `ever`.
std::uint64_t judged_bits(const Expectation& expectation, std::span<std::uint64_t> ever) {
    std::vector<const Trace*> cares;
    for (const Expectation::Check& check : expectation.checks) {
        if (can_pass(check)) cares.push_back(&check.expected.care);
    }
    std::uint64_t count = 0;
    for (std::uint64_t step = 0; !cares.empty() && step < cares.front()->steps(); ++step) {
        for (std::size_t i = 0; i < cares.front()->words(step).size(); ++i) {
            std::uint64_t word = 0;
            for (const Trace* care : cares) word |= care->words(step)[i];
            count += static_cast<std::uint64_t>(std::popcount(word));
            ever[i] |= word;
        }
    }
    return count;
}

Test without_expectations(const Test& test, std::size_t output_width) {
    Test bare{test.name};
    for (const Row& row : test.rows)
        bare.append({row.inputs, Masked::unchecked(output_width), row.repeat, "", Origin::model, row.unknown});
    return bare;
}

/// What the recorded rows expect, or what the others do.
MaskedTrace expected_in_rows(const Test& test, std::size_t output_width, bool recorded) {
    MaskedTrace expected = expected_of(test, output_width);
    const Bits none(output_width);
    std::uint64_t step = 0;
    for (const Row& row : test.rows) {
        const std::uint64_t end = step + row.repeat;
        for (; (row.origin == Origin::recorded) != recorded && step < end; ++step) expected.care.set(step, none);
        step = end;
    }
    return expected;
}

/// A row has one origin, which never claims more than its weakest value can. So a model's values take the place of
/// recorded ones, unless the design has departed from those.
Test with_model_values(const Test& test, const MaskedTrace& modelled, const MaskedTrace& simulated) {
    MaskedTrace all = expected_of(test, modelled.care.width());
    std::vector<Origin> origins;
    for (const Row& row : test.rows) {
        for (std::uint64_t i = 0; i < row.repeat; ++i) {
            const std::uint64_t step = origins.size();
            const Masked model = modelled.at(step);
            Masked own = row.expected;
            if (row.origin == Origin::recorded) {
                const Masked design = simulated.at(step);
                if (!model.care.any() || !Masked{own.value, own.care & design.care}.matches(design.value)) {
                    origins.push_back(row.origin);
                    continue;
                }
                own = Masked::unchecked(own.care.width());
            }
            origins.push_back(own.care.any() && !(model.care & ~own.care).any() ? row.origin : Origin::model);
            all.value.set(step, (own.value & own.care) | (model.value & ~own.care));
            all.care.set(step, own.care | model.care);
        }
    }
    return with_expected(test, all, origins);
}

/// Once for a run.
void warn_of_sampling(const Test& test, std::vector<Diagnostic>& warnings) {
    constexpr std::string_view hint = "give those inputs values, even if nothing uses them";
    const std::uint64_t step = decided_steps(test);
    if (step == test.steps() || std::ranges::count(warnings, hint, &Diagnostic::hint) != 0) return;
    warnings.push_back(
        warning_of("unknown-inputs"_name, {},
                   fmt::format("with over six unknown input bits in a test, the model can fail a step and cannot "
                               "pass one; first in test {}, from step {} on",
                               test.name, step),
                   std::string(hint)));
}

Trace first_steps(const Trace& trace, std::uint64_t steps) {
    Trace part(trace.width());
    while (part.steps() < std::min(steps, trace.steps())) part.push_back(trace.at(part.steps()));
    return part;
}

}  // namespace

MaskedTrace Examiner::ask_model(const Test& test, const MaskedTrace& simulated) {
    MaskedTrace expected = expect_for_any_inputs(*model_, test, simulated);
    leave_opening_unchecked(expected, test, interface_);
    return expected;
}

void Examiner::Uncompared::add(const Uncompared& more) {
    const std::uint64_t all = bits + more.bits;
    if (more.test < test) *this = more;
    bits = all;
}

void Examiner::warn() {
    if (uncompared_.bits == 0) return;
    report_.uncompared_bits += uncompared_.bits;
    const auto port = std::ranges::upper_bound(interface_.outputs, uncompared_.bit, {}, &Port::offset);
    const std::string first = fmt::format("'{}' in test {}, step {}", std::prev(port)->name,
                                          report_.tests.at(uncompared_.test).name, uncompared_.step);
    report_.warnings.push_back(warning_of(
        "not-compared"_name, {},
        fmt::format("the vector file expects a value where the design gives x, first for {}; {} not compared", first,
                    uncompared_.bits == 1 ? "1 bit was" : fmt::format("{} bits were", uncompared_.bits)),
        "unknown outputs are not compared in the opening, nor with recorded values; write x to leave them unchecked"));
}

Trace Examiner::resolve(Expectation& expectation, const Test& test, Trace known, std::uint64_t work) {
    Trace asked;
    const std::uint64_t opening = opens_with_reset(test, interface_) ? interface_.opening_steps() : 0;
    for (const Expectation::Check& check : expectation.checks) {
        for (std::uint64_t step = opening; step < known.steps(); ++step) {
            for (std::size_t i = 0; i < known.words(step).size(); ++i) {
                const std::uint64_t bits = check.expected.care.words(step)[i] & ~known.words(step)[i];
                if (bits == 0) continue;
                if (asked.steps() == 0) asked = Trace(known.width(), known.steps());
                asked.words(step)[i] |= bits;
            }
        }
    }
    if (asked.steps() == 0) return known;
    Resolution resolution = unknown_outputs_.resolve(test, std::move(asked), work);
    Trace unknown(known.width());
    for (std::uint64_t step = 0; step < known.steps(); ++step) {
        const Bits sure = known.at(step) | resolution.known.at(step);
        if (!resolution.sources.empty()) unknown.push_back(~sure);
        known.set(step, sure | resolution.unknown.at(step));
    }
    // Where a test has failed and the search has stopped, more is left out; but the test's rows still have it.
    for (Expectation::Check& check : expectation.checks) {
        restrict_to(check.expected, [&, all = Bits::ones(known.width())](std::uint64_t step) {
            return step < opening ? all.words() : std::as_const(known).words(step);
        });
        check.unknown = unknown;
    }
    expectation.sources = std::move(resolution.sources);
    return known;
}

Expectation Examiner::expect(const Test& test, const MaskedTrace& simulated) {
    report_.tests.emplace_back();
    report_.results.emplace_back();
    return expect_at(report_.tests.size() - 1, test, simulated);
}

Expectation Examiner::expect_at(std::size_t index, const Test& test, const MaskedTrace& simulated) {
    Expectation expectation{index};
    if (report_.oracle == OracleKind::recorded) {
        MaskedTrace recorded = simulated;
        leave_opening_unchecked(recorded, test, interface_);
        report_.tests[index] = with_origin(with_expected(test, recorded), Origin::recorded);
        return expectation;
    }
    std::vector<Expectation::Check>& checks = expectation.checks;
    checks.emplace_back("vectors", expected_in_rows(test, interface_.output_width(), false));
    if (model_ != nullptr) {
        checks.emplace_back("model", ask_model(test, simulated));
        warn_of_sampling(test, report_.warnings);
    }
    Test kept = model_ != nullptr ? with_model_values(test, checks.back().expected, simulated) : test;

    const Trace compared = resolve(expectation, test, simulated.care, UnknownOutputs::usual_work);
    uncompared_.add(leave_out_unknown(checks.front().expected, compared, index));
    if (std::ranges::count(test.rows, Origin::recorded, &Row::origin) != 0) {
        checks.emplace_back(std::string(recording), expected_in_rows(test, interface_.output_width(), true));
        uncompared_.add(leave_out_unknown(checks.back().expected, simulated.care, index));
    }
    report_.tests[index] = std::move(kept);
    return expectation;
}

void Examiner::examine(const Expectation& expectation, const Trace& actual) {
    const Test& test = report_.tests[expectation.test];
    std::vector<std::uint64_t> outputs(words_for(interface_.output_width()));
    const std::uint64_t checked_bits = judged_bits(expectation, outputs);
    add_checked_outputs(report_, Bits::from_words(interface_.output_width(), outputs));
    report_.checked_bits += checked_bits;
    report_.results[expectation.test].checked_bits += checked_bits;
    Failure failure;
    for (const auto& [source, expected, unknown] : expectation.checks) {
        const Verdict verdict = judge(test, interface_, expected, actual, source, unknown);
        failure.mismatch_count += verdict.mismatch_count;
        failure.mismatches.insert(failure.mismatches.end(), verdict.mismatches.begin(), verdict.mismatches.end());
    }
    if (failure.mismatches.empty()) return;
    report_.results[expectation.test].has_failed = true;
    std::ranges::stable_sort(failure.mismatches, {}, &Mismatch::step);
    failure.mismatches.resize(std::min(failure.mismatches.size(), listed_mismatches));
    for (Mismatch& mismatch : failure.mismatches) {
        if (mismatch.source == "model") mismatch.rule = model_->rule_at(test, mismatch.step);
        if (mismatch.unknown.any()) unknown_outputs_.explain(mismatch, expectation.sources);
    }
    if (to_shrink_.size() < most_shrunk) keep_to_shrink(expectation, failure.mismatches.front(), actual);
    report_.failures.push_back(std::move(failure));
}

void Examiner::keep_to_shrink(const Expectation& expectation, const Mismatch& first, const Trace& actual) {
    const Test& test = report_.tests[expectation.test];
    const Expectation::Check& check = *std::ranges::find(expectation.checks, first.source, &Expectation::Check::source);
    MaskedTrace expected = check.expected;
    fill_gaps(expected, expected_of(test, interface_.output_width()));
    Test cut = first_steps(with_expected(test, expected), first.step + 1);
    if (!can_pass(check)) cut = with_origin(std::move(cut), Origin::recorded);
    if (first.source == "model" && cut.rows.back().origin == Origin::person) cut.rows.back().origin = Origin::model;
    to_shrink_.push_back(
        {std::move(cut), first_steps(actual, first.step + 1), first_steps(check.unknown, first.step + 1)});
}

void Examiner::examine_board(Expectation expectation, MaskedTrace simulated, const Trace& comparable,
                             const Trace& actual) {
    restrict_to_known(simulated, comparable);
    const Verdict verdict = judge(report_.tests[expectation.test], interface_, simulated, actual, simulation);
    report_.board->compared_bits += verdict.checked_bits;
    if (verdict.mismatch_count != 0) {
        report_.board->matches_simulation = false;
        // Where another check expects the same value, that one reports the mismatch.
        Bits unchecked;
        for (const Expectation::Check& other : expectation.checks) {
            restrict_to(simulated, [&](std::uint64_t step) {
                unchecked = ~other.expected.care.at(step) | (other.expected.value.at(step) ^ simulated.value.at(step));
                return unchecked.words();
            });
        }
        expectation.checks.emplace_back(std::string(simulation), std::move(simulated));
    }
    examine(expectation, actual);
}

Trace Examiner::respond(const Test& test) const {
    return play_test(target_, interface_, test);
}

Expectation Examiner::expect_of_model(const Test& test) {
    MaskedTrace simulated = predictor_.outputs(test);
    Expectation expectation;
    expectation.checks.emplace_back("model", ask_model(test, simulated));
    resolve(expectation, test, std::move(simulated.care), UnknownOutputs::usual_work / 100);
    return expectation;
}

void Examiner::shrink_failure(Failure& failure, Cut cut) {
    const Mismatch& first = failure.mismatches.front();
    // A file's expected values hold for its inputs alone, and what only a board gets wrong cannot be repeated in
    // simulation. Such tests just lose their end.
    const Port& port = *std::ranges::find(interface_.outputs, first.port, &Port::name);
    if (first.source == "model" &&
        (first.unknown.any() ||
         !first.expected.matches(respond(cut.test).at(first.step).slice(port.offset, port.width)))) {
        Bits port_bits(interface_.output_width());
        port_bits.assign(port.offset, Bits::ones(port.width));
        const auto first_failing_step = [&](const Test& candidate) -> std::optional<std::uint64_t> {
            Expectation expectation = expect_of_model(candidate);
            const auto is_certain = [](const auto& entry) { return entry.second.is_certain; };
            if (!std::ranges::all_of(expectation.sources, is_certain)) return std::nullopt;
            auto& [source, expected, unknown] = expectation.checks.front();
            restrict_to(expected, [&](std::uint64_t) { return port_bits.words(); });
            const Verdict verdict = judge(candidate, interface_, expected, respond(candidate), source, unknown);
            return verdict.mismatches.empty() ? std::nullopt : std::optional(verdict.mismatches.front().step);
        };
        // Each step of a candidate is simulated on the netlist too, which is slow for a large design.
        const ShrinkBudget budget{.steps = 3'000'000'000 / predictor_.step_cost()};
        const Test shrunk =
            shrink(without_expectations(cut.test, interface_.output_width()), interface_, first_failing_step, budget);
        if (first_failing_step(shrunk)) {
            Expectation::Check check = std::move(expect_of_model(shrunk).checks.front());
            cut = {with_expected(shrunk, check.expected), respond(shrunk), std::move(check.unknown)};
        }
    }
    failure.waveform =
        to_vcd(interface_, cut.test, cut.actual, expected_of(cut.test, interface_.output_width()), cut.unknown);
    failure.shrunk = std::move(cut.test);
}

void Examiner::finish() {
    warn();
    for (std::size_t i = 0; i < to_shrink_.size(); ++i) shrink_failure(report_.failures[i], std::move(to_shrink_[i]));
}

}  // namespace hilt
