#include "host/evidence/views/holes.hpp"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/model/text/terminal.hpp"

namespace hilt {
namespace {

/// The holes of each point by itself.
std::vector<std::vector<Hole>> holes_by_point(const Report& report) {
    std::vector<std::vector<Hole>> by_point(report.points.size());
    for (const ObjectiveResult& result : report.coverage) {
        if (result.is_covered()) continue;
        const Objective row = result.objective;
        const Finding& finding = result.finding;
        const std::string reason =
            result.status == Status::waived && finding.waiver ? to_text(*finding.waiver) : finding.reason;
        std::vector<Hole>& holes = by_point.at(row.point);
        auto hole = std::ranges::find_if(
            holes, [&](const Hole& each) { return each.status == result.status && each.reason == reason; });
        if (hole == holes.end() && !row.is_condition()) {
            hole = std::ranges::find_if(
                holes, [&](const Hole& each) { return each.status == result.status && !each.conditions.empty(); });
        }
        if (hole == holes.end()) hole = holes.insert(hole, {&report.points[row.point], result.status, reason});
        if (finding.nearest && (hole->nearest == nullptr || !row.is_condition())) hole->nearest = finding.nearest.get();
        if (row.is_condition()) {
            hole->conditions.push_back(row.index);
        } else {
            hole->outcomes.push_back(row.branch().outcome);
        }
    }
    return by_point;
}

std::string quoted_source(std::string_view text) {
    std::string line = printable(text);
    const auto repeats = std::ranges::unique(line, [](char a, char b) { return a == ' ' && b == ' '; });
    line.erase(repeats.begin(), repeats.end());
    return fmt::format("'{}'", clipped(line, 60));
}

/// Marks `text` if the point's line really has it at `place`.
void mark(std::string& marks, const Point& point, const Place& place, std::string_view text) {
    const std::string_view line = point.source_line;
    if (place.file != point.place.file || place.line != point.place.line) return;
    if (place.column == 0 || place.column > line.size()) return;
    const std::string_view rest = line.substr(place.column - 1);
    text = text.substr(0, std::min(text.find('\n'), rest.size()));
    if (!rest.starts_with(text)) return;
    const std::size_t start = character_count(printable(line.substr(0, place.column - 1)));
    const std::size_t length = character_count(printable(text));
    marks.resize(std::max(marks.size(), start + length), ' ');
    marks.replace(start, length, length, '^');
}

}  // namespace

std::string to_text(const Justification& waiver) {
    return fmt::format("{} ({}, by {})", waiver.reason, waiver.category, waiver.author);
}

std::vector<Hole> holes_of(const Report& report) {
    using Key = std::tuple<int, Place, std::string, std::vector<std::size_t>, std::vector<bool>, std::string>;
    std::map<Key, Hole> folded;
    for (const std::vector<Hole>& holes : holes_by_point(report)) {
        for (const Hole& hole : holes) {
            const Point& point = *hole.point;
            const int rank = hole.status == Status::unknown ? 0 : hole.status == Status::waived ? 1 : 2;
            const Key key{rank, point.place, point.text, hole.conditions, hole.outcomes, hole.reason};
            folded.try_emplace(key, hole).first->second.instances.push_back(point.instance);
        }
    }
    std::vector<Hole> holes;
    holes.reserve(folded.size());
    for (auto& [key, hole] : folded) holes.push_back(std::move(hole));
    return holes;
}

std::string name_of(const Point& point) {
    return (point.is_arm() ? "case arm " : "") + quoted_source(point.text);
}

std::string subject_of(const Hole& hole) {
    const Point& point = *hole.point;
    if (point.is_arm()) return name_of(point);
    const char* branches = hole.outcomes.size() == 2 ? "both branches"
                           : hole.outcomes.empty()   ? ""
                           : hole.outcomes.front()   ? "the true branch"
                                                     : "the false branch";
    if (hole.conditions.empty()) return fmt::format("{} of {}", branches, quoted_source(point.text));

    constexpr std::size_t listed = 4;
    std::vector<std::string> names;
    for (const std::size_t index : hole.conditions) {
        if (names.size() < listed) names.push_back(quoted_source(point.conditions.at(index).text));
    }
    if (hole.conditions.size() > listed) names.push_back(fmt::format("{} more", hole.conditions.size() - listed));
    return fmt::format("condition{} {}{}{}", names.size() == 1 ? "" : "s", fmt::join(names, ", "),
                       hole.outcomes.empty() ? "" : " and ", branches);
}

Place place_of(const Hole& hole) {
    if (hole.conditions.empty()) return hole.point->place;
    const Place& place = hole.point->conditions.at(hole.conditions.front()).place;
    return place.line == 0 ? hole.point->place : place;
}

MarkedLine marked_line(const Hole& hole) {
    const Point& point = *hole.point;
    std::string text = printable(point.source_line);
    std::string marks;
    for (const std::size_t index : hole.conditions) {
        mark(marks, point, point.conditions.at(index).place, point.conditions.at(index).text);
    }
    if (hole.conditions.empty()) mark(marks, point, point.place, point.text);

    constexpr std::size_t width = 110;
    constexpr std::size_t context = 30;
    const std::size_t indent = std::min(text.find_first_not_of(' '), text.size());
    text.erase(0, indent);
    marks.erase(0, indent);
    if (const std::size_t first = marks.find('^');
        first != std::string::npos && first > width - context && character_count(text) > width) {
        // clipped() finds the end of a whole character, and adds three dots.
        text.replace(0, clipped(text, first - context + 3).size() - 3, "...");
        marks.replace(0, first - context, "   ");
    }
    return {clipped(text, width), marks.substr(0, width)};
}

}  // namespace hilt
