#include "host/generate/neighborhood/explain.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/generate/neighborhood/pattern_text.hpp"
#include "host/generate/neighborhood/question.hpp"
#include "host/model/text/terminal.hpp"
#include "host/model/vectors/traces.hpp"

namespace hilt::neighborhood {
namespace {

constexpr std::size_t listed_tests = 10;
constexpr std::uint64_t work_on_failures = 600'000'000;

std::string subject_of(const Test& test, const Question& question) {
    std::string text = "test " + test.name;
    if (question.step) text += fmt::format(", step {}", *question.step);
    if (!question.ports.empty()) text += fmt::format(", port {}", fmt::join(question.ports, ", "));
    return text;
}

MarkedInputs mark(const Analysis& analysis, const Interface& interface, const Failure& failure, const Test& test,
                  std::uint64_t budget) {
    const Mismatch& mismatch = failure.mismatches.front();
    // An unknown output has its cause already, and no value for inputs to explain.
    if (mismatch.unknown.any()) return {};
    const Port& port = *std::ranges::find(interface.outputs, mismatch.port, &Port::name);
    const std::uint64_t last = test.steps() - 1;
    const Masked design = analysis.outputs(test).at(last).slice(port.offset, port.width);
    const Masked expected =
        failure.shrunk ? test.rows.back().expected.slice(port.offset, port.width) : mismatch.expected;
    Bits wrong = (expected.value ^ design.value) & expected.care & design.care;
    // What only a board gets wrong is right in the netlist.
    if (!wrong.any()) wrong = (mismatch.expected.value ^ mismatch.actual) & mismatch.expected.care & design.care;
    if (!wrong.any()) return {};
    Bits bits(interface.output_width());
    bits.assign(port.offset, wrong);
    Trace explained(bits.width(), last + 1);
    explained.set(last, bits);

    const Pattern pattern = analysis.pattern(test, explained, budget);
    MarkedInputs marked{table_of(pattern, interface, 9)};
    marked.lines.insert(marked.lines.begin(),
                        fmt::format("inputs that mattered for {} in step {}{}: {}", port.name, last,
                                    failure.shrunk ? " of the shrunk test" : "", used_text(pattern)));
    Json json{{"port", port.name}, {"step", last}, {"shrunk", failure.shrunk.has_value()}};
    json.update(json_of(pattern, interface));
    marked.json = json_text(json);
    return marked;
}

}  // namespace

Section explain_tests(const Design& design, std::span<const Test> tests, const Question& question,
                      const Deadline& deadline) {
    const Interface& interface = design.interface;
    const Analysis analysis(design, Analysis::Assumptions::ignored);
    std::vector<Test> asked;
    std::ranges::copy_if(tests, std::back_inserter(asked), [&](const Test& test) { return is_asked(question, test); });

    Section section{"neighborhood"};
    Json list = Json::array();
    std::uint64_t used = 0;
    std::uint64_t free = 0;
    bool minimal = true;
    for (const Test& test : asked) {
        const Trace explained = asked_bits(question, test, analysis.outputs(test).care, interface);
        const Pattern pattern = analysis.pattern(test, explained, share_of_work(test, asked), deadline);
        const std::uint64_t bits = count_bits(explained);
        used += pattern.used();
        free += pattern.free();
        minimal = minimal && pattern.minimal;
        list.push_back({{"test", test.name}, {"explained_bits", bits}});
        list.back().update(json_of(pattern, interface));

        if (list.size() > listed_tests) continue;
        if (list.size() > 1) section.lines.emplace_back();
        if (bits == 0) {
            section.lines.push_back(subject_of(test, question) + ": no known output bit to explain");
            continue;
        }
        section.lines.push_back(
            fmt::format("{}: {} used {}", subject_of(test, question), counted(bits, "output bit"), used_text(pattern)));
        std::ranges::move(table_of(pattern, interface, asked.size() == 1 ? 45 : 15), std::back_inserter(section.lines));
    }
    if (asked.size() > listed_tests) {
        section.lines.push_back(fmt::format("... and {} in report.json; choose one with --test",
                                            counted(asked.size() - listed_tests, "more test")));
    }
    section.notes.push_back({"inputs",
                             fmt::format("{} used, {} free (x){}", counted(used, "bit"), free,
                                         minimal ? "; no further bit can be freed" : "; this may not be minimal"),
                             !minimal});
    section.data = held({{"used", used}, {"free", free}, {"minimal", minimal}, {"tests", std::move(list)}});
    return section;
}

void mark_failures(const Design& design, Report& report) {
    if (report.failures.empty()) return;
    const Analysis analysis(design, Analysis::Assumptions::ignored);
    std::uint64_t count = 0;
    for (Failure& failure : report.failures) {
        Mismatch& first = failure.mismatches.front();
        const auto whole = std::ranges::find(report.tests, first.test, &Test::name);
        if (!failure.shrunk && whole == report.tests.end()) continue;
        const Test test = failure.shrunk ? *failure.shrunk : first_steps(*whole, first.step + 1);
        // The first failures, which the summary shows, get most of the work. The sum stays small for any number.
        first.inputs = mark(analysis, design.interface, failure, test, work_on_failures / (++count + 1));
    }
}

}  // namespace hilt::neighborhood
