#include "host/evidence/review/waiver_points.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "host/model/text/names.hpp"
#include "host/model/text/terminal.hpp"

namespace hilt {
namespace {

/// What the waiver names that the point has not. Empty if it has all.
std::string missing_part(const Waiver& waiver, const Point& point) {
    if (!point.is_arm() && waiver.conditions.empty() && waiver.branches.empty())
        return "it names no `conditions` or `branches` of the decision";
    if (point.is_arm() && std::ranges::count(waiver.branches, false) != 0) return "a case arm has no false branch";
    for (const std::string& text : waiver.conditions) {
        const auto has_it = [&](const Condition& own) { return without_spacing(own.text) == without_spacing(text); };
        if (std::ranges::none_of(point.conditions, has_it))
            return fmt::format("the decision has no condition {}", excerpt(text));
    }
    return "";
}

}  // namespace

std::string without_spacing(std::string text) {
    std::erase_if(text, [](char c) { return c == ' ' || c == '\t' || c == '\n' || c == '\r'; });
    return text;
}

WaiverPoints::WaiverPoints(std::span<const Point> points, const Omissions& omissions)
    : points_(points), omissions_(omissions) {
    for (PointId id = 0; id < points.size(); ++id)
        alike_[{points[id].instance, without_spacing(points[id].text)}].push_back(id);
}

WaiverPoints::Located WaiverPoints::locate(const Waiver& waiver) const {
    const auto found = alike_.find({waiver.instance, without_spacing(waiver.decision)});
    if (found == alike_.end()) return {.stale = why_missing(waiver)};
    const std::vector<PointId>& ids = found->second;
    if (ids.size() != waiver.occurrence.count) {
        return {.stale = fmt::format("the instance has {} with this text, and the waiver's `occurrence` says {}",
                                     counted(ids.size(), "decision"), waiver.occurrence.count)};
    }
    const auto has_stamp = [&](PointId id) { return points_[id].stamp == waiver.stamp; };
    const PointId id = std::ranges::count_if(ids, has_stamp) == 1 ? *std::ranges::find_if(ids, has_stamp)
                                                                  : ids[waiver.occurrence.number - 1];
    if (std::string missing = missing_part(waiver, points_[id]); !missing.empty()) return {.stale = std::move(missing)};
    return {id};
}

bool WaiverPoints::is_left_out(const Waiver& waiver) const {
    const auto holds_it = [&](const BlackBox& box) { return (waiver.instance + ".").starts_with(box.instance + "."); };
    return !alike_.contains({waiver.instance, without_spacing(waiver.decision)}) &&
           (std::ranges::count(omissions_.left_out, waiver.instance, &LeftOut::instance) != 0 ||
            std::ranges::any_of(omissions_.black_boxes, holds_it));
}

Waiver::Occurrence WaiverPoints::occurrence(PointId id) const {
    const std::vector<PointId>& ids = alike_.at({points_[id].instance, without_spacing(points_[id].text)});
    return {static_cast<std::size_t>(std::ranges::lower_bound(ids, id) - ids.begin()) + 1, ids.size()};
}

std::string WaiverPoints::why_missing(const Waiver& waiver) const {
    std::vector<std::string> instances;
    std::vector<std::string> texts;
    for (const Point& point : points_) {
        if (instances.empty() || instances.back() != point.instance) instances.push_back(point.instance);
        if (point.instance == waiver.instance) texts.push_back(point.text);
    }
    const std::string hint =
        texts.empty() ? did_you_mean(waiver.instance, instances, "") : did_you_mean(waiver.decision, texts, "");
    return (texts.empty() ? "there is no such instance" : "the instance has no decision with this text") +
           (hint.empty() ? "" : "; " + hint);
}

std::string changed_logic(const Point& point) {
    return fmt::format(
        "the logic that feeds it or the code that it guards has changed since it was stamped; if its reason holds for "
        "{} as that is now, renew it with 'hilt waive --renew {}'",
        to_text(point.place), point.stamp);
}

std::string headline(const Waiver& waiver, std::string_view what) {
    return fmt::format("{}: {}: {} in {}", to_text(waiver.place), what, excerpt(waiver.decision), waiver.instance);
}

}  // namespace hilt
