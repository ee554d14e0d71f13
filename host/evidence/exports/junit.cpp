#include <map>

#include "host/evidence/exports/exports.hpp"
#include "host/evidence/exports/verdict.hpp"
#include "host/evidence/exports/xml.hpp"
#include "host/evidence/report/gaps.hpp"

namespace hilt {
namespace {

struct Case {
    std::string group;
    std::string name;
    CheckOutcome verdict;
    std::string detail;
};

Case failed_case(const Failure& failure) {
    const Mismatch& first = failure.mismatches.at(0);
    Case failed{"tests", first.test, {Checks::failed, describe(first)}};
    for (const Mismatch& mismatch : failure.mismatches) failed.detail += describe(mismatch) + "\n";
    return failed;
}

CheckOutcome without_mismatch(const TestResult& result) {
    if (result.has_failed) return {Checks::failed, "a check other than that of its outputs failed"};
    if (!result.has_finished) return {Checks::unchecked, "the run ended early"};
    if (result.checked_bits == 0 && !result.is_vouched) return {Checks::unchecked, "no output of this test was judged"};
    return {Checks::passed};
}

std::vector<Case> test_cases(const Report& report) {
    std::vector<Case> cases;
    std::map<std::string, std::size_t> positions;
    for (const Test& test : report.tests) {
        positions.emplace(test.name, cases.size());
        cases.push_back({"tests", test.name, without_mismatch(report.results.at(cases.size()))});
    }
    for (const Failure& failure : report.failures) {
        Case failed = failed_case(failure);
        const auto [position, is_new] = positions.emplace(failed.name, cases.size());
        if (is_new) cases.emplace_back();
        cases[position->second] = std::move(failed);
    }
    return cases;
}

std::optional<CheckOutcome> section_verdict(const Report& report, const Section& section) {
    if (!section.failed.empty()) return CheckOutcome{Checks::failed, section.failed};
    if (!section.incomplete.empty()) return CheckOutcome{Checks::incomplete, section.incomplete};
    if (!section.caveat.empty()) return CheckOutcome{Checks::unchecked, section.caveat};
    if (section.passed.empty()) return std::nullopt;
    if (report.ended_early()) return CheckOutcome{Checks::unchecked, "the run ended early"};
    return CheckOutcome{Checks::passed, section.passed};
}

const char* element_for(Checks checks) {
    return checks == Checks::failed ? "failure" : checks == Checks::incomplete ? "error" : "skipped";
}

/// Few servers show a suite's properties, and all show its name.
pugi::xml_node add_suite(pugi::xml_node root, const Report& report) {
    const bool is_virtual = report.target.is_virtual;
    const pugi::xml_node suite =
        add_element(root, "testsuite", {{"name", report.interface.top + (is_virtual ? " (virtual board)" : "")}});
    const pugi::xml_node properties = add_element(suite, "properties");
    const auto add = [&](const char* name, const std::string& value) {
        add_element(properties, "property", {{"name", name}, {"value", value}});
    };
    add("run", report.run);
    add("target", report.target.kind);
    if (report.board) add("board", report.board->name);
    add("virtual", is_virtual ? "true" : "false");
    return suite;
}

}  // namespace

Attachment to_junit(const Report& report, std::optional<double> fail_under) {
    std::vector<Case> cases = test_cases(report);
    for (const Section& section : report.sections) {
        const std::optional<CheckOutcome> verdict = section_verdict(report, section);
        if (!verdict || is_gap_section(section)) continue;
        cases.push_back({"checks", section.key, *verdict});
        for (const std::string& line : section.lines) cases.back().detail += line + "\n";
    }
    cases.push_back({"checks", "verdict", run_verdict(report, fail_under)});

    pugi::xml_document document;
    const pugi::xml_node root = add_element(document, "testsuites", {{"name", "hilt " + report.command}});
    const pugi::xml_node suite = add_suite(root, report);
    std::map<Checks, std::size_t> counts;
    for (const auto& [group, name, verdict, detail] : cases) {
        ++counts[verdict.checks];
        const pugi::xml_node node =
            add_element(suite, "testcase", {{"classname", report.interface.top + "." + group}, {"name", name}});
        if (verdict.checks != Checks::passed) {
            add_element(node, element_for(verdict.checks), {{"message", verdict.reason}}, detail);
        } else if (!verdict.reason.empty()) {
            add_element(node, "system-out", {}, verdict.reason);
        }
    }
    for (const pugi::xml_node node : {root, suite}) {
        add_attributes(node, {{"tests", std::to_string(cases.size())},
                              {"failures", std::to_string(counts[Checks::failed])},
                              {"errors", std::to_string(counts[Checks::incomplete])}});
    }
    add_attributes(suite, {{"skipped", std::to_string(counts[Checks::unchecked])}});
    return {"junit", ".xml", to_xml(document)};
}

}  // namespace hilt
