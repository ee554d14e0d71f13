// The user's text is always in a code span and never in a table, where renderers disagree on what a `|` means.

#include <algorithm>
#include <cctype>

#include <fmt/format.h>

#include "embedded/summary_md_in.hpp"
#include "hil/core/template.hpp"
#include "host/evidence/exports/exports.hpp"
#include "host/evidence/exports/verdict.hpp"
#include "host/evidence/views/clock_notes.hpp"
#include "host/evidence/views/omission_notes.hpp"
#include "host/model/text/terminal.hpp"

namespace hilt {
namespace {

constexpr std::size_t most_listed = 25;

using Items = std::vector<std::string>;

std::string code(std::string_view text) {
    const std::string line = clipped(printable(text), 300);
    std::string fence = "`";
    while (line.find(fence) != std::string::npos) fence += '`';
    return fmt::format("{0}{1}{2}{1}{0}", fence, fence.size() > 1 || line.empty() ? " " : "", line);
}

TemplateData row(const std::string& name, const Tally& tally) {
    const std::optional<double> closure = percent(tally.closed(), tally.total());
    return {{"name", name},
            {"total", tally.total()},
            {"covered", tally.covered},
            {"unreachable", tally.unreachable},
            {"waived", tally.waived},
            {"unknown", tally.unknown},
            {"closure", closure ? fmt::format("{:.1f}%", *closure) : "none"}};
}

Items holes(const Report& report, Status status) {
    Items items;
    for (const ObjectiveResult& result : report.coverage) {
        if (result.status != status) continue;
        const auto [point, place, text, name] = source_of(result.objective, report.points);
        const std::string what =
            result.objective.is_condition() ? name : outcome_name(report, result.objective) + " branch of";
        items.push_back(fmt::format("{}: {} {} in {}: {}", code(to_text(place)), what, code(text), code(point.instance),
                                    code(describe(result.finding))));
    }
    return items;
}

std::vector<TemplateData> lists(const Report& report) {
    std::vector<TemplateData> all;
    const auto add = [&](const std::string& title, const auto& things, const auto& text_of) {
        if (things.empty()) return;
        std::vector<TemplateData> items;
        for (std::size_t i = 0; i < std::min(things.size(), most_listed); ++i)
            items.push_back({{"text", text_of(things[i])}});
        all.push_back(
            {{"title", title}, {"count", things.size()}, {"items", items}, {"more", things.size() - items.size()}});
    };
    const auto as_it_is = [](const std::string& text) { return text; };
    add("Failed tests", report.failures, [](const Failure& failure) {
        return code(failure.mismatches.at(0).test) + ": " + code(describe(failure.mismatches.at(0)));
    });
    Items notes;
    for (const Section& section : report.sections) {
        for (const Note& note : section.notes) notes.push_back(note.label + ": " + note.text);
    }
    add("Other results", notes, code);
    add("Unknown", holes(report, Status::unknown), as_it_is);
    add("Waived", holes(report, Status::waived), as_it_is);
    add("Proved unreachable", holes(report, Status::unreachable), as_it_is);
    add("Not analysed", report.skipped,
        [](const Skipped& skipped) { return code(to_text(skipped.place)) + ": " + code(skipped.reason); });
    const auto described = [](const auto& omitted) { return code(to_text(omitted)); };
    add("Left out", report.omissions.left_out, described);
    add("Black boxes", report.omissions.black_boxes, described);
    const Interface& interface = report.interface;
    Items clocks;
    for (const Clock& clock : interface.clocks) clocks.push_back(describe(clock, interface));
    if (!interface.resets.empty()) clocks.push_back("tests open with reset for " + describe_opening(interface));
    for (const Note& note : clock_notes(report)) clocks.push_back(note.label + ": " + note.text);
    add("Clocks and reset", clocks, code);
    add("Assumptions", report.assumptions, [](const Assumed& assumed) { return code(assumed.text); });
    if (report.power_up == PowerUp::zero) add("Registers assumed to start at 0", report.registers_without_reset, code);
    add("Warnings", report.warnings, [](const Diagnostic& warning) {
        return (warning.place.file.empty() ? "" : code(to_text(warning.place)) + ": ") + code(warning.message);
    });
    return all;
}

}  // namespace

Attachment to_markdown(const Report& report, std::optional<double> fail_under) {
    const CheckOutcome verdict = run_verdict(report, fail_under);
    std::string word = to_text(verdict.checks);
    for (char& letter : word) letter = static_cast<char>(std::toupper(letter));
    const Totals totals = totals_of(report);
    std::vector<TemplateData> tallies;
    tallies.reserve(objective_kinds.size() + 2);
    for (const ObjectiveKind kind : objective_kinds) tallies.push_back(row(plural_of(kind), totals.of(kind)));
    tallies.push_back(row("both", totals.objectives));
    if (totals.state_pairs.total() > 0) tallies.push_back(row("classes in states", totals.state_pairs));
    const TemplateData data{
        {"verdict", word},
        {"top", code(report.interface.top)},
        {"reason", code(verdict.reason)},
        {"command", report.command},
        {"target", report.target.kind + (report.target.is_virtual ? " (virtual)" : "")},
        {"tests", counted(report.tests.size(), "test")},
        {"steps", counted(totals.steps, "step")},
        {"criterion", to_text(report.criterion)},
        {"measured_on", report.runs.empty() ? report.measured_on() : counted(report.runs.size(), "run")},
        {"tallies", tallies},
        {"lists", lists(report)}};
    return {"summary", ".md", render_template(embedded::summary_md_in, data)};
}

}  // namespace hilt
