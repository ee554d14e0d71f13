#include "host/run/testbench/junit_cases.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>
#include <pugixml.hpp>

#include "hil/core/error.hpp"
#include "host/model/text/terminal.hpp"
#include "host/model/text/utf8.hpp"

namespace hilt::measure {
namespace {

using Cases = std::vector<JunitCase>;

constexpr const char* junit_hint = "give cocotb's results.xml, or the file of VUnit's --xunit-xml";

struct JunitFile {
    Cases cases;
    /// cocotb runs all cases in one simulation. VUnit, whose root is one suite, has a simulation for each.
    bool is_one_simulation = false;
};

JunitCase::Status status_of(pugi::xml_node node) {
    if (!node.child("failure").empty() || !node.child("error").empty()) return JunitCase::Status::failed;
    // Other writers have an attribute for it.
    const std::string_view status = node.attribute("status").as_string("run");
    const bool has_run = node.child("skipped").empty() && (status == "run" || status == "passed");
    return has_run ? JunitCase::Status::passed : JunitCase::Status::skipped;
}

Cases cases_of(pugi::xml_node suite, const fs::path& file) {
    using enum JunitCase::Status;
    Cases cases;
    for (const pugi::xml_node node : suite.children("testcase"))
        cases.push_back({file, node.attribute("classname").value(), node.attribute("name").value(), status_of(node)});
    // A failure that a suite has and gives to none of its cases may be that of any.
    const bool counts_one = suite.attribute("failures").as_uint() != 0 || suite.attribute("errors").as_uint() != 0;
    if (status_of(suite) == failed || (counts_one && std::ranges::count(cases, failed, &JunitCase::status) == 0)) {
        for (JunitCase& each : cases) each.status = failed;
    }
    return cases;
}

JunitFile read_junit(const fs::path& file) {
    const std::string text = read_text(file);
    pugi::xml_document document;
    const pugi::xml_parse_result parsed =
        document.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
    if (!parsed) {
        const std::string_view before = std::string_view(text).substr(0, static_cast<std::size_t>(parsed.offset));
        throw input_error("bad-xml"_name,
                          {file.string(), static_cast<std::size_t>(std::ranges::count(before, '\n')) + 1},
                          fmt::format("this is not whole XML: {}", parsed.description()), junit_hint);
    }
    const std::string_view root = document.document_element().name();
    JunitFile result{.is_one_simulation = root == "testsuites"};
    if (root != "testsuites" && root != "testsuite")
        throw input_error("not-junit"_name, {file.string()}, "this is no JUnit file", junit_hint);
    for (const pugi::xpath_node& suite : document.select_nodes("//testsuite"))
        std::ranges::move(cases_of(suite.node(), file), std::back_inserter(result.cases));
    if (result.cases.empty())
        throw input_error("no-tests"_name, {file.string()}, "this lists no test case",
                          "check that the tests were found and run");
    return result;
}

/// VUnit's folder for a case has this name, `_` and a hash.
std::string folder_name(std::string_view name) {
    std::string folder;
    for (const std::string& letter : characters_of(name))
        folder += letter.size() > 1 || letter.find_first_of(" <>\"|:*%?\\/#&;()") == 0 ? "_" : letter;
    return folder;
}

/// What a waveform's path says of its cases: a folder of VUnit's, else its own name.
std::string label_of(const fs::path& waveform) {
    constexpr std::size_t hash_size = 40;
    for (const fs::path& part : fs::absolute(waveform).lexically_normal().parent_path()) {
        const std::string name = part.string();
        const std::size_t mark = name.find_last_not_of("0123456789abcdef");
        if (mark != std::string::npos && name[mark] == '_' && name.size() - mark == hash_size + 1 &&
            name.find('.') != std::string::npos)
            return name.substr(0, mark);
    }
    return waveform.stem().string();
}

std::set<std::string> labels_of(const JunitCase& each) {
    return {each.name, each.full_name(), folder_name(each.full_name()), each.classname,
            each.classname.substr(each.classname.rfind('.') + 1)};
}

/// The waveform of one simulation has all the cases that ran in it, whichever it is named after.
void add_cases(const JunitFile& file, const std::set<std::size_t>& named, Cases& cases) {
    if (!file.is_one_simulation) {
        for (const std::size_t number : named) cases.push_back(file.cases[number]);
        return;
    }
    for (std::size_t number = 0; number < file.cases.size(); ++number) {
        if (named.contains(number) || file.cases[number].status != JunitCase::Status::skipped)
            cases.push_back(file.cases[number]);
    }
}

}  // namespace

std::vector<Cases> cases_by_waveform(const std::vector<fs::path>& files, const std::vector<fs::path>& waveforms) {
    std::vector<Cases> result(waveforms.size());
    if (files.empty()) return result;
    std::multimap<std::string, std::size_t> by_label;
    for (std::size_t i = 0; i < waveforms.size(); ++i) by_label.emplace(label_of(waveforms[i]), i);
    for (std::size_t index = 0; index < files.size(); ++index) {
        const JunitFile file = read_junit(files[index]);
        const bool is_paired = files.size() == waveforms.size();
        std::map<std::size_t, std::set<std::size_t>> named;
        for (std::size_t number = 0; number < file.cases.size(); ++number) {
            for (const std::string& label : labels_of(file.cases[number])) {
                for (auto [at, end] = by_label.equal_range(label); at != end; ++at) {
                    if (!is_paired || !file.is_one_simulation || at->second == index) named[at->second].insert(number);
                }
            }
        }
        const bool is_whole = is_paired && file.is_one_simulation && named.empty() && result[index].empty();
        if (is_whole) result[index] = file.cases;
        for (const auto& [waveform, numbers] : named) add_cases(file, numbers, result[waveform]);
    }
    for (std::size_t i = 0; i < waveforms.size(); ++i) {
        if (!result[i].empty()) continue;
        throw input_error("unknown-test"_name, {waveforms[i].string()},
                          printable(fmt::format("--verdicts has no test case '{}'", label_of(waveforms[i]))),
                          "name the waveform after its case or leave it in VUnit's folder; for cocotb, give one "
                          "--verdicts for each --vcd");
    }
    return result;
}

}  // namespace hilt::measure
