// The trace from requirements to tests to decisions, worked out again from vectors.csv and the bundled requirements.
// docs/guides/requirements.md has the rules.

#include <algorithm>
#include <array>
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

struct Listed {
    std::string text;
    Names tests;
};

/// The headings of the columns `id`, `text` and `tests`, as the manual lists them, with the best first.
constexpr std::array<std::string_view, 3> known_headings{
    ",id,requirementid,reqid,identifier,key,requirement,",
    ",text,requirementtext,objecttext,description,requirement,summary,title,",
    ",tests,test,testcases,testcase,verifiedby,"};

/// A row that may be the header, with the rows under it.
struct Heading {
    vectors::Record row;
    vectors::TableReader below;
    std::map<std::size_t, std::size_t> roles;  ///< By column, its place in `known_headings`. Empty without an id.
};

/// Cells take their roles in the order of the list, so that each role goes to its best heading and no cell has two.
std::map<std::size_t, std::size_t> roles_in(const vectors::Record& row) {
    std::set<std::array<std::size_t, 3>> offers;
    for (std::size_t column = 0; column < row.size(); ++column) {
        std::string letters;
        std::ranges::copy_if(lower_case(row[column].text), std::back_inserter(letters),
                             [](char c) { return c >= 'a' && c <= 'z'; });
        for (std::size_t role = 0; role < known_headings.size(); ++role) {
            const std::size_t rank = known_headings.at(role).find("," + letters + ",");
            if (rank != std::string_view::npos) offers.insert({role, rank, column});
        }
    }
    std::map<std::size_t, std::size_t> roles;
    std::size_t next_role = 0;
    for (const auto& [role, rank, column] : offers) {
        if (role >= next_role && (role == 0 || !roles.empty()) && roles.emplace(column, role).second)
            next_role = role + 1;
    }
    return roles;
}

/// The rows under the first header that has the most of the three columns.
std::map<std::string, Listed> read_listed(const Evidence& evidence) {
    if (!evidence.bundle.find("requirements")) return {};
    const std::string content = read_text(evidence.file("requirements"));
    Heading best{{}, {"", ','}};
    for (const char delimiter : vectors::possible_delimiters(content)) {
        Heading next{{}, {content, delimiter}};
        for (int left = 100; left > 0; --left) {
            next.row = next.below.next().value_or(vectors::Record());
            next.roles = roles_in(next.row);
            if (next.roles.size() > best.roles.size()) best = next;
        }
    }
    std::map<std::string, Listed> listed;
    while (const std::optional<vectors::Record> row = best.below.next()) {
        if (std::ranges::equal(*row, best.row, {}, &vectors::Cell::text, &vectors::Cell::text)) continue;
        std::array<std::string, known_headings.size()> cells;
        for (const auto& [column, role] : best.roles) {
            if (column < row->size()) cells.at(role) = vectors::unguard_text((*row)[column].text);
        }
        const auto& [id, text, tests] = cells;
        listed[id] = {text, split_ids(tests)};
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
