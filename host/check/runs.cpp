// A merged report may lose no test and no failure of its runs, and may add none.

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "host/check/evidence.hpp"
#include "host/evidence/terminal.hpp"

namespace hilt::check {
namespace {

void check_entry(const Evidence& whole, const Evidence& run) {
    const std::string what = "run " + run.bundle.run;
    if (run.bundle.design_hash != whole.bundle.design_hash) whole.reject(what + " is of another design");
    run.expect(run.report, {{"criterion", whole.report.at("criterion")}}, "this merged run");
    const Json& entries = whole.report.at("runs");
    const auto entry = std::ranges::find_if(entries, [&](const Json& each) { return each.at("id") == run.bundle.run; });
    if (entry == entries.end()) {
        whole.reject("the report leaves out " + what);
        return;
    }
    for (const char* key : {"command", "shard", "target", "oracle"})
        whole.expect(*entry, {{key, run.report.at(key)}}, what);
    for (const char* key : {"tests", "steps", "checked_bits", "verdict"})
        whole.expect(*entry, {{key, run.report.at("summary").at(key)}}, what);
    if (run.report.at("target").at("virtual") == true)
        whole.expect(whole.report.at("target"), {{"virtual", true}}, "the target");
}

/// Each entry of the merged list is one of a run's, and the other way round.
void check_united(const Evidence& whole, const char* key) {
    std::set<Json> of_runs;
    for (const auto& run : whole.runs) of_runs.insert(run->section(key).begin(), run->section(key).end());
    if (of_runs != std::set<Json>(whole.section(key).begin(), whole.section(key).end()))
        whole.reject(fmt::format("'{}' does not have just the entries of the merged runs", key));
}

/// The merged test that a run's test became. A merge numbers different tests of one name, as `NAME~2`.
std::optional<std::size_t> merged_test(const Evidence& whole, const Evidence& run, const Test& test) {
    for (auto next = whole.test_numbers.lower_bound(test.name);
         next != whole.test_numbers.end() && next->first.starts_with(test.name);) {
        const auto& [name, index] = *next;
        const Json& runs = whole.test_entries[index]->at("runs");
        if (whole.tests[index].rows == test.rows && std::count(runs.begin(), runs.end(), run.bundle.run) != 0 &&
            (name == test.name || (name.starts_with(test.name + '~') && !run.test_numbers.contains(name))))
            return index;
        next = name < test.name + '~' ? whole.test_numbers.lower_bound(test.name + '~') : std::next(next);
    }
    return std::nullopt;
}

}  // namespace

std::string check_runs(Evidence& evidence) {
    if (evidence.section("runs").size() != evidence.runs.size())
        evidence.reject("'runs' and bundle.json list different runs");
    if (evidence.runs.empty()) return "";
    std::vector<std::vector<const Json*>> origins(evidence.tests.size());
    for (const auto& run : evidence.runs) {
        check_entry(evidence, *run);
        for (std::size_t test = 0; test < run->tests.size(); ++test) {
            if (const std::optional<std::size_t> index = merged_test(evidence, *run, run->tests[test])) {
                origins[*index].push_back(run->test_entries[test]);
            } else {
                evidence.reject(
                    fmt::format("test '{}' of run {} is missing or changed", run->tests[test].name, run->bundle.run));
            }
        }
    }
    for (std::size_t test = 0; test < evidence.tests.size(); ++test) {
        const std::string what = fmt::format("test '{}'", evidence.tests[test].name);
        const auto has = [&](const char* key, const Json& value) {
            return std::ranges::any_of(origins[test], [&](const Json* origin) { return origin->at(key) == value; });
        };
        if (origins[test].empty() || origins[test].size() != evidence.test_entries[test]->at("runs").size())
            evidence.reject(what + " is not in the runs that it names");
        const char* verdict = "not run";
        for (const char* stronger : {"unchecked", "passed", "failed"})
            verdict = has("verdict", stronger) ? stronger : verdict;
        evidence.expect(*evidence.test_entries[test], {{"verdict", verdict}, {"generated", has("generated", true)}},
                        what);
    }
    check_united(evidence, "properties");
    check_united(evidence, "relations");
    evidence.not_checked("the statuses in the reports of the merged runs: those of the merged report count");
    return counted(evidence.runs.size(), "merged run holds", "merged runs hold") +
           ", and the report has all the tests and verdicts";
}

}  // namespace hilt::check
