// lcov knows an MC/DC group by its line and size alone, and adds up groups that share both. So all conditions of a
// line, of every decision and instance, form one group in which each has an index of its own.

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "host/evidence/omission_notes.hpp"
#include "host/evidence/terminal.hpp"
#include "host/exports/exports.hpp"

namespace hilt::exports {
namespace {

struct Line {
    std::vector<ConditionId> conditions;
    std::vector<const BranchResult*> branches;
};

/// The records of one kind in one file.
struct Records {
    std::string text;
    std::size_t found = 0;
    std::size_t hit = 0;

    void add(const std::string& record, bool is_hit, bool counts = true) {
        text += record + "\n";
        found += counts ? 1 : 0;
        hit += is_hit ? 1 : 0;
    }
    [[nodiscard]] std::string with_totals(std::string_view prefix) const {
        return fmt::format("{0}{1}F:{2}\n{1}H:{3}\n", text, prefix, found, hit);
    }
};

void add_conditions(Records& records, const Report& report, std::size_t number, const Line& line) {
    for (std::size_t i = 0; i < line.conditions.size(); ++i) {
        const auto [point, index] = line.conditions[i];
        const Point& decision = report.points[point];
        const Status status = report.coverage.conditions[point][index].status;
        const bool is_hit = status == Status::covered;
        const std::string label = printable(
            fmt::format("'{}' in '{}' of {}", decision.conditions[index].text, decision.text, decision.instance));
        for (const char sense : {'t', 'f'}) {
            records.add(fmt::format("MCDC:{},{}{},{},{:d},{},{}", number, status == Status::unreachable ? "U" : "",
                                    line.conditions.size(), sense, is_hit, i, label),
                        is_hit, status != Status::unreachable);
        }
    }
}

void add_branches(Records& records, std::size_t number, const Line& line, bool is_reached) {
    std::map<PointId, std::size_t> blocks;
    for (const BranchResult* result : line.branches) {
        const std::size_t block = blocks.emplace(result->branch.point, blocks.size()).first->second;
        const bool is_hit = result->status == Status::covered;
        const char missed = is_reached ? '0' : '-';
        records.add(fmt::format("BRDA:{},{},{:d},{}", number, block, !result->branch.outcome, is_hit ? '1' : missed),
                    is_hit);
    }
}

}  // namespace

Attachment to_lcov(const Report& report) {
    std::map<std::string, std::map<std::size_t, Line>> files;
    const auto line_of = [&](PointId point) -> Line& {
        const Place& place = report.points[point].place;
        return files[printable(place.file)][std::max<std::size_t>(place.line, 1)];
    };
    for (PointId point = 0; point < report.coverage.conditions.size(); ++point) {
        for (std::uint32_t index = 0; index < report.coverage.conditions[point].size(); ++index)
            line_of(point).conditions.push_back({point, index});
    }
    for (const BranchResult& result : report.coverage.branches)
        line_of(result.branch.point).branches.push_back(&result);

    std::string text;
    for (const LeftOut& part : report.omissions.left_out)
        text += fmt::format("# left out: {}\n", printable(to_text(part)));
    for (const BlackBox& box : report.omissions.black_boxes)
        text += fmt::format("# black box: {}\n", printable(to_text(box)));
    for (const auto& [file, lines] : files) {
        Records branches;
        Records conditions;
        Records reached;
        for (const auto& [number, line] : lines) {
            const bool is_reached = std::ranges::any_of(
                line.branches, [](const BranchResult* result) { return result->status == Status::covered; });
            add_branches(branches, number, line, is_reached);
            add_conditions(conditions, report, number, line);
            reached.add(fmt::format("DA:{},{:d}", number, is_reached), is_reached);
        }
        text += fmt::format("TN:\nSF:{}\n{}{}{}end_of_record\n", file, branches.with_totals("BR"),
                            conditions.with_totals("MC"), reached.with_totals("L"));
    }
    return {"lcov", ".info", text};
}

}  // namespace hilt::exports
