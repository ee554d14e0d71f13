#include "host/evidence/report/gaps.hpp"

#include <algorithm>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/evidence/report/json_text.hpp"
#include "host/evidence/report/totals.hpp"
#include "host/model/text/terminal.hpp"

namespace hilt {
namespace {

constexpr std::size_t named_gaps = 5;

std::string first_few(std::vector<std::string> names) {
    if (names.size() > named_gaps + 1) {
        names[named_gaps] = fmt::format("{} more", names.size() - named_gaps);
        names.resize(named_gaps + 1);
    }
    const std::string last = names.back();
    names.pop_back();
    return names.empty() ? last : fmt::format("{} and {}", fmt::join(names, ", "), last);
}

/// A relation judges its tests together, so they have no verdict of their own.
std::uint64_t unjudged_tests(const Report& report) {
    if (report.command == "relations" || report.interface.outputs.empty()) return 0;
    const auto is_of_relations = [&](std::size_t run) { return report.runs.at(run).command == "relations"; };
    return static_cast<std::uint64_t>(std::ranges::count_if(report.results, [&](const TestResult& result) {
        return verdict_of(result) == std::string_view("unchecked") &&
               std::ranges::none_of(result.runs, is_of_relations);
    }));
}

Section unchecked_outputs_section(const Report& report) {
    const std::size_t width = report.interface.output_width();
    Bits unchecked = report.checked_outputs.width() == 0 ? Bits::ones(width) : ~report.checked_outputs;
    // Only a testbench knows what it looked at.
    const bool is_vouched = std::ranges::any_of(report.results, &TestResult::is_vouched);
    if (is_vouched) unchecked = Bits(width);
    Json list = Json::array();
    std::vector<std::string> names;
    for (const Port& port : report.interface.outputs) {
        const Bits bits = unchecked.slice(port.offset, port.width);
        if (!bits.any()) continue;
        list.push_back({{"port", port.name}, {"whole", bits.all()}, {"bits", to_text(bits)}});
        names.push_back(fmt::format("{}output '{}'", bits.all() ? "" : counted(bits.count(), "bit") + " of ",
                                    clipped(port.name, 60)));
    }
    Section section{"unchecked_outputs", held(list)};
    if (verdict_of(report) == Checks::unchecked && !is_vouched) return section;
    if (const std::uint64_t tests = unjudged_tests(report); tests != 0)
        section.caveat = "nothing judged the outputs of " + counted(tests, "test");
    if (!names.empty()) add_clause(section.caveat, "nothing checked " + first_few(std::move(names)));
    return section;
}

Section unrun_assertions_section(const Report& report) {
    Section section{"assertions"};
    Json list = Json::array();
    for (const auto& [place, text] : report.omissions.assertions) {
        list.push_back(with_place({{"status", "not checked"}}, place, {{"text", text}}));
        if (list.size() > named_gaps) continue;
        section.notes.push_back({list.size() == 1 ? "assertions" : "",
                                 fmt::format("not checked: {}: {}", to_text(place), clipped(text, 80))});
    }
    if (list.size() > named_gaps)
        section.notes.push_back({"", fmt::format("and {} more in report.json", list.size() - named_gaps)});
    if (!list.empty())
        section.caveat =
            counted(list.size(), "assertion of the design was", "assertions of the design were") + " not run";
    section.data = held(list);
    return section;
}

Section cut_short_section(const Report& report) {
    std::set<std::string> all = report.cut_short;
    if (report.search && report.search->end != SearchEnd::finished)
        all.insert(report.search->end == SearchEnd::time_out ? cuts::tests : cuts::tests_by_user);
    const Totals totals = totals_of(report);
    const auto has_open_properties = [](const Section& section) {
        return section.key == "properties" && !section.caveat.empty();
    };
    if (totals.objectives.unknown + totals.objectives.waived + totals.state_pairs.unknown == 0 &&
        std::ranges::none_of(report.sections, has_open_properties)) {
        for (const char* search : {cuts::tests, cuts::tests_by_user, cuts::proofs}) all.erase(search);
    }
    if (report.equivalence != Equivalence::proved) all.insert(cuts::equivalence);
    return {.key = "cut_short", .data = held(all), .caveat = fmt::format("{}", fmt::join(all, "; "))};
}

}  // namespace

void add_checked_outputs(Report& report, const Bits& bits) {
    if (bits.width() == 0) return;
    report.checked_outputs = report.checked_outputs.width() == 0 ? bits : report.checked_outputs | bits;
}

bool is_gap_section(const Section& section) {
    return section.key == "unchecked_outputs" || section.key == "assertions" || section.key == "cut_short";
}

void add_gap_sections(Report& report) {
    std::erase_if(report.sections, is_gap_section);
    for (const auto make : {unchecked_outputs_section, unrun_assertions_section, cut_short_section})
        report.sections.push_back(make(report));
}

}  // namespace hilt
