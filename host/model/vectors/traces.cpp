#include "host/model/vectors/traces.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include <fmt/format.h>

#include "hil/core/error.hpp"

namespace hilt {
namespace {

void require_shape(const Trace& trace, const std::string& test, std::uint64_t steps, std::size_t width) {
    if (trace.steps() == steps && trace.width() == width) return;
    throw tool_error("internal"_name,
                     fmt::format("test '{}' has {} steps of {} output bits, but its trace has {} steps of {}", test,
                                 steps, width, trace.steps(), trace.width()),
                     "this is a defect in hilt; please report it");
}

bool same_as_before(const MaskedTrace& trace, std::uint64_t step) {
    return std::ranges::equal(trace.value.words(step), trace.value.words(step - 1)) &&
           std::ranges::equal(trace.care.words(step), trace.care.words(step - 1));
}

}  // namespace

void Verdict::compare(Mismatch where, const Interface& interface, const Masked& expected, const Bits& actual,
                      const Bits& unknown) {
    const Bits wrong = ((expected.value ^ actual) | unknown) & expected.care;
    for (const Port& port : interface.outputs) {
        if (!wrong.slice(port.offset, port.width).any()) continue;
        ++mismatch_count;
        if (mismatches.size() == listed_mismatches) continue;
        where.port = port.name;
        where.expected = expected.slice(port.offset, port.width);
        where.actual = actual.slice(port.offset, port.width);
        where.unknown = unknown.slice(port.offset, port.width);
        if (!(where.unknown & where.expected.care).any()) where.unknown = {};
        mismatches.push_back(where);
    }
}

Verdict judge(const Test& test, const Interface& interface, const MaskedTrace& expected, const Trace& actual,
              std::string_view source) {
    const std::uint64_t steps = test.steps();
    for (const Trace* trace : {&expected.value, &expected.care, &actual}) {
        require_shape(*trace, test.name, steps, interface.output_width());
    }
    Verdict verdict;
    for (std::uint64_t step = 0; step < steps; ++step) {
        const auto value = expected.value.words(step);
        const auto care = expected.care.words(step);
        const auto seen = actual.words(step);
        std::uint64_t wrong = 0;
        for (std::size_t i = 0; i < care.size(); ++i) {
            wrong |= (value[i] ^ seen[i]) & care[i];
            verdict.checked_bits += static_cast<std::uint64_t>(std::popcount(care[i]));
        }
        if (wrong != 0) {
            verdict.compare({.test = test.name, .step = step, .source = std::string(source)}, interface,
                            expected.at(step), actual.at(step), Bits(actual.width()));
        }
    }
    return verdict;
}

MaskedTrace expected_of(const Test& test, std::size_t output_width) {
    MaskedTrace trace{Trace(output_width, test.steps()), Trace(output_width, test.steps())};
    std::uint64_t step = 0;
    for (const Row& row : test.rows) {
        for (std::uint64_t i = 0; i < row.repeat; ++i, ++step) {
            trace.value.set(step, row.expected.value);
            trace.care.set(step, row.expected.care);
        }
    }
    return trace;
}

Test with_expected(const Test& test, const MaskedTrace& expected) {
    require_shape(expected.value, test.name, test.steps(), expected.care.width());
    Test result{.name = test.name};
    std::uint64_t step = 0;
    for (const Row& row : test.rows) {
        for (const std::uint64_t end = step + row.repeat; step < end;) {
            const std::uint64_t first = step++;
            while (step < end && same_as_before(expected, step)) ++step;
            Masked outputs = expected.at(first);
            outputs.value = outputs.value & outputs.care;  // Unchecked bits must not keep rows apart.
            result.append({row.inputs, std::move(outputs), step - first, row.requirement, row.origin, row.unknown});
        }
    }
    return result;
}

Test first_steps(const Test& test, std::uint64_t steps) {
    Test part{test.name};
    for (auto row = test.rows.begin(); row != test.rows.end() && steps != 0; ++row) {
        if (row->repeat != 0) steps -= part.rows.emplace_back(*row).repeat = std::min(row->repeat, steps);
    }
    return part;
}

Test with_origin(Test test, Origin origin) {
    Test result{std::move(test.name)};
    for (Row& row : test.rows) {
        row.origin = origin;
        result.append(std::move(row));
    }
    return result;
}

const Port& port_of(const Mismatch& mismatch, const Interface& interface) {
    return *std::ranges::find(interface.outputs, mismatch.port, &Port::name);
}

std::string to_text(const Mismatch& mismatch) {
    // A partly checked value is written in binary, and the two should line up digit by digit.
    const bool is_plain = mismatch.expected.care.all() || mismatch.unknown.any();
    const std::string actual = is_plain ? to_text(mismatch.seen()) : "0b" + mismatch.actual.binary();
    const std::string cause = mismatch.cause.empty() ? "" : fmt::format("; {}; {}", mismatch.cause, mismatch.cure);
    const std::string rule = mismatch.rule.empty() ? "" : fmt::format("'s rule '{}'", mismatch.rule);
    return fmt::format("test '{}', step {}: '{}' is {}, expected {} by the {}{}{}", mismatch.test, mismatch.step,
                       mismatch.port, actual, to_text(mismatch.expected), mismatch.source, rule, cause);
}

}  // namespace hilt
