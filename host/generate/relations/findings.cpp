#include "host/generate/relations/findings.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/evidence/report/json_text.hpp"
#include "host/model/text/terminal.hpp"

namespace hilt::relations {
namespace {

constexpr std::size_t most_shown_steps = 20;
constexpr std::size_t widest_value = 200;

std::string test_name(const Relation& relation, std::span<const std::size_t> run) {
    std::string name = relation.name.starts_with('#') ? "relation" + relation.name.substr(1) : relation.name;
    for (const std::size_t variable : run) name += "." + relation.variables[variable].name;
    return name;
}

RelationResult::Status status_of(const Outcome& outcome, bool ended_early) {
    using enum RelationResult::Status;
    if (outcome.violations != 0) return violated;
    if (outcome.is_vacuous()) return vacuous;
    return ended_early ? incomplete : held;
}

std::string tally(const Outcome& outcome, bool ended_early) {
    std::string text = "held in " + counted(outcome.checked, "case");
    if (outcome.violations != 0) {
        text = fmt::format("violated in {} of {}", outcome.violations, counted(outcome.checked, "case"));
    } else if (outcome.is_vacuous()) {
        text = outcome.checked == 0                   ? "vacuous: no case met its precondition"
               : outcome.checked == outcome.identical ? "vacuous: every follow-up equals its source"
                                                      : "vacuous: its expectation was true whatever the outputs";
    } else if (ended_early) {
        text = "stopped by the board";
    }
    if (outcome.excluded != 0) text += fmt::format("; {} more broke an assumption", outcome.excluded);
    return outcome.was_cut ? text + "; the time-out cut the search" : text;
}

/// Adds the shrunk violation to the summary, and gives its JSON.
Json violation(const Outcome& outcome, const Subject& subject, std::vector<std::string>& lines) {
    const Relation& relation = *outcome.relation;
    const Metamodel metamodel = subject.metamodel();
    Case shrunk = *outcome.shrunk;
    lines.push_back(fmt::format("{}: relation '{}' is violated{}; the smallest case found:", to_text(relation.place),
                                relation.name, shrunk.holds ? "" : ", since its expectation is undefined"));
    Json json{{"expectation", shrunk.holds ? "false" : "undefined"}, {"variables", Json::array()}};
    for (std::size_t i = 0; i < relation.variables.size(); ++i) {
        const Variable& variable = relation.variables[i];
        const std::string role = outcome.stages[i].source ? "follow-up" : "source";
        const std::string text = subject.text_of(variable.input, shrunk.samples[i]);
        json["variables"].push_back({{"name", variable.name}, {"role", role}, {"value", text}});
        lines.push_back(fmt::format("  {:<9} {}: {}", role, variable.name, clipped(text, widest_value)));
        if (!metamodel.has_steps) continue;
        const auto run =
            static_cast<std::size_t>(std::ranges::find(relation.runs, std::vector{i}) - relation.runs.begin());
        const bool has_run = run < relation.runs.size();
        const Items& steps = shrunk.frame[has_run ? relation.variables.size() + run : i].items().front().items();
        const Type& type = *(has_run ? metamodel.response : metamodel.inputs.front())->properties.front().type.item;
        for (std::size_t step = 0; step < std::min(steps.size(), most_shown_steps); ++step)
            lines.push_back(fmt::format("    {:>3}  {}", step, to_text(steps[step], type)));
        if (steps.size() > most_shown_steps) lines.emplace_back("         and more in vectors.csv");
    }
    for (const OutputCall& output : relation.output_calls) {
        const std::string text = to_text(evaluate(output.call, shrunk.frame), output.call.type);
        json["responses"][output.text] = text;
        lines.push_back(fmt::format("  {} = {}", output.text, clipped(text, widest_value)));
    }
    for (const auto& run : relation.runs) json["tests"].push_back(test_name(relation, run));
    return json;
}

}  // namespace

std::vector<Test> tests_to_keep(std::span<const Outcome> outcomes, const Subject& subject) {
    std::vector<Test> tests;
    // By relation, so that its tests and their names are the same in a shard as in a single run.
    std::map<const Relation*, std::set<Stimulus>> kept;
    const auto keep = [&](const Relation* relation, const Stimulus& stimulus, std::string name) {
        Test& test = tests.emplace_back(std::move(name));
        for (Row& row : subject.test_of(stimulus).rows) test.append(std::move(row));
        kept[relation].insert(stimulus);
    };
    for (const Outcome& outcome : outcomes) {
        if (!outcome.shrunk) continue;
        for (const auto& run : outcome.relation->runs)
            keep(outcome.relation, outcome.shrunk->stimulus(run), test_name(*outcome.relation, run));
    }
    for (const Outcome& outcome : outcomes) {
        for (const Case& example : outcome.examples) {
            for (const auto& run : outcome.relation->runs) {
                const std::set<Stimulus>& own = kept[outcome.relation];
                if (own.contains(example.stimulus(run))) continue;
                keep(outcome.relation, example.stimulus(run),
                     fmt::format("{}.{}", test_name(*outcome.relation, {}), own.size()));
            }
        }
    }
    return tests;
}

Section relations_section(std::span<const Outcome> outcomes, const Subject& subject, const Runner& runner,
                          bool ended_early) {
    Section section{"relations"};
    auto& all = section.data.emplace<RelationResults>();
    for (const Outcome& outcome : outcomes) {
        const Relation& relation = *outcome.relation;
        if (!section.lines.empty() && (outcome.shrunk || outcome.is_vacuous())) section.lines.emplace_back();
        if (outcome.is_vacuous()) {
            section.lines.push_back(fmt::format("{}: relation '{}' tested nothing in {}", to_text(relation.place),
                                                relation.name, counted(outcome.sources, "source")));
            section.lines.emplace_back(
                outcome.checked == outcome.identical
                    ? "  hint: see that its precondition can hold, and write it as equalities between features"
                    : "  hint: see that its expectation reads an output port, and that what guards that can hold");
        }
        const RelationResult::Status status = status_of(outcome, ended_early);
        all.push_back({relation.name, relation.place.file, relation.place.line, status, outcome.checked,
                       outcome.violations, outcome.identical, outcome.excluded, outcome.was_cut});
        if (outcome.shrunk) all.back().shrunk = held(violation(outcome, subject, section.lines));
        section.notes.push_back({section.notes.empty() ? "relations" : "",
                                 fmt::format("{}: {}", relation.name, tally(outcome, ended_early)),
                                 status != RelationResult::Status::held || outcome.was_cut});
    }
    section.notes.push_back({"", fmt::format("these took {} of {} in all", counted(runner.tests_run(), "test"),
                                             counted(runner.steps_run(), "step"))});
    for (std::string& line : section.lines) line = printable(line);
    for (Note& note : section.notes) note.text = printable(note.text);
    add_totals(section);
    return section;
}

}  // namespace hilt::relations
