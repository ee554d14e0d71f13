#include "host/review/waiving.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "host/evidence/json_text.hpp"
#include "host/evidence/terminal.hpp"
#include "host/vectors/text.hpp"

namespace hilt::review {
namespace {

std::string without_spacing(std::string text) {
    std::erase_if(text, [](char c) { return c == ' ' || c == '\t' || c == '\n' || c == '\r'; });
    return text;
}

/// The points by instance and text, each list in source order.
using Index = std::map<std::pair<std::string, std::string>, std::vector<PointId>>;

Index index_of(const Report& report) {
    Index index;
    for (PointId id = 0; id < report.points.size(); ++id)
        index[{report.points[id].instance, without_spacing(report.points[id].text)}].push_back(id);
    return index;
}

/// What a waiver speaks of, or why it no longer fits.
struct Match {
    std::vector<std::pair<Status*, Finding*>> holes;
    std::string stale;
};

class Matcher {
public:
    explicit Matcher(Report& report) : report_(report), index_(index_of(report)) {
        for (BranchResult& result : report.coverage.branches) branches_.emplace(result.branch, &result);
    }

    /// Whether it is about logic that this run does not count.
    [[nodiscard]] bool is_left_out(const Waiver& waiver) const {
        const auto holds_it = [&](const BlackBox& box) {
            return (waiver.instance + ".").starts_with(box.instance + ".");
        };
        return !index_.contains({waiver.instance, without_spacing(waiver.decision)}) &&
               (std::ranges::count(report_.omissions.left_out, waiver.instance, &LeftOut::instance) != 0 ||
                std::ranges::any_of(report_.omissions.black_boxes, holds_it));
    }

    [[nodiscard]] Match match(const Waiver& waiver) const {
        const auto found = index_.find({waiver.instance, without_spacing(waiver.decision)});
        if (found == index_.end()) return {.stale = why_missing(waiver)};
        if (const std::size_t count = found->second.size(); count != waiver.occurrence.count) {
            return {.stale = fmt::format("the instance has {} with this text, and the waiver's `occurrence` says {}",
                                         counted(count, "decision"), waiver.occurrence.count)};
        }
        const PointId id = found->second[waiver.occurrence.number - 1];
        const Point& point = report_.points[id];
        if (!point.is_arm() && waiver.conditions.empty() && waiver.branches.empty())
            return {.stale = "it names no `conditions` or `branches` of the decision"};
        Match match;
        for (const std::string& text : waiver.conditions) add_condition(match, id, text);
        for (const bool outcome : waiver.branches.empty() && point.is_arm() ? std::vector{true} : waiver.branches) {
            const auto branch = branches_.find({id, outcome});
            if (branch == branches_.end()) return {.stale = "a case arm has no false branch"};
            BranchResult& result = *branch->second;
            if (result.sighting) {
                match.stale = fmt::format("{} is taken, in {}",
                                          point.is_arm() ? "the arm" : fmt::format("the {} branch", outcome),
                                          where(*result.sighting));
            }
            match.holes.emplace_back(&result.status, &result.finding);
        }
        return match;
    }

private:
    [[nodiscard]] std::string where(const Sighting& sighting) const {
        return fmt::format("test {}, step {}", report_.tests.at(sighting.test).name, sighting.step);
    }

    [[nodiscard]] std::string why_missing(const Waiver& waiver) const {
        std::vector<std::string> instances;
        std::vector<std::string> texts;
        for (const Point& point : report_.points) {
            if (instances.empty() || instances.back() != point.instance) instances.push_back(point.instance);
            if (point.instance == waiver.instance) texts.push_back(point.text);
        }
        const std::string hint =
            texts.empty() ? did_you_mean(waiver.instance, instances, "") : did_you_mean(waiver.decision, texts, "");
        return (texts.empty() ? "there is no such instance" : "the instance has no decision with this text") +
               (hint.empty() ? "" : "; " + hint);
    }

