#include "host/evidence/views/class_table.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/evidence/report/totals.hpp"
#include "host/model/text/terminal.hpp"

namespace hilt {
namespace {

constexpr std::size_t listed_classes = 100;
constexpr std::size_t widest_names = 60;
constexpr std::size_t widest_member = 70;

using Cells = std::vector<std::string>;

std::vector<std::string> aligned(const std::vector<Cells>& rows) {
    std::vector<std::size_t> widths(rows.front().size());
    for (const Cells& row : rows) {
        for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], character_count(row[i]));
    }
    std::vector<std::string> lines;
    for (const Cells& row : rows) {
        std::string& line = lines.emplace_back();
        for (std::size_t i = 0; i + 1 < row.size(); ++i)
            line += row[i] + std::string(widths[i] + 2 - character_count(row[i]), ' ');
        line += row.back();
    }
    return lines;
}

std::string word_for(Status status) {
    return status == Status::covered ? "applied" : status == Status::unreachable ? "impossible" : "unknown";
}

void add_reasons(std::vector<std::string>& lines, const ClassResults& results, const ClassResults::State& state) {
    std::map<std::pair<Status, std::string>, Cells> groups;
    for (std::size_t i = 0; i < state.cells.size(); ++i) {
        const ClassResults::Cell& cell = state.cells[i];
        if (cell.status != Status::covered)
            groups[{cell.status, cell.finding.reason}].push_back(results.classes[i].name);
    }
    for (const auto& [why, names] : groups) {
        const std::string which = names.size() == state.cells.size() ? "every class"
                                  : names.size() > 6                 ? counted(names.size(), "class", "classes")
                                                                     : fmt::format("{}", fmt::join(names, ", "));
        lines.push_back(fmt::format("{}: {} in state {}: {}", word_for(why.first), which, state.name, why.second));
    }
}

}  // namespace

std::vector<std::string> class_table(const ClassResults& results) {
    std::vector<Cells> legend;
    Cells names;
    for (const auto& [name, text, parent] : results.propositions) {
        legend.push_back({parent.empty() ? name : fmt::format("{} if {}", name, parent), text});
        names.push_back(name);
    }
    std::vector<std::string> lines = aligned(legend);
    lines.emplace_back();

    const bool is_spread = fmt::formatted_size("{}", fmt::join(names, "  ")) <= widest_names;
    std::vector<Cells> rows{is_spread ? names : Cells{"the propositions, in that order"}};
    rows.front().insert(rows.front().begin(), "class");
    for (const ClassResults::State& state : results.states) rows.front().push_back(state.name);
    rows.front().emplace_back("representative");
    for (std::size_t i = 0; i < std::min(results.classes.size(), listed_classes); ++i) {
        const ClassResults::Class& each = results.classes[i];
        Cells& row = rows.emplace_back(Cells{each.name});
        for (std::size_t p = 0; p < each.truth.size(); ++p) {
            if (is_spread || p == 0) row.emplace_back();
            if (!is_spread && p != 0 && p % 5 == 0) row.back() += ' ';
            row.back() += each.truth[p];
        }
        for (const ClassResults::State& state : results.states) row.push_back(word_for(state.cells[i].status));
        row.push_back(clipped(each.members.front(), widest_member));
        if (each.members.size() > 1) row.back() += fmt::format(" (and {} more)", each.members.size() - 1);
    }
    std::ranges::move(aligned(rows), std::back_inserter(lines));
    if (results.classes.size() > listed_classes)
        lines.push_back(fmt::format("... and {} more in report.json", results.classes.size() - listed_classes));
    for (const ClassResults::State& state : results.states) add_reasons(lines, results, state);
    return lines;
}

std::vector<Note> class_notes(const Report& report) {
    if (!report.classes) return {};
    const ClassResults& results = *report.classes;
    std::vector<Note> notes{{"classes", fmt::format("{}, from {}", results.classes.size(),
                                                    counted(results.propositions.size(), "proposition"))}};
    const SweepTotals& sequences = results.sequences;
    std::string text = fmt::format("{} of length {}", sequences.run, results.length);
    if (results.strength != 0) text += fmt::format(" and strength {}", results.strength);
    text += ", " + counted(sequences.steps, "step");
    if (sequences.excluded != 0) text += fmt::format("; {} more break an assumption", sequences.excluded);
    if (!sequences.is_complete) {
        text += fmt::format("; stopped {}, with {} not run", report.ended_early() ? "by the board" : "by failures",
                            results.planned - sequences.run - sequences.excluded);
    }
    notes.push_back({"sequences", text, !sequences.is_complete});
    if (results.states.empty()) return notes;
    const Tally pairs = totals_of(report).state_pairs;
    text = fmt::format("{} of {} x {} state and class pairs applied", pairs.covered, results.states.size(),
                       results.classes.size());
    if (pairs.unreachable != 0) text += fmt::format(", {} proved impossible", pairs.unreachable);
    if (pairs.unknown != 0) text += fmt::format(", {} unknown", pairs.unknown);
    notes.push_back({"states", text, pairs.unknown != 0});
    return notes;
}

}  // namespace hilt
