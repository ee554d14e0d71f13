#include "host/generate/neighborhood/question.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "hil/core/error.hpp"
#include "host/model/text/names.hpp"
#include "host/model/vectors/cycle.hpp"
#include "host/model/vectors/traces.hpp"

namespace hilt::neighborhood {
namespace {

template <typename Items>
std::string names_of(const Items& items) {
    constexpr std::size_t listed = 12;
    std::vector<std::string> names;
    for (std::size_t i = 0; i < std::min(items.size(), listed); ++i) names.push_back(items[i].name);
    return fmt::format("{}{}", fmt::join(names, ", "), items.size() > listed ? ", ..." : "");
}

}  // namespace

bool is_asked(const Question& question, const Test& test) {
    return (question.test.empty() || question.test == test.name) && (!question.step || *question.step < test.steps());
}

void check_question(const Question& question, std::span<const Test> tests, const Interface& interface) {
    for (const std::string& name : question.ports) {
        if (std::ranges::count(interface.outputs, name, &Port::name) != 0) continue;
        throw input_error("unknown-port"_name, {"--port"},
                          fmt::format("'{}' has no output {}", interface.top, excerpt(name)),
                          "its outputs are: " + names_of(interface.outputs));
    }
    if (!question.test.empty() && std::ranges::count(tests, question.test, &Test::name) == 0)
        throw input_error("unknown-test"_name, {"--test"}, "there is no test " + excerpt(question.test),
                          "the tests are: " + names_of(tests));
    std::uint64_t longest = 1;
    for (const Test& test : tests) {
        if (is_asked({question.test}, test)) longest = std::max(longest, test.steps());
    }
    if (!question.step || *question.step < longest) return;
    throw input_error("unknown-step"_name, {"--step"},
                      question.test.empty() ? fmt::format("no test has a step {}", *question.step)
                                            : fmt::format("test {} has no step {}", question.test, *question.step),
                      fmt::format("steps count from 0, and the last is {}", longest - 1));
}

Trace asked_bits(const Question& question, const Test& test, const Trace& known, const Interface& interface) {
    const std::size_t width = interface.output_width();
    const std::uint64_t first = question.step.value_or(0);
    const std::uint64_t end = question.step ? first + 1 : known.steps();
    const Trace checked = expected_of(test, width).care;
    Bits ever_checked(width);
    for (std::uint64_t step = first; step < end; ++step) ever_checked = ever_checked | checked.at(step);

    Bits selected(width);
    Bits unchecked(width);
    for (const Port& port : interface.outputs) {
        const bool is_named = std::ranges::count(question.ports, port.name) != 0;
        if (!is_named && !question.ports.empty()) continue;
        selected.assign(port.offset, Bits::ones(port.width));
        if (!(is_named ? ever_checked.slice(port.offset, port.width) : ever_checked).any())
            unchecked.assign(port.offset, Bits::ones(port.width));
    }
    const std::uint64_t opening = question.step ? 0 : steps_before_opening_ends(test, interface);
    Trace asked(width, known.steps());
    for (std::uint64_t step = first; step < end; ++step)
        asked.set(step, known.at(step) & selected & (step < opening ? checked.at(step) : checked.at(step) | unchecked));
    return asked;
}

}  // namespace hilt::neighborhood
