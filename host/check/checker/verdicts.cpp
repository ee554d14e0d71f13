// A pass must be repeated by simulation. A failure may have a cause outside the bundle, such as a board, and costs the
// run its coverage, so it need only be accounted for.

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "host/check/checker/evidence.hpp"
#include "host/check/checker/judgements.hpp"
#include "host/model/text/terminal.hpp"

namespace hilt::check {
namespace {

bool has_board_failed(const Evidence& evidence) {
    const Json& board = evidence.report.at("board");
    return !board.is_null() && !board.at("failure").is_null();
}

/// The names of the measured tests whose testbench or waveform ended in one of these ways.
std::set<Json> ended(const Evidence& evidence, std::initializer_list<const char*> ways) {
    std::set<Json> names;
    // A merged report has them under the names that they had in their runs.
    if (!evidence.runs.empty()) return names;
    for (const Json& entry : evidence.section("measure")) {
        if (std::ranges::count(ways, entry.at("end").get<std::string>()) != 0) names.insert(entry.at("test"));
    }
    return names;
}

std::set<Json> cut_short(const Evidence& evidence) {
    return ended(evidence, {"stopped", "truncated"});
}

/// The names of the tests that the report shows to have failed.
std::set<Json> accused(const Evidence& evidence) {
    std::set<Json> names;
    std::uint64_t mismatches = 0;
    for (const Json& mismatch : evidence.report.at("mismatches")) names.insert(mismatch.at("test"));
    std::set<Json> failed;
    for (const Json& failure : evidence.report.at("failures")) {
        failed.insert(failure.at("test"));
        mismatches += failure.at("mismatches").get<std::uint64_t>();
    }
    if (failed != names) evidence.reject("'failures' and 'mismatches' are not of the same tests");
    evidence.expect(evidence.report.at("summary"), {{"mismatches", mismatches}}, "the summary");
    names.merge(ended(evidence, {"failed"}));
    for (const Json& relation : evidence.section("relations")) {
        const Json& shrunk = relation.at("shrunk");
        if (!evidence.runs.empty() || !shrunk.contains("tests")) continue;
        names.insert(shrunk["tests"].begin(), shrunk["tests"].end());
    }
    for (const Json& property : evidence.section("properties")) {
        if (evidence.runs.empty() && property.at("status") == "refuted" && property.contains("failed_tests"))
            names.insert(property["failed_tests"].begin(), property["failed_tests"].end());
    }
    return names;
}

/// Returns why the test cannot have its verdict, if it cannot. A merged test must also have that of its runs.
std::string fault_of(const Evidence& evidence, std::size_t test, bool is_accused, bool is_cut, bool is_vouched) {
    const Json& entry = *evidence.test_entries[test];
    const Json& verdict = entry.at("verdict");
    const Replayed& replayed = evidence.replayed[test];
    const bool is_merged = !evidence.runs.empty();
    if (verdict == "failed") {
        if (replayed.mismatch.empty())
            evidence.not_checked("the failures of tests that meet the expected values in vectors.csv when simulated");
        return is_accused || is_merged ? "" : "the report lists no failure of it";
    }
    if (is_accused) return "the report lists a failure of it";
    if (verdict == "not run") return is_cut || has_board_failed(evidence) || is_merged ? "" : "nothing ended it early";
    if (is_cut) return "it did not reach its end";
    if (!replayed.mismatch.empty()) return replayed.mismatch;
    if (verdict == "unchecked") return entry.at("checked_bits") == 0 ? "" : "it has checked bits";
    if (verdict != "passed") return "there is no such verdict";
    if (is_vouched || (is_merged && entry.at("checked_bits") == 0)) return "";
    if (evidence.report.at("oracle") == "recorded") return "its expected values are the design's own";
    return replayed.compared_bits == 0 || entry.at("checked_bits") == 0 ? "it compares no output" : "";
}

void check_oracle(const Evidence& evidence) {
    const Json& report = evidence.report;
    std::uint64_t checked_bits = 0;
    for (const Json* entry : evidence.test_entries) checked_bits += entry->at("checked_bits").get<std::uint64_t>();
    // Sequences of classes are judged without being kept.
    if (report.at("classes").is_null())
        evidence.expect(report.at("summary"), {{"checked_bits", checked_bits}}, "the summary");
    if (!evidence.runs.empty()) return;
    const Json& oracle = report.at("oracle");
    const Json& command = report.at("command");
    const bool has_model = evidence.bundle.find("model") || !evidence.bundle.design.texts.empty();
    const bool generates = command == "mcdc" || command == "classes" || command == "relations";
    if (oracle == "model" ? !has_model : oracle == "vectors" ? generates : oracle != "recorded")
        evidence.reject(fmt::format("the oracle is said to be {}, and this run had none such", oracle.dump()));
    for (std::size_t test = 0; test < evidence.tests.size(); ++test) {
        const std::string name = fmt::format("test '{}'", evidence.tests[test].name);
        if (generates || command == "conform")
            evidence.expect(*evidence.test_entries[test], {{"generated", true}}, name);
        if (oracle == "vectors" && evidence.earns(test))
            evidence.expect(*evidence.test_entries[test], {{"checked_bits", evidence.replayed[test].compared_bits}},
                            name);
    }
}

const char* verdict_of_run(const Evidence& evidence, std::size_t failed_tests) {
    const auto has = [](const Json& list, const char* status) {
        return std::ranges::any_of(list, [&](const Json& entry) { return entry.at("status") == status; });
    };
    const auto says = [&](std::string Section::* what) {
        return std::ranges::any_of(evidence.bundle.sections,
                                   [&](const Section& each) { return !(each.*what).empty(); });
    };
    const auto a_run_is = [&](const char* verdict) {
        return std::ranges::any_of(evidence.runs,
                                   [&](const auto& run) { return run->report.at("summary").at("verdict") == verdict; });
    };
    const Json& report = evidence.report;
    const Json& relations = evidence.section("relations");
    if (failed_tests != 0 || says(&Section::failed) || a_run_is("failed") || has(relations, "violated") ||
        has(relations, "vacuous") || has(evidence.section("properties"), "refuted"))
        return "failed";
    const bool lacks_a_shard = !evidence.runs.empty() && !report.at("merge").at("missing_shards").is_null();
    if (has_board_failed(evidence) || lacks_a_shard || !cut_short(evidence).empty() || says(&Section::incomplete) ||
        a_run_is("incomplete"))
        return "incomplete";
    if (!evidence.runs.empty()) return a_run_is("passed") ? "passed" : "unchecked";
    const bool has_judged = report.at("oracle") != "recorded" && report.at("summary").at("checked_bits") != 0;
    return has_judged || says(&Section::passed) ? "passed" : "unchecked";
}

}  // namespace

std::string check_verdicts(Evidence& evidence) {
    const Judged judged = check_judgements(evidence);
    std::set<Json> names = accused(evidence);
    names.insert(judged.failed.begin(), judged.failed.end());
    const std::set<Json> cut = cut_short(evidence);
    std::map<std::string, std::size_t> counts;
    std::uint64_t steps = 0;
    for (std::size_t test = 0; test < evidence.tests.size(); ++test) {
        const std::string& name = evidence.tests[test].name;
        const std::string verdict = evidence.test_entries[test]->at("verdict");
        ++counts[verdict];
        steps += evidence.tests[test].steps;
        if (const std::string fault =
                fault_of(evidence, test, names.contains(name), cut.contains(name), judged.passed.contains(name));
            !fault.empty())
            evidence.reject(fmt::format("test '{}' has the verdict '{}', but {}", name, verdict, fault));
    }
    std::string line = fmt::format("{} of {} ran on the unmodified design", counted(evidence.tests.size(), "test"),
                                   counted(steps, "step"));
    for (const char* separator = ": "; const auto& [verdict, count] : counts)
        line += fmt::format("{}{} {}", std::exchange(separator, ", "), count, verdict);
    check_oracle(evidence);
    evidence.expect(evidence.report.at("summary"),
                    {{"failed_tests", counts["failed"]}, {"verdict", verdict_of_run(evidence, counts["failed"])}},
                    "the summary");
    return line;
}

}  // namespace hilt::check
