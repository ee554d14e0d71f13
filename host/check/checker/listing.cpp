// The report must speak of the design that the sources make: of all of it, and of nothing else.

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "host/check/checker/evidence.hpp"
#include "host/model/text/terminal.hpp"

namespace hilt::check {
namespace {

Json described(const Place& place, const std::string& text) {
    return {
        {"file", as_reported(place.file)}, {"line", place.line}, {"column", place.column}, {"text", as_reported(text)}};
}

void check_clocks(const Evidence& evidence) {
    const std::vector<Clock>& clocks = evidence.design->interface.clocks;
    Json expected{{"clocks", Json::array()}, {"proofs_exclude", Json::array()}};
    for (const Clock& clock : clocks) {
        Json entry{{"name", clock.name},
                   {"edge", clock.rising ? "rising" : "falling"},
                   {"kind", "pulsed"},
                   {"period", nullptr},
                   {"phase", nullptr}};
        if (clock.is_toggled) entry.update({{"edge", "both"}, {"kind", "toggled"}});
        if (clock.period != 0) entry.update({{"period", clock.period}, {"phase", clock.phase}});
        expected["clocks"].push_back(entry);
    }
    if (clocks.size() > 1)
        expected["proofs_exclude"] = Json::array({"metastability", "skew between the bits of a crossing bus"});
    // The first reports had at most one clock, which was pulsed.
    Json listed = evidence.report.at("design");
    listed.emplace("proofs_exclude", Json::array());
    for (Json& entry : listed.at("clocks")) {
        if (!entry.contains("kind")) entry.update({{"kind", "pulsed"}, {"period", nullptr}, {"phase", nullptr}});
    }
    evidence.expect(listed, expected, "the design");
}

void check_setting(const Evidence& evidence) {
    const Design& design = *evidence.design;
    const Json& report = evidence.report;
    const Json& options = evidence.manifest.at("design");
    Json resets = Json::array();
    Json assumptions = Json::array();
    for (const Reset& reset : design.interface.resets) {
        resets.push_back({{"name", reset.name},
                          {"active", reset.active_high ? "high" : "low"},
                          {"asynchronous", reset.asynchronous}});
    }
    for (const Assumption& assumption : design.assumptions)
        assumptions.push_back(
            {{"text", as_reported(design.text_of(assumption))}, {"in_opening", assumption.in_opening}});
    evidence.expect(report.at("design"),
                    {{"top", design.interface.top},
                     {"hash", evidence.bundle.design_hash},
                     {"defines", options.at("defines")},
                     {"parameters", options.at("parameters")},
                     {"power_up", options.at("power_up")},
                     {"resets", resets},
                     {"reset_steps", design.interface.opening_steps()},
                     {"registers_without_reset", design.registers_without_reset}},
                    "the design");
    check_clocks(evidence);
    if (report.at("design").value("zero_patterns", std::vector<std::string>()) != design.zero_patterns)
        evidence.reject("the design has other registers that start at 0 than bundle.json says");
    evidence.expect(
        report,
        {{"run", evidence.bundle.run}, {"command", evidence.manifest.at("command")}, {"assumptions", assumptions}},
        "the report");
    const Json& criterion = report.at("criterion");
    if (criterion != "masking" && criterion != "unique-cause" && criterion != "observable")
        throw std::out_of_range("there is no criterion " + criterion.dump());
    if (const Json& board = evidence.manifest.at("board"); !board.is_null()) {
        evidence.expect(report.at("target"), {{"kind", "board"}, {"virtual", board.at("virtual")}}, "the target");
        evidence.expect(
            report.at("board"),
            {{"name", board.at("name")}, {"serial", board.at("serial")}, {"bitstream", board.at("bitstream")}},
            "the board");
    } else if (!report.at("board").is_null() ||
               (evidence.bundle.runs.empty() && report.at("target").at("kind") == "board")) {
        evidence.reject("the report speaks of a board, and bundle.json has none");
    }
}

void find_objectives(Evidence& evidence) {
    // A decision's own entry has a null outcome.
    std::multimap<std::pair<Json, Json>, const Json*> entries;
    for (const Json& entry : evidence.report.at("decisions"))
        entries.emplace(std::pair(entry.at("id"), Json()), &entry);
    for (const Json& entry : evidence.report.at("branches"))
        entries.emplace(std::pair(entry.at("id"), Json(entry.at("outcome").get<bool>())), &entry);

    const std::vector<Point>& points = evidence.design->table.points;
    for (PointId id = 0; id < points.size(); ++id) {
        const Point& point = points[id];
        evidence.points.emplace(point.id, id);
        const std::string name = fmt::format("`{}` in {}", clipped(point.text, 60), point.instance);
        const auto take = [&](const Json& outcome, const std::string& what) -> const Json* {
            const auto found = entries.extract({point.id, outcome});
            if (found.empty()) {
                evidence.reject(point.place, "the report leaves out " + what);
                return nullptr;
            }
            evidence.expect(*found.mapped(), described(point.place, point.text), what);
            evidence.expect(*found.mapped(), {{"instance", as_reported(point.instance)}}, what);
            return found.mapped();
        };
        for (const bool outcome : point.is_arm() ? std::vector{true} : std::vector{true, false}) {
            const std::string what =
                point.is_arm() ? "the case arm " + name : fmt::format("the {} branch of {}", outcome, name);
            if (const Json* entry = take(outcome, what))
                evidence.objectives.push_back({id, std::nullopt, outcome, point.place, what, entry});
        }
        const Json* decision = point.is_arm() ? nullptr : take(nullptr, "the decision " + name);
        if (decision == nullptr) continue;
        const Json& conditions = decision->at("conditions");
        if (conditions.size() != point.conditions.size()) {
            evidence.reject(point.place, fmt::format("{} has {}, and the report lists {}", name,
                                                     counted(point.conditions.size(), "condition"), conditions.size()));
            continue;
        }
        for (std::size_t i = 0; i < conditions.size(); ++i) {
            const Condition& condition = point.conditions[i];
            const std::string what = fmt::format("condition `{}` of {}", clipped(condition.text, 60), name);
            evidence.expect(conditions.at(i), described(condition.place, condition.text), what);
            evidence.objectives.push_back({id, i, true, condition.place, what, &conditions[i]});
        }
    }
    for (const auto& [key, entry] : entries)
        evidence.reject(
            fmt::format("the decision or branch {} is not in the design, or is listed twice", key.first.dump()));
}

void check_skipped(const Evidence& evidence) {
    std::multiset<Json> listed;
    for (const Json& entry : evidence.report.at("skipped"))
        listed.insert(Json::array({entry.at("line"), entry.at("instance"), entry.at("text")}));
    for (const Skipped& skipped : evidence.design->table.skipped) {
        if (listed.extract(Json::array({skipped.place.line, as_reported(skipped.instance), as_reported(skipped.text)}))
                .empty())
            evidence.reject(skipped.place, "hilt does not analyse this logic, and the report does not say so");
    }
    if (!listed.empty()) evidence.reject("'skipped' lists logic that the design has not, or that hilt analyses");
}

/// The keys may be absent where nothing was left out.
void check_omissions(const Evidence& evidence) {
    const Omissions& omissions = evidence.design->table.omissions;
    Json parts = Json::array();
    for (const LeftOut& part : omissions.left_out) {
        parts.push_back({{"instance", as_reported(part.instance)},
                         {"file", as_reported(part.file)},
                         {"conditions", part.conditions},
                         {"branches", part.branches},
                         {"skipped", part.skipped},
                         {"reason", as_reported(part.reason)}});
    }
    Json boxes = Json::array();
    for (const BlackBox& box : omissions.black_boxes) {
        boxes.push_back({{"module", as_reported(box.module)},
                         {"instance", as_reported(box.instance)},
                         {"file", as_reported(box.place.file)},
                         {"line", box.place.line},
                         {"column", box.place.column},
                         {"has_source", box.has_source},
                         {"driven", box.driven},
                         {"watched", box.watched}});
    }
    const Json& report = evidence.report;
    const Json& summary = report.at("summary");
    if (!parts.empty() || report.contains("left_out")) evidence.expect(report, {{"left_out", parts}}, "the report");
    if (!boxes.empty() || report.contains("black_boxes"))
        evidence.expect(report, {{"black_boxes", boxes}}, "the report");
    if (!parts.empty() || !boxes.empty() || summary.contains("left_out")) {
        evidence.expect(summary,
                        {{"left_out",
                          {{"conditions", omissions.total(&LeftOut::conditions)},
                           {"branches", omissions.total(&LeftOut::branches)},
                           {"black_boxes", boxes.size()}}}},
                        "the summary");
    }
    if (!parts.empty()) {
        evidence.not_checked(fmt::format("the {} and {} that --only, --exclude or -v left out",
                                         counted(omissions.total(&LeftOut::conditions), "condition"),
                                         counted(omissions.total(&LeftOut::branches), "branch", "branches")));
    }
    for (const BlackBox& box : omissions.black_boxes)
        evidence.not_checked(
            fmt::format("the logic of the black box '{}', or that it can give what tests drive", box.module));
}

Json tally(const Evidence& evidence, bool of_conditions) {
    Json counts{{"covered", 0}, {"unreachable", 0}, {"waived", 0}, {"unknown", 0}};
    std::size_t total = 0;
    for (const Objective& objective : evidence.objectives) {
        if (objective.condition.has_value() != of_conditions) continue;
        ++total;
        const auto count = counts.find(objective.entry->at("status").get<std::string>());
        if (count == counts.end()) {
            evidence.reject(objective.place, objective.name + " has a status that means nothing");
        } else {
            *count = count->get<std::size_t>() + 1;
        }
    }
    counts[of_conditions ? "conditions" : "total"] = total;
    return counts;
}

}  // namespace

std::string check_listing(Evidence& evidence) {
    check_setting(evidence);
    find_objectives(evidence);
    check_skipped(evidence);
    check_omissions(evidence);
    const Json& summary = evidence.report.at("summary");
    const Json conditions = tally(evidence, true);
    const Json branches = tally(evidence, false);
    const auto both = [&](const char* key) {
        return conditions[key].get<std::size_t>() + branches[key].get<std::size_t>();
    };
    const std::size_t total = evidence.objectives.size();
    evidence.expect(summary, conditions, "the summary");
    evidence.expect(summary.at("branches"), branches, "the summary's branches");
    evidence.expect(summary,
                    {{"closure", share(total - both("unknown"), total)},
                     {"covered_share", share(both("covered"), total)},
                     {"skipped", evidence.design->table.skipped.size()}},
                    "the summary");
    return fmt::format("'{}' has the report's {} and {}, and the totals agree", evidence.design->interface.top,
                       counted(conditions["conditions"], "condition"),
                       counted(branches["total"], "branch", "branches"));
}

}  // namespace hilt::check
