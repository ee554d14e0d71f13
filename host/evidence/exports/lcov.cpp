// lcov knows an MC/DC group by its line and size alone, and adds up groups that share both. So all conditions of a
// line, of every decision and instance, form one group in which each has an index of its own.
//
// Its releases reject the mark for what is unreachable, or count it as missed. So that gets a comment and no record.

#include <algorithm>
#include <map>
#include <optional>
#include <tuple>

#include <fmt/format.h>

#include "host/evidence/exports/exports.hpp"
#include "host/evidence/exports/verdict.hpp"
#include "host/evidence/views/omission_notes.hpp"
#include "host/model/text/terminal.hpp"

namespace hilt::exports {
namespace {

struct Line {
    std::vector<ConditionId> conditions;
    std::vector<const BranchResult*> branches;
    std::optional<bool> is_arm_taken;  ///< Set if an arm begins here. Its branch is on the line of its `case`.

    /// lcov rejects a line that ran and took none of its branches.
    [[nodiscard]] bool is_reached() const {
        if (branches.empty()) return is_arm_taken == true;
        return std::ranges::any_of(branches, [](const BranchResult* each) { return each->status == Status::covered; });
    }
};

/// The records of one kind in one file.
struct Records {
    std::string text;
    std::size_t found = 0;
    std::size_t hit = 0;

    void add(const std::string& record, bool is_hit) {
        text += record + "\n";
        ++found;
        hit += is_hit ? 1 : 0;
    }
    [[nodiscard]] std::string with_totals(std::string_view prefix) const {
        return fmt::format("{0}{1}F:{2}\n{1}H:{3}\n", text, prefix, found, hit);
    }
};

class Tracefile {
public:
    explicit Tracefile(const Report& report) : report_(report) {
        if (report.target.is_virtual) comment(virtual_board_caveat);
        for (const LeftOut& part : report.omissions.left_out) comment("left out: " + to_text(part));
        for (const BlackBox& box : report.omissions.black_boxes) comment("black box: " + to_text(box));
    }

    void add(ConditionId id) {
        const ConditionResult& result = report_.coverage.conditions[id.point][id.index];
        const Place& place = report_.points[id.point].place;
        if (result.status == Status::unreachable) {
            leave_out(place, label(id), result.finding);
        } else {
            line_at(place).conditions.push_back(id);
        }
    }

    void add(const BranchResult& result) {
        const Point& point = report_.points[result.branch.point];
        if (result.status == Status::unreachable) {
            leave_out(point.place,
                      fmt::format("the {} branch of '{}' of {}", outcome_name(report_, result.branch), point.text,
                                  point.instance),
                      result.finding);
            return;
        }
        line_at(point.is_arm() ? point.case_place : point.place).branches.push_back(&result);
        if (!point.is_arm()) return;
        std::optional<bool>& is_taken = line_at(point.place).is_arm_taken;
        is_taken = is_taken == true || result.status == Status::covered;
    }

    [[nodiscard]] std::string text() const {
        std::string all = comments_;
        for (const auto& [file, lines] : files_) {
            Records branches;
            Records conditions;
            Records reached;
            for (const auto& [number, line] : lines) {
                add_branches(branches, number, line);
                add_conditions(conditions, number, line);
                reached.add(fmt::format("DA:{},{:d}", number, line.is_reached()), line.is_reached());
            }
            all += fmt::format("TN:\nSF:{}\n{}{}{}end_of_record\n", file, branches.with_totals("BR"),
                               conditions.with_totals("MC"), reached.with_totals("L"));
        }
        return all;
    }

private:
    void comment(std::string_view words) { comments_ += fmt::format("# {}\n", printable(words)); }

    void leave_out(const Place& place, const std::string& what, const Finding& finding) {
        comment(fmt::format("unreachable: {}: {}: {}", to_text(place), what, describe(finding)));
    }

    Line& line_at(const Place& place) { return files_[printable(place.file)][std::max<std::size_t>(place.line, 1)]; }

    [[nodiscard]] std::string label(ConditionId id) const {
        const Point& decision = report_.points[id.point];
        return printable(
            fmt::format("'{}' in '{}' of {}", decision.conditions[id.index].text, decision.text, decision.instance));
    }

    void add_conditions(Records& records, std::size_t number, const Line& line) const {
        for (std::size_t i = 0; i < line.conditions.size(); ++i) {
            const ConditionId id = line.conditions[i];
            const bool is_hit = report_.coverage.conditions[id.point][id.index].status == Status::covered;
            for (const char sense : {'t', 'f'}) {
                records.add(fmt::format("MCDC:{},{},{},{:d},{},{}", number, line.conditions.size(), sense, is_hit, i,
                                        label(id)),
                            is_hit);
            }
        }
    }

    /// A block is a decision or a `case`, in one instance.
    void add_branches(Records& records, std::size_t number, const Line& line) const {
        std::map<std::tuple<PointId, std::string, Place>, std::size_t> numbers;
        std::vector<std::vector<const BranchResult*>> blocks;
        for (const BranchResult* result : line.branches) {
            const Point& point = report_.points[result->branch.point];
            const auto [block, is_new] = numbers.try_emplace(
                {point.is_arm() ? 0 : result->branch.point, point.instance, point.case_place}, blocks.size());
            if (is_new) blocks.emplace_back();
            blocks[block->second].push_back(result);
        }
        const char missed = line.is_reached() ? '0' : '-';
        for (std::size_t block = 0; block < blocks.size(); ++block) {
            for (std::size_t i = 0; i < blocks[block].size(); ++i) {
                const Branch branch = blocks[block][i]->branch;
                const std::size_t index = report_.points[branch.point].is_arm() ? i : branch.outcome ? 0 : 1;
                const bool is_hit = blocks[block][i]->status == Status::covered;
                records.add(fmt::format("BRDA:{},{},{},{}", number, block, index, is_hit ? '1' : missed), is_hit);
            }
        }
    }

    const Report& report_;
    std::string comments_;
    std::map<std::string, std::map<std::size_t, Line>> files_;
};

}  // namespace

Attachment to_lcov(const Report& report) {
    Tracefile tracefile(report);
    for (PointId point = 0; point < report.coverage.conditions.size(); ++point) {
        for (std::uint32_t index = 0; index < report.coverage.conditions[point].size(); ++index)
            tracefile.add(ConditionId{point, index});
    }
    for (const BranchResult& result : report.coverage.branches) tracefile.add(result);
    return {"lcov", ".info", tracefile.text()};
}

}  // namespace hilt::exports
