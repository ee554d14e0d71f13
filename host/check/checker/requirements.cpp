// The trace from requirements to tests to decisions, worked out again from vectors.csv and the bundled requirements.
// docs/guides/requirements.md has the rules.

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "host/check/checker/evidence.hpp"
#include "host/model/text/names.hpp"
#include "host/model/text/table.hpp"
#include "host/model/text/terminal.hpp"
#include "host/model/vectors/vector_file.hpp"

namespace hilt::check {
namespace {

using Names = std::set<std::string>;
using Headings = std::initializer_list<std::string_view>;

struct Listed {
    std::string text;
    Names tests;
};

std::optional<std::size_t> column(const vectors::Record& header, Headings names,
                                  std::optional<std::size_t> taken = {}) {
    for (const std::string_view name : names) {
        for (std::size_t i = 0; i < header.size(); ++i) {
            std::string heading = lower_case(header[i].text);
            std::erase_if(heading, [](char c) { return c < 'a' || c > 'z'; });
            if (heading == name && i != taken) return i;
        }
    }
    return std::nullopt;
}

/// The rows under the first header that has the most of the three columns.
std::map<std::string, Listed> read_listed(const Evidence& evidence) {
    std::map<std::string, Listed> listed;
    if (!evidence.bundle.find("requirements")) return listed;
    const std::string content = read_text(evidence.file("requirements"));
    int most = 0;
    for (const char delimiter : vectors::possible_delimiters(content)) {
        vectors::TableReader table(content, delimiter);
        for (int rows = 0; rows < 100; ++rows) {
            const vectors::Record header = table.next().value_or(vectors::Record());
            const auto id = column(header, {"id", "requirementid", "reqid", "identifier", "key", "requirement"});
            const auto text =
                column(header,
                       {"text", "requirementtext", "objecttext", "description", "requirement", "summary", "title"}, id);
            const auto tests = column(header, {"tests", "test", "testcases", "testcase", "verifiedby"});
            const int columns = 1 + (text ? 1 : 0) + (tests ? 1 : 0);
            if (!id || columns <= most) continue;
            most = columns;
            listed.clear();
            for (vectors::TableReader rest = table; const std::optional<vectors::Record> row = rest.next();) {
                if (std::ranges::equal(*row, header, {}, &vectors::Cell::text, &vectors::Cell::text)) continue;
                const auto cell = [&](std::optional<std::size_t> index) {
                    return std::string(index && *index < row->size() ? vectors::unguard_text((*row)[*index].text) : "");
                };
                listed[cell(id)] = {cell(text), split_ids(cell(tests))};
            }
        }
    }
    return listed;
}

/// What a test is called in the file of requirements. A generated one cannot be named there.
Names names_of(const Evidence& evidence, std::size_t test) {
    if (evidence.test_entries[test]->at("generated") == true) return {};
    const std::string& name = evidence.tests[test].name;
    const std::size_t mark = name.find_last_not_of("0123456789");
    if (evidence.runs.empty() || mark >= name.size() - 1 || name[mark] != '~') return {name};
    return {name, name.substr(0, mark)};
}

struct Traced {
    std::set<std::size_t> tests;
    bool lacks_a_test = false;
};

std::map<std::string, Traced> trace(const Evidence& evidence, const std::map<std::string, Listed>& listed) {
    std::map<std::string, Traced> traced;
    std::map<std::string, std::set<std::size_t>> named;
    for (std::size_t test = 0; test < evidence.tests.size(); ++test) {
        for (const std::string& name : names_of(evidence, test)) named[name].insert(test);
        for (const std::string& id : evidence.tests[test].requirements) {
            if (listed.empty() || listed.contains(id)) traced[id].tests.insert(test);
        }
    }
    for (const auto& [id, requirement] : listed) {
        Traced& own = traced[id];
        for (const std::string& name : requirement.tests) {
            own.tests.insert(named[name].begin(), named[name].end());
            own.lacks_a_test = own.lacks_a_test || named[name].empty();
        }
    }
    return traced;
}

const char* verdict_of(const Evidence& evidence, const Traced& traced) {
    const auto has = [&](const char* verdict) {
        return std::ranges::any_of(
            traced.tests, [&](std::size_t test) { return evidence.test_entries[test]->at("verdict") == verdict; });
    };
    if (traced.tests.empty()) return "no test";
    if (has("failed")) return "failed";
    if (has("not run") || traced.lacks_a_test) return "not run";
    return has("unchecked") ? "unchecked" : "passed";
}

/// The order of a list claims nothing.
void expect_set(const Evidence& evidence, const Json& object, const char* key, const Names& names,
                const std::string& what) {
    evidence.expect({{key, object.at(key).get<Names>()}}, {{key, names}}, what);
}

std::string check_totals(const Evidence& evidence, const Json& totals) {
    const auto count = [&](const char* key) {
        return static_cast<std::size_t>(std::ranges::count_if(
            evidence.objectives, [&](const Objective& objective) { return objective.entry->contains(key); }));
    };
    const std::size_t pairs = count("requirement_pair");
    const std::size_t taken = count("requirement_taken");
    evidence.expect(totals,
                    {{"conditions", pairs},
                     {"branches", taken},
                     {"covered_share", share(pairs + taken, evidence.objectives.size())}},
                    "the requirements' coverage");
    return fmt::format("{} and {}", counted(pairs, "condition"), counted(taken, "branch", "branches"));
}

}  // namespace

std::string check_requirements(Evidence& evidence) {
    const std::map<std::string, Listed> listed = read_listed(evidence);
    const std::map<std::string, Traced> traced = trace(evidence, listed);
    const std::vector<Point>& points = evidence.design->table.points;
    std::vector<Names> of_test(evidence.tests.size());
    for (const auto& [id, own] : traced) {
        for (const std::size_t test : own.tests) of_test[test].insert(id);
    }
    for (std::size_t test = 0; test < of_test.size(); ++test)
        expect_set(evidence, *evidence.test_entries[test], "requirements", of_test[test],
                   fmt::format("test '{}'", evidence.tests[test].name));
    const Json& section = evidence.section("requirements");
    if (traced.empty() && section.is_null()) return "";

    std::map<std::string, Names> executed;  // By requirement.
    std::map<std::string, Names> of_point;
    for (const Evaluated& row : evidence.evaluations) {
        if (!evidence.earns(row.test)) continue;
        for (const std::string& id : of_test[row.test]) {
            executed[id].insert(points[row.evaluation.point].id);
            of_point[points[row.evaluation.point].id].insert(id);
        }
    }
    Names reported;
    Names without_tests;
    for (const Json& entry : evidence.report.at("requirements").at("list")) {
        const std::string id = entry.at("id");
        const std::string what = fmt::format("requirement '{}'", id);
        if (!traced.contains(id) || !reported.insert(id).second) {
            evidence.reject(what + " is not among the bundle's, or is listed twice");
            continue;
        }
        Names tests;
        for (const std::size_t test : traced.at(id).tests) tests.insert(evidence.tests[test].name);
        if (tests.empty()) without_tests.insert(id);
        evidence.expect(
            entry,
            {{"verdict", verdict_of(evidence, traced.at(id))}, {"text", listed.empty() ? "" : listed.at(id).text}},
            what);
        expect_set(evidence, entry, "tests", tests, what);
        expect_set(evidence, entry, "decisions", executed[id], what);
    }
    for (const auto& [id, own] : traced) {
        if (!reported.contains(id)) evidence.reject(fmt::format("the report leaves out requirement '{}'", id));
    }
    expect_set(evidence, section, "without_tests", without_tests, "the requirements");
    for (const char* list : {"decisions", "branches"}) {
        for (const Json& entry : evidence.report.at(list)) {
            if (entry.contains("requirements"))
                expect_set(evidence, entry, "requirements", of_point[entry.at("id")], "decision " + entry["id"].dump());
        }
    }
    std::multiset<Json> untraced;
    for (const Json& entry : section.at("decisions_without_requirement")) untraced.insert(entry.at("id"));
    for (const Point& point : points) {
        if (of_point[point.id].empty() != untraced.contains(point.id))
            evidence.reject(point.place, "'decisions_without_requirement' is wrong about this decision");
    }
    return fmt::format("{} traced as reported; those tests alone cover {}",
                       counted(traced.size(), "requirement is", "requirements are"),
                       check_totals(evidence, section.at("coverage")));
}

}  // namespace hilt::check
