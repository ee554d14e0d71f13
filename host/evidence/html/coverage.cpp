#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/evidence/html/parts.hpp"
#include "host/evidence/report/approach.hpp"
#include "host/evidence/report/totals.hpp"
#include "host/evidence/views/holes.hpp"

namespace hilt {
namespace {

/// A decision with more conditions shows only the rows of its pairs.
constexpr std::size_t whole_table_conditions = 4;
/// With more, a row's values share one cell.
constexpr std::size_t most_condition_columns = 12;

std::string place_html(const Place& place) {
    return fmt::format("{}:{}:{}", escape_html(place.file), place.line, place.column);
}

std::string reason_of(Status status, const Finding& finding) {
    std::string text = whole_reason(finding);
    if (status == Status::unreachable) text += fmt::format(" (proof: {})", to_text(finding.proof));
    if (!finding.assumptions.empty()) text += fmt::format("; assuming {}", fmt::join(finding.assumptions, ", "));
    if (finding.waiver)
        text = status == Status::waived ? to_text(*finding.waiver) : text + "; " + to_text(*finding.waiver);
    return escape_html(text);
}

/// A link to the step at which the tests stop, if one is known.
std::string step_link(const Approach& approach, Waveforms& waveforms) {
    const Stop& stop = approach.obstacle;
    return stop.kind == Stop::Kind::nowhere ? "" : waveforms.link(stop.test, stop.step);
}

HtmlRows truth_table(const Point& point, std::span<const ObjectiveResult> results, Waveforms& waveforms) {
    struct Line {
        std::set<std::size_t> pairs;
        std::map<std::pair<std::size_t, std::uint64_t>, std::string> links;
        bool outcome = false;
    };
    const std::size_t count = results.size();
    const auto letters = [&](const Bits& values) {
        std::string text;
        for (std::size_t c = 0; c < values.width(); ++c) text += values[c] ? 'T' : 'F';
        return text;
    };
    std::map<std::string, Line> lines;
    if (count > 0 && count <= whole_table_conditions && !point.tree.nodes().empty()) {
        for (std::uint64_t values = 0; values < (1U << count); ++values)
            lines[letters(Bits(count, values))].outcome = point.tree.outcome(Bits(count, values));
    }
    for (std::size_t c = 0; c < count; ++c) {
        for (const Sighting& seen : results[c].evidence) {
            Line& line = lines[letters(seen.conditions)];
            line.outcome = seen.outcome;
            line.pairs.insert(c);
            line.links[{seen.test, seen.step}] = waveforms.link(seen.test, seen.step);
        }
    }
    HtmlRows rows;
    for (const auto& [values, line] : lines) {
        std::string cells = count > most_condition_columns ? "<td>" : "";
        for (std::size_t c = 0; c < values.size(); ++c) {
            if (count <= most_condition_columns) cells += "<td>";
            cells += line.pairs.contains(c) ? fmt::format("<b>{}</b>", values[c]) : std::string(1, values[c]);
        }
        std::vector<std::string> links;
        links.reserve(line.links.size());
        for (const auto& [where, link] : line.links) links.push_back(link);
        rows.push_back({{"cells", std::move(cells)},
                        {"outcome", line.outcome ? "T" : "F"},
                        {"pairs", line.pairs.empty() ? std::string() : fmt::format("c{}", fmt::join(line.pairs, " c"))},
                        {"links", fmt::format("{}", fmt::join(links, ", "))}});
    }
    return rows;
}

/// An objective's line in the card of its point.
TemplateData item_of(const Report& report, std::size_t row, Waveforms& waveforms) {
    const auto& [objective, status, evidence, finding] = report.coverage[row];
    const ObjectiveSource source = source_of(objective, report.points);
    std::string why =
        evidence.empty() ? reason_of(status, finding) : waveforms.link(evidence[0].test, evidence[0].step);
    if (evidence.size() == 2)
        why = fmt::format("F at {}, T at {}", why, waveforms.link(evidence[1].test, evidence[1].step));
    return {{"name", objective.is_condition() ? fmt::format("c{}", objective.index) : source.name},
            {"text", objective.is_condition() ? escape_html(source.text) : ""},
            {"status", to_text(status)},
            {"is_extra", !evidence.empty() && report.by_requirements && !report.by_requirements->at(row).is_covered()},
            {"why", std::move(why)}};
}

}  // namespace

HtmlRows hierarchy_rows(const Report& report) {
    struct Instance {
        Tallies tallies;
        std::size_t first_point = 0;
    };
    std::map<std::vector<std::string>, Instance> instances;
    for (const ObjectiveResult& result : report.coverage) {
        const std::string& name = report.points.at(result.objective.point).instance;
        std::vector<std::string> path;
        for (std::size_t begin = 0; begin <= name.size();) {
            // An escaped identifier may hold dots, and ends at a space.
            const std::size_t from = name[begin] == '\\' ? name.find(' ', begin) : begin;
            const std::size_t end = std::min(name.find('.', from), name.size());
            path.push_back(name.substr(begin, end - begin));
            instances.try_emplace(path, Instance{{}, result.objective.point}).first->second.tallies.add(result);
            begin = end + 1;
        }
    }

    HtmlRows rows;
    for (const auto& [path, instance] : instances) {
        const Tally& all = instance.tallies.objectives;
        rows.push_back({{"name", escape_html(path.back())},
                        {"depth", path.size() - 1},
                        {"point", instance.first_point},
                        {"covered", all.covered},
                        {"unreachable", all.unreachable},
                        {"waived", all.waived},
                        {"unknown", all.unknown},
                        {"closure", 100 * all.closed() / all.total()}});
        for (const ObjectiveKind kind : objective_kinds) {
            const Tally& tally = instance.tallies.of(kind);
            rows.back().emplace_back(plural_of(kind), fmt::format("{} of {}", tally.covered, tally.total()));
        }
    }
    return rows;
}

HtmlRows obstacle_rows(const Report& report, Waveforms& waveforms) {
    // They are early to claim room for waveforms, and must leave some for the pairs.
    constexpr std::size_t most_linked = 50;
    HtmlRows rows;
    for (const Obstacle& obstacle : obstacles_of(report)) {
        const Point& point = report.points[obstacle.point()];
        rows.push_back({{"unknown", obstacle.unknowns},
                        {"point", obstacle.point()},
                        {"place", place_html(point.place)},
                        {"instance", escape_html(point.instance)},
                        {"text", escape_html(point.text)},
                        {"nearest", escape_html(obstacle.approach->stop_text)},
                        {"step", rows.size() < most_linked ? step_link(*obstacle.approach, waveforms) : ""}});
    }
    return rows;
}

HtmlRows hole_rows(const Report& report, Waveforms& waveforms) {
    HtmlRows rows;
    for (const Status status : {Status::unknown, Status::waived, Status::unreachable}) {
        for (const ObjectiveResult& result : report.coverage) {
            if (result.status != status) continue;
            const auto [point, place, text, name] = source_of(result.objective, report.points);
            std::string reason = reason_of(status, result.finding);
            if (const Approach* nearest = result.finding.nearest.get()) {
                reason += fmt::format("<br><a href=\"#o{}\">obstacle</a> {}", nearest->obstacle.objective.point,
                                      step_link(*nearest, waveforms));
            }
            rows.push_back({{"status", to_text(status)},
                            {"point", result.objective.point},
                            {"kind", name},
                            {"place", place_html(place)},
                            {"instance", escape_html(point.instance)},
                            {"text", escape_html(text)},
                            {"reason", std::move(reason)}});
        }
    }
    return rows;
}

HtmlRows decision_cards(const Report& report, Waveforms& waveforms) {
    // Branches are first to claim room for waveforms, so that each point has some.
    for (const ObjectiveResult& result : results_of(report.coverage, ObjectiveKind::branch)) {
        for (const Sighting& seen : result.evidence) waveforms.link(seen.test, seen.step);
    }
    std::vector<HtmlRows> items(report.points.size());
    for (std::size_t row = 0; row < report.coverage.size(); ++row)
        items.at(report.coverage[row].objective.point).push_back(item_of(report, row, waveforms));
    HtmlRows cards;
    for (PointId p = 0; p < report.points.size(); ++p) {
        const Point& point = report.points[p];
        const auto conditions = results_of(report.coverage, ObjectiveKind::condition, p);
        std::string heads;
        for (std::size_t c = 0; c < conditions.size(); ++c) heads += fmt::format("<th>c{}", c);
        if (conditions.size() > most_condition_columns) heads = fmt::format("<th>c0 to c{}", conditions.size() - 1);
        cards.push_back({{"point", p},
                         {"text", escape_html(point.text)},
                         {"place", place_html(point.place)},
                         {"instance", escape_html(point.instance)},
                         {"blind_spot", escape_html(point.blind_spot)},
                         {"requirements", requirement_links(report, p)},
                         {"items", std::move(items[p])},
                         {"heads", std::move(heads)},
                         {"rows", point.is_arm() ? HtmlRows() : truth_table(point, conditions, waveforms)}});
    }
    return cards;
}

}  // namespace hilt
