// A report from before these lists were kept has neither key, and makes no such claim.

#include "host/check/checker/gaps.hpp"

#include <algorithm>
#include <functional>
#include <set>

#include <fmt/format.h>

#include "host/model/text/terminal.hpp"

namespace hilt::check {
namespace {

bool is_or_has_run(const Evidence& evidence, const std::function<bool(const Evidence&)>& is_so) {
    if (evidence.runs.empty()) return is_so(evidence);
    return std::ranges::any_of(evidence.runs, [&](const auto& run) { return is_so(*run); });
}

void check_unrun_assertions(const Evidence& evidence) {
    const auto removes_them = [](const Evidence& run) {
        return std::ranges::count(run.bundle.files, "testbench", &BundledFile::role) == 0;
    };
    if (evidence.section("assertions").is_null() || !is_or_has_run(evidence, removes_them)) return;
    std::set<Json> listed;
    for (const Json& entry : evidence.section("assertions")) {
        if (entry.at("status") == "not checked") listed.insert(entry.at("line"));
    }
    // A text may differ, since a bundle has no file that only a simulator includes.
    for (const UnrunAssertion& assertion : evidence.design->table.omissions.assertions) {
        if (!listed.contains(assertion.place.line))
            evidence.reject(assertion.place, "nothing ran this assertion, and the report does not say so");
    }
}

void check_unchecked_outputs(const Evidence& evidence) {
    if (evidence.section("unchecked_outputs").is_null()) return;
    const auto checks_elsewhere = [](const Evidence& run) {
        const Json& command = run.report.at("command");
        // A recorded row that fails is kept, in place of a model's values for its step.
        const auto is_of_recording = [](const Json& mismatch) { return mismatch.at("source") == "recording"; };
        if (run.report.at("oracle") == "model" && std::ranges::any_of(run.report.at("mismatches"), is_of_recording))
            return true;
        return command == "classes" || command == "relations" || command == "measure";
    };
    if (is_or_has_run(evidence, checks_elsewhere)) {
        evidence.not_checked("which outputs were checked: vectors.csv does not have all the checks");
        return;
    }
    const Interface& interface = evidence.design->interface;
    Bits expected(interface.output_width());
    for (const StoredTest& test : evidence.tests) expected = expected | test.judged;
    std::set<Json> listed;
    for (const Json& entry : evidence.section("unchecked_outputs")) listed.insert(entry.at("port"));
    for (const Port& port : interface.outputs) {
        if (!expected.slice(port.offset, port.width).all() && !listed.contains(as_reported(port.name)))
            evidence.reject(
                fmt::format("no test checks all of the output '{}', and the report does not say so", port.name));
    }
}

}  // namespace

std::string check_gaps(Evidence& evidence) {
    check_unrun_assertions(evidence);
    check_unchecked_outputs(evidence);
    const std::size_t assertions = evidence.section("assertions").size();
    if (assertions != 0) evidence.not_checked(counted(assertions, "assertion") + " of the design, which nothing ran");
    return "";
}

}  // namespace hilt::check
