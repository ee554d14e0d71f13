#include "host/app/jobs/earlier_tests.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <string_view>

#include <fmt/format.h>

#include "host/model/design/design.hpp"
#include "host/model/vectors/traces.hpp"
#include "host/run/sources/report_tests.hpp"

namespace hilt {
namespace {

/// In nodes of the netlist, for each second of the time-out. That is a small part of what a second can simulate.
constexpr double followed_per_second = 5e8;
constexpr double nodes_beside_the_netlist = 1000;
/// A change of the inputs takes about a hundred bytes.
constexpr std::size_t most_changes = 250'000;

using Lengths = std::vector<std::uint64_t>;

/// A test that went on from a mismatch with the model would fail too, and earn nothing.
Lengths usable_steps(const Report& report) {
    std::map<std::string_view, std::uint64_t> wrong_from;
    for (const Failure& failure : report.failures) {
        const auto first = std::ranges::find(failure.mismatches, "model", &Mismatch::source);
        if (first != failure.mismatches.end()) wrong_from.emplace(first->test, first->step);
    }
    Lengths steps;
    for (std::size_t test = 0; test < report.tests.size(); ++test) {
        const auto wrong = wrong_from.find(report.tests[test].name);
        steps.push_back(wrong == wrong_from.end() ? report.steps_of(test) : wrong->second);
    }
    return steps;
}

Lengths earning_steps(const Report& report, const Lengths& usable) {
    Lengths steps(usable.size());
    for (const ObjectiveResult& result : report.coverage) {
        for (const Sighting& seen : result.evidence)
            steps[seen.test] = std::max(steps[seen.test], std::min(seen.step + 1, usable[seen.test]));
    }
    return steps;
}

/// Raises each of `allowed` towards `wanted` while anything is `left`, the cheapest first.
void allow(Lengths& allowed, const Lengths& wanted, std::uint64_t& left) {
    std::vector<std::size_t> order(allowed.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t test) { return wanted[test] - allowed[test]; });
    for (const std::size_t test : order) {
        const std::uint64_t more = std::min(wanted[test] - allowed[test], left);
        allowed[test] += more;
        left -= more;
    }
}

/// No test takes more than half of the room that is left for changes, so that a noisy one leaves some to the others.
std::vector<Sequence> read_first_steps(const Report& report, Lengths allowed) {
    const Interface& interface = report.interface;
    const std::unique_ptr<Source> source = tests_of(report);
    std::vector<Sequence> leads(allowed.size());
    std::uint64_t wanted = std::reduce(allowed.begin(), allowed.end());
    std::size_t room = most_changes;
    for (Rows rows{interface.input_width(), interface.output_width()}; wanted != 0 && source->next(rows, 1U << 14U);
         rows.clear()) {
        source->complete(rows);
        for (const Rows::Part& part : rows.parts) {
            Sequence& lead = leads.at(part.test);
            std::uint64_t& left = allowed[part.test];
            for (std::size_t row = part.begin; row < part.begin + part.count && left != 0; ++row) {
                const std::size_t changes = lead.holds().size();
                const bool has_room = changes < room || (room != 0 && part.test + 1 == leads.size());
                const std::uint64_t steps = has_room ? std::min(rows.repeat(row), left) : left;
                if (has_room) lead.append(bits_at(rows.inputs, rows.input_width, row), steps);
                room -= lead.holds().size() - changes;
                left -= steps;
                wanted -= steps;
            }
        }
    }
    std::erase_if(leads, [](const Sequence& lead) { return lead.steps() == 0; });
    return leads;
}

}  // namespace

EarlierTests earlier_tests(const Report& earlier, double timeout) {
    const Lengths usable = usable_steps(earlier);
    const std::uint64_t all = std::reduce(usable.begin(), usable.end());
    if (all == 0) {
        return {.warning = warning_of("no-leads"_name, {},
                                      "the results that --from names have no steps to go on from, so the search for "
                                      "their holes started at power-up",
                                      "name results with tests that the model, if there is one, agrees with")};
    }
    const double affordable =
        timeout * followed_per_second / (earlier.design->netlist.aig.size() + nodes_beside_the_netlist);
    auto left = static_cast<std::uint64_t>(std::min(affordable, static_cast<double>(all)));
    Lengths allowed(usable.size());
    allow(allowed, earning_steps(earlier, usable), left);
    allow(allowed, usable, left);

    EarlierTests found{read_first_steps(earlier, std::move(allowed))};
    std::uint64_t steps = 0;
    for (const Sequence& lead : found.leads) steps += lead.steps();
    if (steps == all) return found;
    found.warning =
        warning_of("long-leads"_name, {},
                   fmt::format("the search for the holes was given only {} of the {} steps that the earlier tests have",
                               steps, all),
                   affordable < static_cast<double>(all)
                       ? "a longer --timeout gives it more"
                       : "to go on from other states, name results with just the tests for those");
    return found;
}

}  // namespace hilt
