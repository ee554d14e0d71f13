#include "host/check/assess/reports.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <stdexcept>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

namespace hilt::assess {
namespace {

using Json = nlohmann::json;

/// Adds what the path leads to, through every element of each array on the way. A missing key leads to null.
void collect(const Json& node, std::span<const std::string> path, const std::string& instance, Json& found) {
    if (node.is_array()) {
        for (const Json& element : node) {
            if (instance.empty() || !element.contains("instance") || element.at("instance") == instance)
                collect(element, path, instance, found);
        }
    } else if (path.empty()) {
        found.push_back(node);
    } else if (node.contains(path.front())) {
        collect(node.at(path.front()), path.subspan(1), instance, found);
    } else {
        found.push_back(nullptr);
    }
}

/// So that a checker must find the false pair itself, and not merely a wrong sum.
void count_one_more_covered(Json& summary) {
    summary.at("covered") = summary.at("covered").get<int>() + 1;
    summary.at("unknown") = summary.at("unknown").get<int>() - 1;
    const Json& branches = summary.at("branches");
    const double total = summary.at("conditions").get<double>() + branches.at("total").get<double>();
    const auto count = [&](const char* status) {
        return summary.at(status).get<double>() + branches.at(status).get<double>();
    };
    const auto percent = [&](double part) { return std::floor(1000 * part / total) / 10; };
    summary.at("closure") = percent(total - count("unknown"));
    summary.at("covered_share") = percent(count("covered"));
}

}  // namespace

std::vector<std::string> differences(const Case& known, const fs::path& report_file) {
    if (known.answers.empty()) return {};
    const Json report = Json::parse(fs::exists(report_file) ? read_file(report_file) : "", nullptr, false);
    if (!report.is_object()) return {"report.json is missing, or is not JSON"};
    std::vector<std::string> lines;
    for (const Answer& answer : known.answers) {
        Json expected = Json::array();
        for (const std::string& value : answer.values) expected.push_back(Json::parse(value));
        Json found = Json::array();
        collect(report, answer.path, known.instance, found);
        if (found == expected) continue;
        lines.push_back(
            fmt::format("{} should be {}, but is {}", fmt::join(answer.path, "."), expected.dump(), found.dump()));
    }
    return lines;
}

void forge_status(const fs::path& report_file, const std::string& instance) {
    Json report = Json::parse(read_file(report_file));
    Json& decisions = report.at("decisions");
    const auto decision =
        std::ranges::find_if(decisions, [&](const Json& each) { return each.at("instance") == instance; });
    if (decision == decisions.end() || decision->at("conditions").at(0).at("status") != "unknown")
        throw std::invalid_argument(fmt::format("{} has no unknown condition to forge", instance));
    Json& condition = decision->at("conditions").at(0);
    condition.erase("reason");
    condition["status"] = "covered";
    for (const Json& branch : report.at("branches")) {
        if (branch.at("id") == decision->at("id"))
            condition["pair"][branch.at("outcome").get<bool>() ? 1 : 0] = branch.at("taken");
    }
    count_one_more_covered(report.at("summary"));
    write_file(report_file, report.dump(2));
}

}  // namespace hilt::assess
