#include "host/run/examiner.hpp"

#include <algorithm>
#include <bit>

#include <fmt/format.h>

#include "host/oracle/judge.hpp"
#include "host/oracle/shrink.hpp"
#include "host/oracle/vcd.hpp"

namespace hilt {
namespace {

constexpr std::size_t most_shrunk = 5;
constexpr std::string_view simulation = "simulation";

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

/// A bit that both the model and the vector file expect counts once.
std::uint64_t judged_bits(const Expectation& expectation) {
    std::vector<const Trace*> cares;
    for (const auto& [source, expected] : expectation.checks) {
        if (source != simulation) cares.push_back(&expected.care);
    }
    std::uint64_t count = 0;
    for (std::uint64_t step = 0; !cares.empty() && step < cares.front()->steps(); ++step) {
        for (std::size_t i = 0; i < cares.front()->words(step).size(); ++i) {
            std::uint64_t word = 0;
            for (const Trace* care : cares) word |= care->words(step)[i];
            count += static_cast<std::uint64_t>(std::popcount(word));
        }
    }
    return count;
}

Test first_steps(Test test, std::uint64_t steps) {
    for (Row& row : test.rows) steps -= row.repeat = std::min(row.repeat, steps);
    std::erase_if(test.rows, [](const Row& row) { return row.repeat == 0; });
    return test;
}

Test without_expectations(const Test& test, std::size_t output_width) {
    Test bare{test.name};
    for (const Row& row : test.rows) bare.append({row.inputs, Masked::unchecked(output_width), row.repeat});
    return bare;
}

}  // namespace

MaskedTrace Examiner::ask_model(const Test& test) {
    MaskedTrace expected = model_->expect(test);
    leave_opening_unchecked(expected, test, interface_);
    return expected;
}

void Examiner::Uncompared::add(const Uncompared& more) {
    const std::uint64_t all = bits + more.bits;
    if (more.test < test) *this = more;
    bits = all;
}

void Examiner::add_uncompared(const Uncompared& of_vectors, const Uncompared& of_model) {
    of_vectors_.add(of_vectors);
    of_model_.add(of_model);
}

void Examiner::warn(const Uncompared& tally, std::string_view who) {
    if (tally.bits == 0) return;
    report_.uncompared_bits += tally.bits;
    const auto port = std::ranges::upper_bound(interface_.outputs, tally.bit, {}, &Port::offset);
    const std::string first =
        fmt::format("'{}' in test {}, step {}", std::prev(port)->name, report_.tests.at(tally.test).name, tally.step);
    report_.warnings.push_back(
        {{},
         fmt::format("{} expects a value where the design gives x, first for {}; {} not compared", who, first,
                     tally.bits == 1 ? "1 bit was" : fmt::format("{} bits were", tally.bits)),
         "make the design define those bits, or leave them unchecked"});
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
        report_.tests[index] = with_expected(test, recorded);
        return expectation;
    }
    MaskedTrace given = expected_of(test, interface_.output_width());
    of_vectors_.add(
        leave_out_unknown(expectation.checks.emplace_back("vectors", given).expected, simulated.care, index));
    if (model_ != nullptr) {
        MaskedTrace& modelled = expectation.checks.emplace_back("model", ask_model(test)).expected;
        of_model_.add(leave_out_unknown(modelled, simulated.care, index));
        fill_gaps(given, modelled);
    }
    report_.tests[index] = model_ != nullptr ? with_expected(test, given) : test;
    return expectation;
}

void Examiner::examine(const Expectation& expectation, const Trace& actual) {
    const Test& test = report_.tests[expectation.test];
    const std::uint64_t checked_bits = judged_bits(expectation);
    report_.checked_bits += checked_bits;
    report_.results[expectation.test].checked_bits += checked_bits;
    Failure failure;
    for (const auto& [source, expected] : expectation.checks) {
        const Verdict verdict = judge(test, interface_, expected, actual, source);
        failure.mismatch_count += verdict.mismatch_count;
        failure.mismatches.insert(failure.mismatches.end(), verdict.mismatches.begin(), verdict.mismatches.end());
    }
    if (failure.mismatches.empty()) return;
    report_.results[expectation.test].has_failed = true;
    std::ranges::stable_sort(failure.mismatches, {}, &Mismatch::step);
    failure.mismatches.resize(std::min(failure.mismatches.size(), listed_mismatches));
    for (Mismatch& mismatch : failure.mismatches) {
        if (mismatch.source == "model") mismatch.rule = model_->rule_at(test, mismatch.step);
    }
    if (to_shrink_.size() < most_shrunk) {
        const Mismatch& first = failure.mismatches.front();
        MaskedTrace expected =
            std::ranges::find(expectation.checks, first.source, &Expectation::Check::source)->expected;
        fill_gaps(expected, expected_of(test, interface_.output_width()));
        Trace seen(actual.width());
        while (seen.steps() <= first.step) seen.push_back(actual.at(seen.steps()));
        to_shrink_.emplace_back(first_steps(with_expected(test, expected), first.step + 1), std::move(seen));
    }
    report_.failures.push_back(std::move(failure));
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
    Trace response;
    target_.run(std::span(&test, 1),
                {.on_response = [&](std::size_t, Trace outputs) { response = std::move(outputs); }});
    return response;
}

void Examiner::shrink_failure(Failure& failure, const Test& cut, const Trace& actual) {
    const Mismatch& first = failure.mismatches.front();
    // A file's expected values hold for its inputs alone, and what only a board gets wrong cannot be repeated in
    // simulation. Such tests just lose their end.
    Test shrunk = cut;
    Trace response = actual;
    const Port& port = *std::ranges::find(interface_.outputs, first.port, &Port::name);
    if (first.source == "model" &&
        !first.expected.matches(respond(cut).at(first.step).slice(port.offset, port.width))) {
        Bits port_bits(interface_.output_width());
        port_bits.assign(port.offset, Bits::ones(port.width));
        const auto expected_in = [&](const Test& candidate) {
            MaskedTrace expected = ask_model(candidate);
            restrict_to_known(expected, predictor_.outputs(candidate).care);
            return expected;
        };
        const auto first_failing_step = [&](const Test& candidate) -> std::optional<std::uint64_t> {
            MaskedTrace expected = expected_in(candidate);
            restrict_to(expected, [&](std::uint64_t) { return port_bits.words(); });
            const Verdict verdict = judge(candidate, interface_, expected, respond(candidate), first.source);
            return verdict.mismatches.empty() ? std::nullopt : std::optional(verdict.mismatches.front().step);
        };
        // Each step of a candidate is simulated on the netlist too, which is slow for a large design.
        const ShrinkBudget budget{.steps = 3'000'000'000 / predictor_.step_cost()};
        shrunk =
            shrink(without_expectations(shrunk, interface_.output_width()), interface_, first_failing_step, budget);
        shrunk = with_expected(shrunk, expected_in(shrunk));
        response = respond(shrunk);
    }
    failure.waveform = to_vcd(interface_, shrunk, response, expected_of(shrunk, interface_.output_width()));
    failure.shrunk = std::move(shrunk);
}

void Examiner::finish() {
    warn(of_vectors_, "the vector file");
    warn(of_model_, "the model");
    for (std::size_t i = 0; i < to_shrink_.size(); ++i) {
        shrink_failure(report_.failures[i], to_shrink_[i].first, to_shrink_[i].second);
    }
}

}  // namespace hilt
