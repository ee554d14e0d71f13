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

namespace hilt {
namespace {

struct Line {
    std::vector<const ObjectiveResult*> conditions;
    std::vector<const ObjectiveResult*> branches;
    std::optional<bool> is_arm_taken;  ///< Set if an arm begins here. Its branch is on the line of its `case`.

    /// lcov rejects a line that ran and took none of its branches.
    [[nodiscard]] bool is_reached() const {
        if (branches.empty()) return is_arm_taken == true;
        return std::ranges::any_of(branches, &ObjectiveResult::is_covered);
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

    void add(const ObjectiveResult& result) {
        const Point& point = report_.points[result.objective.point];
        if (result.status == Status::unreachable) {
            comment(fmt::format("unreachable: {}: {}: {}", to_text(point.place), label(result.objective),
                                describe(result.finding)));
            return;
        }
        Line& line = line_at(point.is_arm() ? point.case_place : point.place);
        (result.objective.is_condition() ? line.conditions : line.branches).push_back(&result);
        if (!point.is_arm()) return;
        std::optional<bool>& is_taken = line_at(point.place).is_arm_taken;
        is_taken = is_taken == true || result.is_covered();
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

    Line& line_at(const Place& place) { return files_[printable(place.file)][std::max<std::size_t>(place.line, 1)]; }

    [[nodiscard]] std::string label(Objective objective) const {
        const auto [point, place, text, name] = source_of(objective, report_.points);
        const std::string part = objective.is_condition()
                                     ? fmt::format("'{}' in", text)
                                     : fmt::format("the {} branch of", outcome_name(report_, objective));
        return printable(fmt::format("{} '{}' of {}", part, point.text, point.instance));
    }

    void add_conditions(Records& records, std::size_t number, const Line& line) const {
        for (std::size_t i = 0; i < line.conditions.size(); ++i) {
            const bool is_hit = line.conditions[i]->is_covered();
            for (const char sense : {'t', 'f'}) {
                records.add(fmt::format("MCDC:{},{},{},{:d},{},{}", number, line.conditions.size(), sense, is_hit, i,
                                        label(line.conditions[i]->objective)),
                            is_hit);
            }
        }
    }

    /// A block is a decision or a `case`, in one instance.
    void add_branches(Records& records, std::size_t number, const Line& line) const {
        std::map<std::tuple<PointId, std::string, Place>, std::size_t> numbers;
        std::vector<std::vector<const ObjectiveResult*>> blocks;
        for (const ObjectiveResult* result : line.branches) {
            const Point& point = report_.points[result->objective.point];
            const auto [block, is_new] = numbers.try_emplace(
                {point.is_arm() ? 0 : result->objective.point, point.instance, point.case_place}, blocks.size());
            if (is_new) blocks.emplace_back();
            blocks[block->second].push_back(result);
        }
        const char missed = line.is_reached() ? '0' : '-';
        for (std::size_t block = 0; block < blocks.size(); ++block) {
            for (std::size_t i = 0; i < blocks[block].size(); ++i) {
                const Objective branch = blocks[block][i]->objective;
                const std::size_t index = report_.points[branch.point].is_arm() ? i : branch.index;
                const bool is_hit = blocks[block][i]->is_covered();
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
    for (const ObjectiveResult& result : report.coverage) tracefile.add(result);
    return {"lcov", ".info", tracefile.text()};
}

}  // namespace hilt
