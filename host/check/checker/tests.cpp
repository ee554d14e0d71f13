// Reads vectors.csv and evaluations.csv.

#include <algorithm>

#include <fmt/format.h>

#include "host/check/checker/evidence.hpp"
#include "host/model/text/numbers.hpp"
#include "host/model/text/table.hpp"

namespace hilt::check {
namespace {

/// Only the empty shard of a job has a vector file without tests, which the reader would refuse.
bool has_rows(const fs::path& file) {
    vectors::TableFile table(file);
    return table.next() && table.next();
}

void read_suite(Evidence& evidence) {
    const fs::path file = evidence.file("suite");
    const Json& entries = evidence.report.at("tests");
    if (!entries.empty() || has_rows(file)) {
        StoredTests read = StoredTests::read(file, evidence.design->interface);
        evidence.tests = std::move(read.tests);
        evidence.has_origins = read.has_origins;
    }
    std::map<Json, const Json*> by_name;
    for (const Json& entry : entries) by_name.emplace(entry.at("name"), &entry);
    std::uint64_t steps = 0;
    for (const StoredTest& test : evidence.tests) {
        const auto entry = by_name.find(test.name);
        if (entry == by_name.end())
            throw input_error("rejected"_name, {file.string()},
                              fmt::format("the report leaves out test '{}'", test.name), "");
        evidence.expect(*entry->second, {{"steps", test.steps}}, fmt::format("test '{}'", test.name));
        evidence.test_numbers.emplace(test.name, evidence.test_entries.size());
        evidence.test_entries.push_back(entry->second);
        steps += test.steps;
    }
    if (entries.size() != evidence.tests.size())
        throw input_error("rejected"_name, {file.string()}, "the report lists more tests than this file has", "");
    evidence.expect(evidence.report.at("summary"), {{"tests", entries.size()}, {"steps", steps}}, "the summary");
}

/// Returns what is wrong with the cells, if anything.
std::string read_row(const Evidence& evidence, const vectors::Record& cells, Evaluated& row) {
    if (cells.size() < 7) return "this row has too few cells";
    const auto test = evidence.test_numbers.find(std::string(vectors::unguard_text(cells[0].text)));
    if (test == evidence.test_numbers.end()) return "there is no such test";
    row.test = test->second;
    if (!read_number(cells[1].text, row.step) || !read_number(cells[2].text, row.ordinal))
        return "the step and the evaluation must be numbers";
    const auto point = evidence.points.find(cells[3].text);
    if (point == evidence.points.end()) return "the design has no such decision";
    const std::string& values = cells[4].text;
    if (values.size() != evidence.design->table.points[point->second].conditions.size() || cells[5].text.size() != 1 ||
        (values + cells[5].text).find_first_not_of("TF") != std::string::npos)
        return "each condition and the outcome must be T or F";
    row.evaluation = {point->second, Bits(values.size()), cells[5].text == "T"};
    for (std::size_t i = 0; i < values.size(); ++i) row.evaluation.conditions.set(i, values[i] == 'T');
    row.can_pair = cells[6].text == "pair";
    return row.can_pair || cells[6].text == "branch" ? "" : "the credit must be 'pair' or 'branch'";
}

}  // namespace

void bring_up_to_date(Evidence& run) {
    if (run.has_origins) return;
    Json& report = run.report;
    if (report.at("command") == "measure" && report.at("oracle") == "vectors" &&
        report.at("summary").at("checked_bits") != 0) {
        report["oracle"] = "recorded";
        std::vector<Json*> results{&report["summary"]};
        for (Json& test : report["tests"]) results.push_back(&test);
        for (Json* result : results)
            result->update(
                {{"checked_bits", 0},
                 {"verdict", result->at("verdict") == "passed" ? Json("unchecked") : result->at("verdict")}});
    }
    const std::map<Json, Origin> origins{
        {"vectors", Origin::person}, {"model", Origin::model}, {"recorded", Origin::recorded}};
    const Origin origin = origins.at(report.at("oracle"));
    if (run.tests.empty()) return;
    run.tests = StoredTests::read(run.file("suite"), run.design->interface, [&](auto&) { return origin; }).tests;
}

void read_tests(Evidence& evidence) {
    read_suite(evidence);
    const fs::path file = evidence.file("evaluations");
    vectors::TableFile table(file);
    table.next();
    while (const std::optional<vectors::Record> cells = table.next()) {
        Evaluated row{.line = cells->front().line};
        if (std::string fault = read_row(evidence, *cells, row); !fault.empty()) {
            evidence.reject({file.string(), row.line}, std::move(fault));
        } else {
            evidence.evaluations.push_back(std::move(row));
        }
    }
    std::ranges::stable_sort(evidence.evaluations, {},
                             [](const Evaluated& row) { return std::pair(row.test, row.step); });
}

}  // namespace hilt::check
