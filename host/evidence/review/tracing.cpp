#include "host/evidence/review/tracing.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "host/evidence/report/credit.hpp"
#include "host/evidence/report/json_text.hpp"
#include "host/evidence/report/totals.hpp"
#include "host/model/text/terminal.hpp"

namespace hilt {
namespace {

using Names = std::vector<std::string>;

constexpr std::size_t listed_names = 8;

/// The name before a merge told two tests of that name apart.
std::string_view given_name(std::string_view name) {
    const std::size_t mark = name.rfind('~');
    const bool is_numbered =
        mark < name.size() - 1 && name.find_first_not_of("0123456789", mark + 1) == std::string_view::npos;
    return is_numbered ? name.substr(0, mark) : name;
}

/// Gives tests the requirements that name them, and returns the names that no test has. A generated test's name means
/// something else in the next run, so it takes none.
Names assign_by_name(Report& report, std::span<const ListedRequirement> listed) {
    std::multimap<std::string_view, TestResult*> tests;
    for (std::size_t i = 0; i < report.tests.size(); ++i) {
        if (report.results[i].is_generated) continue;
        tests.emplace(report.tests[i].name, &report.results[i]);
        if (!report.runs.empty()) tests.emplace(given_name(report.tests[i].name), &report.results[i]);
    }
    std::set<std::string> missing;
    for (const ListedRequirement& requirement : listed) {
        for (const std::string& name : requirement.tests) {
            const auto [begin, end] = tests.equal_range(name);
            if (begin == end) missing.insert(name);
            for (auto test = begin; test != end; ++test) test->second->requirements.insert(requirement.id);
        }
    }
    return {missing.begin(), missing.end()};
}

/// Takes the ids that are not listed from the tests, and returns them.
Names drop_unlisted(Report& report, std::span<const ListedRequirement> listed) {
    std::set<std::string> known;
    for (const ListedRequirement& requirement : listed) known.insert(requirement.id);
    std::set<std::string> unlisted;
    for (TestResult& result : report.results) {
        std::ranges::set_difference(result.requirements, known, std::inserter(unlisted, unlisted.end()));
        std::erase_if(result.requirements, [&](const std::string& id) { return !known.contains(id); });
    }
    return {unlisted.begin(), unlisted.end()};
}

/// The worst of its tests' verdicts.
std::string verdict_for(const Report& report, const Requirement& requirement, bool lacks_a_test) {
    if (requirement.tests.empty()) return "no test";
    for (const std::string_view verdict : {"failed", "not run", "unchecked"}) {
        const auto has_it = [&](std::size_t test) { return verdict_of(report.results[test]) == verdict; };
        if (std::ranges::any_of(requirement.tests, has_it) || (verdict == "not run" && lacks_a_test))
            return std::string(verdict);
    }
    return "passed";
}

bool earns(const TestResult& result) {
    return !result.has_failed && result.has_finished && !result.requirements.empty();
}

Traceability link(const Report& report, std::span<const ListedRequirement> listed, const Names& missing_tests) {
    Traceability trace{.by_point = std::vector<std::vector<std::size_t>>(report.points.size())};
    std::map<std::string, std::size_t> numbers;
    const auto add = [&](const std::string& id, const std::string& text) {
        if (numbers.emplace(id, numbers.size()).second) trace.requirements.push_back({id, text});
    };
    for (const ListedRequirement& requirement : listed) add(requirement.id, requirement.text);
    for (std::size_t test = 0; test < report.results.size(); ++test) {
        for (const std::string& id : report.results[test].requirements) {
            add(id, "");
            trace.requirements[numbers[id]].tests.push_back(test);
        }
    }
    std::vector<std::set<PointId>> executed(report.tests.size());
    for (const Measured& measured : report.evaluations) {
        if (earns(report.results[measured.sighting.test])) executed[measured.sighting.test].insert(measured.point);
    }
    for (std::size_t number = 0; number < trace.requirements.size(); ++number) {
        Requirement& requirement = trace.requirements[number];
        std::set<PointId> points;
        for (const std::size_t test : requirement.tests) points.insert(executed[test].begin(), executed[test].end());
        requirement.points.assign(points.begin(), points.end());
        for (const PointId point : points) trace.by_point[point].push_back(number);
        const bool lacks_a_test =
            number < listed.size() &&
            std::ranges::any_of(
                listed[number].tests,
                [&](const auto& name) { return std::ranges::binary_search(missing_tests, name); });
        requirement.verdict = verdict_for(report, requirement, lacks_a_test);
    }
    return trace;
}

Json requirement_json(const Report& report, const Requirement& requirement) {
    Json json{{"id", requirement.id},
              {"text", requirement.text},
              {"verdict", requirement.verdict},
              {"tests", Json::array()},
              {"decisions", Json::array()}};
    for (const std::size_t test : requirement.tests) json["tests"].push_back(report.tests[test].name);
    for (const PointId point : requirement.points) json["decisions"].push_back(report.points[point].id);
    return json;
}

Section describe(const Report& report, const Traceability& trace, const Tallies& own, const Names& unlisted,
                 const Names& missing_tests) {
    Json list = Json::array();
    std::map<std::string, Names> by_verdict;
    for (const Requirement& requirement : trace.requirements) {
        list.push_back(requirement_json(report, requirement));
        by_verdict[requirement.verdict].push_back(requirement.id);
    }
    Json untraced = Json::array();
    for (std::size_t id = 0; id < report.points.size(); ++id) {
        const Point& point = report.points[id];
        if (!trace.by_point[id].empty()) continue;
        untraced.push_back({{"id", point.id},
                            {"file", point.place.file},
                            {"line", point.place.line},
                            {"instance", point.instance},
                            {"text", point.text}});
    }
    const std::optional<double> share = percent(own.objectives.covered, own.objectives.total());
    Section section{"requirements", held({{"coverage",
                                           {{"conditions", own.conditions().covered},
                                            {"branches", own.branches().covered},
                                            {"covered_share", or_null(share)}}},
                                          {"list", list},
                                          {"without_tests", by_verdict["no test"]},
                                          {"decisions_without_requirement", untraced},
                                          {"unlisted_ids", unlisted},
                                          {"missing_tests", missing_tests}})};
    section.notes.push_back(
        {"trace",
         fmt::format("{:.1f}% covered by requirements-based tests alone: {} of {}, {} of {}", share.value_or(0),
                     own.conditions().covered, counted(own.conditions().total(), "condition"), own.branches().covered,
                     counted(own.branches().total(), "branch", "branches"))});
    section.notes.push_back({"", fmt::format("{} of {} passed", by_verdict["passed"].size(),
                                             counted(trace.requirements.size(), "requirement"))});
    const auto point_out = [&](std::string_view what, const Names& names) {
        if (!names.empty())
            section.notes.push_back({"", fmt::format("{}: {}", what, some_of(names, listed_names)), true});
    };
    for (const char* verdict : {"failed", "not run", "unchecked", "no test"}) point_out(verdict, by_verdict[verdict]);
    point_out("ids that the requirements do not list, and that earn nothing", unlisted);
    point_out("tests that the requirements name, and that are not here", missing_tests);
    if (!untraced.empty()) {
        section.notes.push_back(
            {"",
             counted(untraced.size(), "decision or case arm has", "decisions or case arms have") + " no requirement",
             true});
    }
    if (const std::size_t count = by_verdict["no test"].size(); count != 0)
        section.caveat = counted(count, "requirement has", "requirements have") + " no test";
    return section;
}

}  // namespace

void trace_requirements(Report& report, std::span<const ListedRequirement> listed) {
    const Names missing_tests = assign_by_name(report, listed);
    const Names unlisted = listed.empty() ? Names() : drop_unlisted(report, listed);
    const auto has_none = [](const TestResult& result) { return result.requirements.empty(); };
    if (listed.empty() && std::ranges::all_of(report.results, has_none)) return;

    const Pairs pairs = count(report, earns);
    Findings findings;
    explain_the_rest(pairs.holes(), findings, "");
    const Tallies own = tallies_of(report.by_requirements.emplace(pairs.conclude(findings)));
    const Traceability& trace = report.trace.emplace(link(report, listed, missing_tests));
    report.sections.push_back(describe(report, trace, own, unlisted, missing_tests));
}

}  // namespace hilt
