// `hilt explain --influence`.

#include "host/generate/faults/influence.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/app/jobs/fault_jobs.hpp"
#include "host/app/jobs/test_run.hpp"
#include "host/evidence/report/json_text.hpp"
#include "host/model/text/names.hpp"
#include "host/model/text/terminal.hpp"

namespace hilt {
namespace {

constexpr std::size_t most_listed = 30;
constexpr std::array kind_names{"condition", "branch", "assignment"};

std::vector<std::size_t> indices_of(const std::vector<bool>& marks) {
    std::vector<std::size_t> indices;
    for (std::size_t i = 0; i < marks.size(); ++i) {
        if (marks[i]) indices.push_back(i);
    }
    return indices;
}

/// Tests that can all be left out together without anything going unused. Later ones go first. What was executed and
/// not analysed may have been used.
std::vector<std::string> needless_tests(const std::vector<Element>& elements, std::vector<Influence> results,
                                        const std::vector<Test>& tests) {
    std::vector<std::size_t> users(elements.size());
    for (Influence& result : results) {
        for (std::size_t i = 0; i < elements.size(); ++i) {
            if (result.executed[i] && !elements[i].is_analysed) result.used[i] = true;
            users[i] += result.used[i] ? 1 : 0;
        }
    }
    std::vector<std::string> names;
    for (std::size_t test = results.size(); test-- > 0;) {
        const std::vector<std::size_t> used = indices_of(results[test].used);
        if (!results[test].is_whole || std::ranges::any_of(used, [&](std::size_t i) { return users[i] == 1; }))
            continue;
        for (const std::size_t i : used) --users[i];
        names.insert(names.begin(), tests[test].name);
    }
    return names;
}

Section influence_section(const std::vector<Element>& elements, const std::vector<Influence>& results,
                          const std::vector<Test>& tests, const std::string& top) {
    Section section{"influence"};
    std::vector<std::size_t> users(elements.size());
    std::vector<bool> executed(elements.size());
    Json json{{"elements", Json::array()}, {"tests", Json::array()}};
    for (std::size_t test = 0; test < results.size(); ++test) {
        const std::vector<std::size_t> used = indices_of(results[test].used);
        const std::vector<std::size_t> ran = indices_of(results[test].executed);
        for (const std::size_t i : used) ++users[i];
        for (const std::size_t i : ran) executed[i] = true;
        json["tests"].push_back(
            {{"name", tests[test].name}, {"executed", ran}, {"used", used}, {"whole", results[test].is_whole}});
        if (test < most_listed) {
            section.lines.push_back(fmt::format("test {} executed {} of {} elements, and used {}{}", tests[test].name,
                                                ran.size(), elements.size(), results[test].is_whole ? "" : "at least ",
                                                used.size()));
        }
    }

    std::array<std::size_t, 2> unused{};
    std::size_t unanalysed = 0;
    for (std::size_t i = 0; i < elements.size(); ++i) {
        const Element& element = elements[i];
        const char* kind = kind_names.at(static_cast<std::size_t>(element.kind));
        const char* status = users[i] != 0          ? "used"
                             : !element.is_analysed ? "not analysed"
                             : executed[i]          ? "executed but not used"
                                                    : "not executed";
        json["elements"].push_back(
            with_place({{"kind", kind}}, element.place,
                       {{"instance", element.instance}, {"text", element.text}, {"status", status}}));
        unanalysed += element.is_analysed || users[i] != 0 ? 0 : 1;
        if (users[i] != 0 || !element.is_analysed || ++unused.at(executed[i] ? 1 : 0) > most_listed) continue;
        section.lines.push_back(fmt::format("{}: {}: {} `{}`{}", to_text(element.place), status, kind,
                                            clipped(element.text, 80),
                                            element.instance == top ? "" : " in " + element.instance));
    }
    if (std::ranges::max(unused) > most_listed) section.lines.emplace_back("... and more in report.json");
    const std::vector<std::string> needless = needless_tests(elements, results, tests);
    json["needless"] = needless;
    section.data = held(std::move(json));
    section.notes.push_back(
        {"influence",
         fmt::format(
             "{} conditions, branches and assignments: {} used, {} only executed, {} not executed, {} not analysed",
             elements.size(), elements.size() - unanalysed - unused[0] - unused[1], unused[1], unused[0], unanalysed)});
    if (!needless.empty())
        section.notes.push_back(
            {"needless",
             clipped(fmt::format("the other tests use all that these do: {}", fmt::join(needless, ", ")), 200)});
    return section;
}

}  // namespace

Report run_influence(const SessionOptions& options, const fs::path& vectors, const std::string& only,
                     const SearchLimits& limits) {
    TestRun run(options, "explain");
    std::vector<Test> tests = run.read_tests(vectors);
    std::vector<std::string> names(tests.size());
    std::ranges::transform(tests, names.begin(), &Test::name);
    if (!only.empty()) std::erase_if(tests, [&](const Test& test) { return test.name != only; });
    if (tests.empty())
        throw input_error("unknown-test"_name, {vectors.string()}, fmt::format("there is no test {}", excerpt(only)),
                          did_you_mean(only, names, "leave out --test"));
    run.prepare();
    FaultyDesign faulty(options.design, run.design(), DesignOptions::Faults::assignments_too,
                        Deadline(Deadline::Seconds(limits.timeout)));
    run.run(tests);
    options.progress("finding what the tests used");
    Report& report = run.report();
    report.sections.push_back(influence_section(elements_of(faulty),
                                                influence_of(run.design(), faulty, report.tests, options.jobs),
                                                report.tests, report.interface.top));
    return run.conclude_briefly(limits.timeout);
}

}  // namespace hilt
