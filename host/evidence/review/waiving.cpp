#include "host/evidence/review/waiving.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/evidence/report/json_text.hpp"
#include "host/evidence/review/waiver_points.hpp"
#include "host/evidence/views/holes.hpp"
#include "host/model/text/names.hpp"
#include "host/model/text/terminal.hpp"

namespace hilt {
namespace {

/// What a waiver speaks of, or why it no longer fits.
struct Match {
    std::vector<ObjectiveResult*> holes;
    std::string stale;
};

class Matcher {
public:
    Matcher(Report& report, const WaiverPoints& points) : report_(report), points_(points) {}

    [[nodiscard]] Match match(const Waiver& waiver) const {
        const auto [id, missing] = points_.locate(waiver);
        if (!id) return {.stale = missing};
        const Point& point = report_.points[*id];
        Match match;
        for (const std::string& text : waiver.conditions) add_condition(match, *id, text);
        for (const bool outcome : point.is_arm() ? std::vector{true} : waiver.branches) {
            ObjectiveResult& result = result_of(Objective::of(Branch{*id, outcome}));
            if (result.is_covered()) {
                match.stale = fmt::format("{} is taken, in {}",
                                          point.is_arm() ? "the arm" : fmt::format("the {} branch", outcome),
                                          where(result.evidence.at(0)));
            }
            match.holes.push_back(&result);
        }
        if (match.stale.empty() && !waiver.stamp.empty() && waiver.stamp != point.stamp)
            match.stale = changed_logic(point);
        return match;
    }

private:
    [[nodiscard]] ObjectiveResult& result_of(Objective row) const {
        return report_.coverage.at(row_of(report_.coverage, row));
    }

    [[nodiscard]] std::string where(const Sighting& sighting) const {
        return fmt::format("test {}, step {}", report_.tests.at(sighting.test).name, sighting.step);
    }

    /// A text that occurs several times means those of its occurrences that are not covered.
    void add_condition(Match& match, PointId id, const std::string& text) const {
        const std::size_t before = match.holes.size();
        std::string stale;
        for (std::uint32_t i = 0; i < report_.points[id].conditions.size(); ++i) {
            if (without_spacing(report_.points[id].conditions[i].text) != without_spacing(text)) continue;
            ObjectiveResult& result = result_of(Objective::of(ConditionId{id, i}));
            if (result.is_covered()) {
                stale = fmt::format("{} is covered, by {} and {}", excerpt(text), where(result.evidence.front()),
                                    where(result.evidence.back()));
            } else {
                match.holes.push_back(&result);
            }
        }
        if (match.holes.size() == before) match.stale = stale;
    }

    Report& report_;
    const WaiverPoints& points_;
};

/// What a report says of its waivers.
class WaiverList {
public:
    explicit WaiverList(Unstamped unstamped) : keeps_unstamped_(unstamped == Unstamped::as_recorded) {}

    void leave_out() { ++left_out_; }

    /// Returns whether it applies.
    bool add(const Waiver& waiver, const std::string& stale) {
        const bool applies = stale.empty() && (keeps_unstamped_ || !waiver.stamp.empty());
        const auto& [category, reason, author] = waiver.justification;
        Json entry{{"status", applies         ? "applied"
                              : stale.empty() ? "unstamped"
                                              : "stale"},
                   {"file", waiver.place.file},
                   {"line", waiver.place.line},
                   {"instance", waiver.instance},
                   {"decision", waiver.decision},
                   {"category", category},
                   {"reason", reason},
                   {"author", author}};
        // An entry without the key is one from before there were stamps.
        if (!keeps_unstamped_) entry["stamp"] = or_null(waiver.stamp);
        if (!stale.empty()) {
            ++stale_;
            entry["why"] = stale;
            lines_.insert(lines_.end(), {headline(waiver, "stale waiver"), "  reason: " + stale});
        } else if (waiver.stamp.empty()) {
            ++unstamped_;
            lines_.insert(lines_.end(),
                          {headline(waiver, "waiver with no stamp"), "  it says: " + to_text(waiver.justification),
                           "  hint: if that holds for the design as it is now, run 'hilt waive'"});
        }
        applied_ += applies ? 1 : 0;
        entries_.push_back(std::move(entry));
        return applies;
    }

    void finish(Report& report) && {
        std::string counts = fmt::format("{} applied, {} stale", applied_, stale_);
        std::vector<std::string> faults;
        if (stale_ != 0) faults.push_back(counted(stale_, "waiver is", "waivers are") + " stale");
        if (unstamped_ != 0) {
            counts += fmt::format(", {} with no stamp", unstamped_);
            faults.push_back(counted(unstamped_, "waiver has", "waivers have") + " no stamp");
        }
        if (left_out_ != 0) counts += fmt::format(", {} for what was left out", left_out_);
        const std::string caveat = fmt::format("{}", fmt::join(faults, " and "));
        if (stale_ != 0 || (keeps_unstamped_ && unstamped_ != 0)) report.blocker = caveat;
        report.sections.push_back({.key = "waivers",
                                   .data = held(std::move(entries_)),
                                   .lines = std::move(lines_),
                                   .notes = {{"waivers", counts, !faults.empty()}},
                                   .caveat = caveat});
    }

private:
    bool keeps_unstamped_;
    Json entries_ = Json::array();
    std::vector<std::string> lines_;
    std::size_t applied_ = 0;
    std::size_t stale_ = 0;
    std::size_t unstamped_ = 0;
    std::size_t left_out_ = 0;
};

}  // namespace

void apply_waivers(Report& report, std::span<const Waiver> waivers, Unstamped unstamped) {
    const WaiverPoints points(report.points, report.omissions);
    const Matcher matcher(report, points);
    WaiverList list(unstamped);
    for (const Waiver& waiver : waivers) {
        if (points.is_left_out(waiver)) {
            list.leave_out();
            continue;
        }
        const Match match = matcher.match(waiver);
        if (!list.add(waiver, match.stale)) continue;
        for (ObjectiveResult* hole : match.holes) {
            if (hole->status == Status::unknown) hole->status = Status::waived;
            if (!hole->finding.waiver) hole->finding.waiver = waiver.justification;
        }
    }
    std::move(list).finish(report);
}

std::vector<Waiver> draft_waivers(const Report& report) {
    std::map<PointId, Waiver> drafts;
    for (const auto& [objective, status, evidence, finding] : report.coverage) {
        if (status != Status::unknown) continue;
        const auto [point, place, text, name] = source_of(objective, report.points);
        Waiver& draft = drafts[objective.point];
        if (objective.is_condition() && std::ranges::count(draft.conditions, text) == 0)
            draft.conditions.push_back(text);
        if (!objective.is_condition() && !point.is_arm()) draft.branches.push_back(objective.branch().outcome);
    }
    const WaiverPoints points(report.points, report.omissions);
    std::vector<Waiver> waivers;
    for (auto& [id, draft] : drafts) {
        const Point& point = report.points[id];
        draft.place = point.place;
        draft.instance = point.instance;
        draft.decision = point.text;
        draft.occurrence = points.occurrence(id);
        draft.stamp = point.stamp;
        waivers.push_back(std::move(draft));
    }
    return waivers;
}

}  // namespace hilt
