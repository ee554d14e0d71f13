// A merged report may lose no test and no failure of its runs, and may add none.

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "host/check/checker/evidence.hpp"
#include "host/model/text/terminal.hpp"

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

/// Each merged entry is one of a run's. Shards' entries for one property become one, which may lose no status but
/// `unknown`.
void check_properties(const Evidence& whole) {
    const auto bare = [](Json entry) {
        entry.erase("failed_tests");
        return entry;
    };
    const auto claim = [](const Json& entry, const Json& status) {
        return Json::array({entry.at("kind"), entry.at("name"), entry.at("line"), entry.at("column"), status});
    };
    std::set<Json> merged;
    std::set<Json> claims;
    for (const Json& entry : whole.section("properties")) {
        merged.insert(bare(entry));
        claims.insert({claim(entry, entry.at("status")), claim(entry, "unknown")});
    }
    bool has_all = true;
    for (const auto& run : whole.runs) {
        for (const Json& entry : run->section("properties")) {
            merged.erase(bare(entry));
            has_all = has_all && claims.contains(claim(entry, entry.at("status")));
        }
    }
    if (!has_all || !merged.empty()) whole.reject("'properties' does not have just the entries of the merged runs");
}

void check_shards(const Evidence& whole) {
    std::map<Json, std::set<Json>> jobs;
    for (const auto& run : whole.runs) {
        if (const Json& shard = run->report.at("shard"); !shard.is_null())
            jobs[Json::array({shard.at("count"), shard.at("suite"), run->report.at("command")})].insert(
                shard.at("index"));
    }
    const bool has_all = std::ranges::all_of(jobs, [](const auto& job) { return job.first[0] == job.second.size(); });
    if (!has_all && whole.report.at("merge").at("missing_shards").is_null())
        whole.reject("a shard is missing, and the report does not say so");
}

/// The merged test that a run's test became. A merge numbers different tests of one name, as `NAME~2`.
std::optional<std::size_t> merged_test(const Evidence& whole, const Evidence& run, const StoredTest& test) {
    for (auto next = whole.test_numbers.lower_bound(test.name);
         next != whole.test_numbers.end() && next->first.starts_with(test.name);) {
        const auto& [name, index] = *next;
        const Json& runs = whole.test_entries[index]->at("runs");
        if (std::count(runs.begin(), runs.end(), run.bundle.run) != 0 &&
            (name == test.name || (name.starts_with(test.name + '~') && !run.test_numbers.contains(name))) &&
            whole.tests[index].has_rows_of(test))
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
    std::map<std::tuple<std::size_t, std::uint64_t, Evaluation, bool>, Evaluated*> rows;
    for (Evaluated& row : evidence.evaluations)
        rows.emplace(std::tuple(row.test, row.step, row.evaluation, row.can_pair), &row);
    for (const auto& run : evidence.runs) {
        check_entry(evidence, *run);
        for (std::size_t test = 0; test < run->tests.size(); ++test) {
            if (const std::optional<std::size_t> index = merged_test(evidence, *run, run->tests[test])) {
                origins[*index].push_back(run->test_entries[test]);
                if (run->test_entries[test]->at("verdict") == "not run") continue;
                for (const Evaluated& own : std::ranges::equal_range(run->evaluations, test, {}, &Evaluated::test)) {
                    const auto row = rows.find({*index, own.step, own.evaluation, own.can_pair});
                    if (row != rows.end()) row->second->runs.insert(run->bundle.run);
                }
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
    for (const auto& [key, row] : rows) {
        if (row->runs.empty())
            evidence.reject({evidence.file("evaluations").string(), row->line},
                            "no merged run measured this evaluation");
    }
    check_shards(evidence);
    check_properties(evidence);
    check_united(evidence, "relations");
    check_united(evidence, "measure");
    evidence.not_checked("the statuses in the reports of the merged runs: those of the merged report count");
    return counted(evidence.runs.size(), "merged run holds", "merged runs hold") +
           ", and the report has all the tests and verdicts";
}

}  // namespace hilt::check
