#include "host/check/checker/judgements.hpp"

#include <algorithm>
#include <map>
#include <sstream>
#include <stdexcept>

#include <boost/regex.hpp>
#include <fmt/format.h>
#include <pugixml.hpp>

#include "hil/core/encoding.hpp"

namespace hilt::check {
namespace {

/// What the witnesses of one test say.
struct Witnesses {
    bool any_passes = false;
    bool any_withholds = false;  ///< A pass pattern that no line matches, or a skipped case.
    bool any_fails = false;
};

/// The text of the log with this hash, if the bundle holds all of it.
std::optional<std::string> log_with(const Bundle& bundle, const Json& hash) {
    for (const BundledFile& file : bundle.files) {
        if (file.name.empty() || hash != file.sha256) continue;
        const std::string bytes = read_file(bundle.folder / file.name);
        return as_text(bytes).value_or(bytes);
    }
    return std::nullopt;
}

/// The number of the first line that the pattern matches, or null. A pass is no line of a simulator's own.
Json first_match(const std::string& log, const Json& pattern, bool is_pass) {
    static const boost::regex colours(R"(\x1b\[[0-9;]*[A-Za-z])");
    static const boost::regex of_simulator(
        R"(^((VCD|FST|LXT2?) (info|warning): |(WARNING|INFO): \S+:\d+: \$|\S+:\d+: \$(finish|stop) called at )"
        R"(|- (\S*:\d+: Verilog \$|Verilator: |S i m u l a t i o n )|# (vsim|vlog|vcom|do|Loading|Compiling|-- Compiling) )"
        R"(|(# )?\*\* Note: \$(finish|stop)|\$finish called |(Command|Parsing design file|Loading snapshot)[: ]))");
    if (pattern.is_null()) return nullptr;
    try {
        const boost::regex wanted(pattern.get<std::string>());
        if (boost::regex_search(std::string(), wanted)) return 1;
        std::istringstream lines(log);
        std::uint64_t number = 0;
        for (std::string line; std::getline(lines, line);) {
            ++number;
            if (line.ends_with('\r')) line.pop_back();
            line = boost::regex_replace(line, colours, "");
            if (boost::regex_search(line, wanted) && !(is_pass && boost::regex_search(line, of_simulator)))
                return number;
        }
    } catch (const std::runtime_error&) {
        throw std::out_of_range("the pattern of a judgement cannot be matched");
    }
    return nullptr;
}

void hear_log(const Evidence& evidence, const Json& log, const std::string& test, Witnesses& heard) {
    const Json& pass = log.at("pass");
    heard.any_fails = !log.at("failure").is_null();
    if (!log.at("pass_pattern").is_null()) (pass.is_null() ? heard.any_withholds : heard.any_passes) = true;
    if (log.at("pass_pattern").is_null() && log.at("fail_pattern").is_null()) return;
    const std::optional<std::string> text = log_with(evidence.bundle, log.at("sha256"));
    if (!text) {
        if (!pass.is_null()) evidence.not_checked("the patterns in logs that are too long for the bundle to hold");
        return;
    }
    if (first_match(*text, log["pass_pattern"], true) != (pass.is_null() ? pass : pass.at("line")))
        evidence.reject(fmt::format("the log of test {} does not match its pass pattern as the report says", test));
    if (!heard.any_fails && !text->empty() && !first_match(*text, log["fail_pattern"], false).is_null())
        evidence.reject(fmt::format("the log of test {} matches its fail pattern", test));
}

/// By file, class and name: the statuses of the cases in the bundle's JUnit files.
std::multimap<Json, std::string> bundled_cases(const Bundle& bundle) {
    std::multimap<Json, std::string> cases;
    for (const BundledFile& file : bundle.files) {
        if (file.role != "verdicts" || file.name.empty()) continue;
        pugi::xml_document document;
        if (!document.load_string(read_text(bundle.folder / file.name).c_str())) continue;
        for (const pugi::xpath_node& suite : document.select_nodes("//testsuite")) {
            const auto has = [](const pugi::xpath_node& found, const char* query) {
                return !found.node().select_node(query).node().empty();
            };
            const bool is_spoilt = has(suite,
                                       "failure | error | self::*[(@failures > 0 or @errors > 0) and "
                                       "not(testcase/failure | testcase/error)]");
            for (const pugi::xpath_node& found : suite.node().select_nodes("testcase")) {
                const bool has_run = !has(found, "skipped | self::*[@status != 'run' and @status != 'passed']");
                cases.emplace(Json::array({file.given, found.node().attribute("classname").value(),
                                           found.node().attribute("name").value()}),
                              is_spoilt || has(found, "failure | error") ? "failed"
                              : has_run                                  ? "passed"
                                                                         : "skipped");
            }
        }
    }
    return cases;
}

void hear_cases(const Evidence& evidence, const Json& listed, const std::multimap<Json, std::string>& cases,
                Witnesses& heard) {
    for (const Json& each : listed) {
        const auto [first, last] =
            cases.equal_range(Json::array({each.at("file"), each.at("classname"), each.at("name")}));
        if (std::none_of(first, last, [&](const auto& found) { return each.at("status") == found.second; }))
            evidence.reject(fmt::format("the JUnit file has no such case: {}", each.dump()));
        for (auto found = first; found != last; ++found)
            (found->second == "passed"   ? heard.any_passes
             : found->second == "failed" ? heard.any_fails
                                         : heard.any_withholds) = true;
    }
}

}  // namespace

Judged check_judgements(const Evidence& evidence) {
    Judged judged;
    if (!evidence.runs.empty()) return judged;
    const std::multimap<Json, std::string> cases = bundled_cases(evidence.bundle);
    for (const Json& entry : evidence.section("measure")) {
        if (!entry.contains("judgement")) continue;
        const Json& judgement = entry["judgement"];
        const std::string test = entry.at("test").dump();
        Witnesses heard;
        if (!judgement.at("log").is_null()) hear_log(evidence, judgement["log"], test, heard);
        hear_cases(evidence, judgement.at("cases"), cases, heard);
        const Json& verdict = judgement.at("verdict");
        const bool holds = verdict == "passed"   ? heard.any_passes && !heard.any_withholds && !heard.any_fails
                           : verdict == "failed" ? heard.any_fails || heard.any_withholds
                                                 : verdict == "unchecked" && !heard.any_fails;
        if (!holds) evidence.reject(fmt::format("its log and its cases do not make test {} {}", test, verdict.dump()));
        if (verdict == "failed") judged.failed.insert(entry["test"]);
        if (verdict != "passed") continue;
        judged.passed.insert(entry["test"]);
        evidence.not_checked("that a log or a JUnit case is of its test's simulation, and what the testbench checked");
    }
    for (const Section& section : evidence.bundle.sections) {
        if (section.key == "measure" && !section.passed.empty() && judged.passed.size() != evidence.tests.size())
            evidence.reject("bundle.json says that all tests passed their own checks, and the report does not");
    }
    return judged;
}

}  // namespace hilt::check