    /// A text that occurs several times means those of its occurrences that are not covered.
    void add_condition(Match& match, PointId id, const std::string& text) const {
        const std::size_t before = match.holes.size();
        std::string stale = fmt::format("the decision has no condition {}", excerpt(text));
        for (std::size_t i = 0; i < report_.points[id].conditions.size(); ++i) {
            if (without_spacing(report_.points[id].conditions[i].text) != without_spacing(text)) continue;
            ConditionResult& result = report_.coverage.conditions[id][i];
            if (result.pair) {
                stale = fmt::format("{} is covered, by {} and {}", excerpt(text), where(result.pair->front()),
                                    where(result.pair->back()));
            } else {
                match.holes.emplace_back(&result.status, &result.finding);
            }
        }
        if (match.holes.size() == before) match.stale = stale;
    }

    Report& report_;
    Index index_;
    std::map<Branch, BranchResult*> branches_;
};

}  // namespace

void apply_waivers(Report& report, std::span<const Waiver> waivers) {
    const Matcher matcher(report);
    Section section{"waivers"};
    Json list = Json::array();
    std::size_t stale = 0;
    std::size_t left_out = 0;
    for (const Waiver& waiver : waivers) {
        if (matcher.is_left_out(waiver)) {
            ++left_out;
            continue;
        }
        const Match match = matcher.match(waiver);
        const auto& [category, reason, author] = waiver.justification;
        list.push_back({{"status", match.stale.empty() ? "applied" : "stale"},
                        {"file", waiver.place.file},
                        {"line", waiver.place.line},
                        {"instance", waiver.instance},
                        {"decision", waiver.decision},
                        {"category", category},
                        {"reason", reason},
                        {"author", author}});
        if (!match.stale.empty()) {
            ++stale;
            list.back()["why"] = match.stale;
            section.lines.push_back(fmt::format("{}: stale waiver: {} in {}", to_text(waiver.place),
                                                excerpt(waiver.decision), waiver.instance));
            section.lines.push_back("  reason: " + match.stale);
            continue;
        }
        for (const auto& [status, finding] : match.holes) {
            if (*status == Status::unknown) *status = Status::waived;
            if (!finding->waiver) finding->waiver = waiver.justification;
        }
    }
    section.json = json_text(list);
    section.notes.push_back({"waivers",
                             fmt::format("{} applied, {} stale{}", waivers.size() - stale - left_out, stale,
                                         left_out == 0 ? "" : fmt::format(", {} for what was left out", left_out)),
                             stale != 0});
    if (stale != 0) report.blocker = section.caveat = counted(stale, "waiver is", "waivers are") + " stale";
    report.sections.push_back(std::move(section));
}

std::vector<Waiver> draft_waivers(const Report& report) {
    std::map<PointId, Waiver> drafts;
    for (PointId id = 0; id < report.points.size(); ++id) {
        for (std::size_t i = 0; i < report.points[id].conditions.size(); ++i) {
            if (report.coverage.conditions[id][i].status != Status::unknown) continue;
            std::vector<std::string>& texts = drafts[id].conditions;
            const std::string& text = report.points[id].conditions[i].text;
            if (std::ranges::find(texts, text) == texts.end()) texts.push_back(text);
        }
    }
    for (const BranchResult& result : report.coverage.branches) {
        if (result.status != Status::unknown) continue;
        Waiver& draft = drafts[result.branch.point];
        if (!report.points[result.branch.point].is_arm()) draft.branches.push_back(result.branch.outcome);
    }
    const Index index = index_of(report);
    std::vector<Waiver> waivers;
    for (auto& [id, draft] : drafts) {
        const Point& point = report.points[id];
        const std::vector<PointId>& alike = index.at({point.instance, without_spacing(point.text)});
        draft.place = point.place;
        draft.instance = point.instance;
        draft.decision = point.text;
        draft.occurrence = {static_cast<std::size_t>(std::ranges::find(alike, id) - alike.begin()) + 1, alike.size()};
        waivers.push_back(std::move(draft));
    }
    return waivers;
}

}  // namespace hilt::review
