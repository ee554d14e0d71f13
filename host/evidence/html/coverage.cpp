#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/evidence/html/parts.hpp"
#include "host/evidence/report/totals.hpp"
#include "host/evidence/views/holes.hpp"

namespace hilt::html {
namespace {

/// A decision with more conditions shows only the rows of its pairs.
constexpr std::size_t whole_table_conditions = 4;
/// With more, a row's values share one cell.
constexpr std::size_t most_condition_columns = 12;

std::string place_of(const Place& place) {
    return fmt::format("{}:{}:{}", escape(place.file), place.line, place.column);
}

const char* name_of(const Point& point, const Branch& branch) {
    if (point.is_arm()) return "case arm";
    return branch.outcome ? "true branch" : "false branch";
}

std::string reason_of(Status status, const Finding& finding) {
    std::string text = finding.reason;
    if (status == Status::unreachable) text += fmt::format(" (proof: {})", to_text(finding.proof));
    if (!finding.assumptions.empty()) text += fmt::format("; assuming {}", fmt::join(finding.assumptions, ", "));
    if (finding.waiver)
        text = status == Status::waived ? to_text(*finding.waiver) : text + "; " + to_text(*finding.waiver);
    return escape(text);
}

List truth_table(const Point& point, const std::vector<ConditionResult>& results, Waveforms& waveforms) {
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
        const auto& pair = results[c].pair;
        if (!pair) continue;
        for (const Sighting& seen : *pair) {
            Line& line = lines[letters(seen.conditions)];
            line.outcome = seen.outcome;
            line.pairs.insert(c);
            line.links[{seen.test, seen.step}] = waveforms.link(seen.test, seen.step);
        }
    }
    List rows;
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

}  // namespace

List hierarchy(const Report& report) {
    struct Instance {
        Tally conditions;
        Tally branches;
        std::size_t first_point = 0;
    };
    std::map<std::vector<std::string>, Instance> instances;
    const auto add = [&](std::size_t point, Tally Instance::* counts, Status status) {
        const std::string& name = report.points.at(point).instance;
        std::vector<std::string> path;
        for (std::size_t begin = 0; begin <= name.size();) {
            // An escaped identifier may hold dots, and ends at a space.
            const std::size_t from = name[begin] == '\\' ? name.find(' ', begin) : begin;
            const std::size_t end = std::min(name.find('.', from), name.size());
            path.push_back(name.substr(begin, end - begin));
            (instances.try_emplace(path, Instance{{}, {}, point}).first->second.*counts).add(status);
            begin = end + 1;
        }
    };
    for (std::size_t p = 0; p < report.coverage.conditions.size(); ++p) {
        for (const ConditionResult& result : report.coverage.conditions[p])
            add(p, &Instance::conditions, result.status);
    }
    for (const BranchResult& result : report.coverage.branches)
        add(result.branch.point, &Instance::branches, result.status);

    List rows;
    for (const auto& [path, instance] : instances) {
        const auto& [conditions, branches, point] = instance;
        const std::size_t total = conditions.total() + branches.total();
        const std::size_t covered = conditions.covered + branches.covered;
        const std::size_t unreachable = conditions.unreachable + branches.unreachable;
        rows.push_back({{"name", escape(path.back())},
                        {"depth", path.size() - 1},
                        {"point", point},
                        {"conditions", fmt::format("{} of {}", conditions.covered, conditions.total())},
                        {"branches", fmt::format("{} of {}", branches.covered, branches.total())},
                        {"covered", covered},
                        {"unreachable", unreachable},
                        {"waived", conditions.waived + branches.waived},
                        {"unknown", conditions.unknown + branches.unknown},
                        {"closure", 100 * (conditions.closed() + branches.closed()) / total}});
    }
    return rows;
}

List holes(const Report& report) {
    List rows;
    for (const Status status : {Status::unknown, Status::waived, Status::unreachable}) {
        const auto add = [&](std::size_t point, const char* kind, const Place& place, const std::string& text,
                             const Finding& finding) {
            rows.push_back({{"status", std::string(to_text(status))},
                            {"point", point},
                            {"kind", kind},
                            {"place", place_of(place)},
                            {"instance", escape(report.points[point].instance)},
                            {"text", escape(text)},
                            {"reason", reason_of(status, finding)}});
        };
        for (std::size_t p = 0; p < report.points.size(); ++p) {
            for (std::size_t c = 0; c < report.points[p].conditions.size(); ++c) {
                const Condition& condition = report.points[p].conditions[c];
                const ConditionResult& result = report.coverage.conditions.at(p).at(c);
                if (result.status == status) add(p, "condition", condition.place, condition.text, result.finding);
            }
        }
        for (const BranchResult& result : report.coverage.branches) {
            const Point& point = report.points.at(result.branch.point);
            if (result.status == status)
                add(result.branch.point, name_of(point, result.branch), point.place, point.text, result.finding);
        }
    }
    return rows;
}

List decisions(const Report& report, Waveforms& waveforms) {
    std::vector<List> branches(report.points.size());
    for (std::size_t index = 0; index < report.coverage.branches.size(); ++index) {
        const BranchResult& result = report.coverage.branches[index];
        const auto& seen = result.sighting;
        branches.at(result.branch.point)
            .push_back(
                {{"name", name_of(report.points.at(result.branch.point), result.branch)},
                 {"text", ""},
                 {"status", std::string(to_text(result.status))},
                 {"is_extra", seen && report.by_requirements && !report.by_requirements->branches[index].sighting},
                 {"why", seen ? waveforms.link(seen->test, seen->step) : reason_of(result.status, result.finding)}});
    }
    List cards;
    for (std::size_t p = 0; p < report.points.size(); ++p) {
        const Point& point = report.points[p];
        List items;
        std::string heads;
        for (std::size_t c = 0; c < point.conditions.size(); ++c) {
            const ConditionResult& result = report.coverage.conditions.at(p).at(c);
            const auto& pair = result.pair;
            const auto link = [&](const Sighting& seen) { return waveforms.link(seen.test, seen.step); };
            items.push_back(
                {{"name", fmt::format("c{}", c)},
                 {"text", escape(point.conditions[c].text)},
                 {"status", std::string(to_text(result.status))},
                 {"is_extra", pair && report.by_requirements && !report.by_requirements->conditions[p][c].pair},
                 {"why", pair ? fmt::format("F at {}, T at {}", link(pair->front()), link(pair->back()))
                              : reason_of(result.status, result.finding)}});
            heads += fmt::format("<th>c{}", c);
        }
        if (items.size() > most_condition_columns) heads = fmt::format("<th>c0 to c{}", items.size() - 1);
        items.insert(items.end(), branches[p].begin(), branches[p].end());
        cards.push_back(
            {{"point", p},
             {"text", escape(point.text)},
             {"place", place_of(point.place)},
             {"instance", escape(point.instance)},
             {"blind_spot", escape(point.blind_spot)},
             {"requirements", requirements_of(report, p)},
             {"items", std::move(items)},
             {"heads", std::move(heads)},
             {"rows", point.is_arm() ? List() : truth_table(point, report.coverage.conditions.at(p), waveforms)}});
    }
    return cards;
}

}  // namespace hilt::html
