#include "host/merge/sections.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/evidence/terminal.hpp"
#include "host/evidence/totals.hpp"

namespace hilt::merge {
namespace {

constexpr std::size_t listed_runs = 12;

void add_clause(std::string& text, const std::string& clause) {
    if (!clause.empty() && ("; " + text + "; ").find("; " + clause + "; ") == std::string::npos)
        text += (text.empty() ? "" : "; ") + clause;
}

void unite_lists(Json& list, const Json& more) {
    std::set<std::string> present;
    for (const Json& item : list) present.insert(json_line(item));
    for (const Json& item : more) {
        if (!present.contains(json_line(item))) list.push_back(item);
    }
}

/// Shards have each scored a part of the mutants.
void add_mutants(Json& json, const Json& more, Section& section) {
    unite_lists(json.at("mutants"), more.at("mutants"));
    const auto count = [&](const char* status) {
        const auto is_so = [&](const Json& mutant) { return mutant.at("status") == status; };
        const auto number = static_cast<std::uint64_t>(std::ranges::count_if(json["mutants"], is_so));
        json[status] = number;
        return number;
    };
    const std::uint64_t killed = count("killed");
    const std::uint64_t equivalent = count("equivalent");
    const std::uint64_t survived = count("survived");
    const std::optional<double> score = percent(killed, killed + survived);
    json.update({{"total", json["mutants"].size()}, {"score", score ? Json(*score) : Json()}});
    section.notes = {{"mutants",
                      fmt::format("{}: {} killed, {} proved equivalent, {} survived", json["mutants"].size(), killed,
                                  equivalent, survived),
                      survived != 0}};
    section.caveat = survived == 0 ? "" : counted(survived, "mutant") + " survived";
}

struct United {
    Section section;
    Json json;
    std::string job;

    /// Lists are joined. Any other result is that of the first job, and the others stay in their runs' folders.
    void add(const Section& other, const Json& other_json, const std::string& other_job) {
        if (other_json == json && other.failed == section.failed) return;
        section.lines.insert(section.lines.end(), other.lines.begin(), other.lines.end());
        for (const Note& note : other.notes) {
            if (std::ranges::find(section.notes, note.text, &Note::text) == section.notes.end())
                section.notes.push_back(note);
        }
        for (const auto text : {&Section::passed, &Section::failed, &Section::incomplete, &Section::caveat})
            add_clause(section.*text, other.*text);
        if (json.is_array()) {
            unite_lists(json, other_json);
        } else if (section.key == "mutation" && other_job == job) {
            add_mutants(json, other_json, section);
        } else if (section.key == "conformance" && json.at("counterexample").is_null() && other_job == job) {
            json = other_json;
        }
    }
};

std::string target_of(const StoredRun& run) {
    const Json& board = run.report.at("board");
    if (board.is_null()) return run.report.at("target").at("kind");
    return (run.report.at("target").at("virtual") == true ? "a virtual " : "") + board.at("name").get<std::string>();
}

/// The shards that are needed to complete each job, and are not here.
std::string missing_shards(std::span<const StoredRun> runs) {
    std::map<std::string, std::pair<const StoredRun*, std::set<std::size_t>>> jobs;
    for (const StoredRun& run : runs)
        jobs.try_emplace(run.job(), &run, std::set<std::size_t>()).first->second.second.insert(run.shard().index);
    std::string text;
    for (const auto& [job, found] : jobs) {
        const std::size_t count = found.first->shard().count;
        if (found.second.size() >= count) continue;
        std::size_t first = 0;
        while (found.second.contains(first)) ++first;
        const std::size_t others = count - found.second.size() - 1;
        add_clause(text, fmt::format("shard {}/{} of 'hilt {}'{} missing", first + 1, count,
                                     found.first->report.at("command").get<std::string>(),
                                     others == 0 ? " is" : fmt::format(" and {} more are", others)));
    }
    return text;
}

Section runs_section(std::span<const StoredRun> runs, Report& report) {
    Section section{"merge"};
    for (const StoredRun& run : runs) {
        const std::string verdict = run.report.at("summary").at("verdict");
        if (verdict == "incomplete") add_clause(section.incomplete, fmt::format("run {} ended early", run.bundle.run));
        if (section.notes.size() == listed_runs) continue;
        const Shard shard = run.shard();
        section.notes.push_back(
            {section.notes.empty() ? "runs" : "",
             fmt::format("{}  {}{} on {}: {}, {}", run.bundle.run, run.report.at("command").get<std::string>(),
                         shard.count == 1 ? "" : fmt::format(" {}/{}", shard.index + 1, shard.count), target_of(run),
                         counted(run.report.at("tests").size(), "test"), verdict)});
    }
    if (runs.size() > listed_runs) section.notes.push_back({"", fmt::format("and {} more", runs.size() - listed_runs)});
    // The missing one may be the one that failed.
    const std::string missing = missing_shards(runs);
    add_clause(section.incomplete, missing);
    section.json = json_text({{"missing_shards", missing.empty() ? Json() : Json(missing)}});
    if (!missing.empty()) {
        report.warnings.push_back({{},
                                   missing,
                                   "name every shard's folder; shards fit only if they have the same options, and no "
                                   "time-out cut their search"});
    }
    const auto is_unchecked = [](const TestResult& result) {
        return verdict_of(result) == std::string_view("unchecked");
    };
    const auto unchecked = static_cast<std::uint64_t>(std::ranges::count_if(report.results, is_unchecked));
    if (unchecked != 0 && report.checked_bits != 0)
        add_clause(section.caveat, fmt::format("nothing judged the outputs of {}", counted(unchecked, "test")));
    return section;
}

}  // namespace

void merge_sections(std::span<const StoredRun> runs, Report& report) {
    std::vector<United> all;
    for (const StoredRun& run : runs) {
        for (const Section& section : run.bundle.sections) {
            if (section.key == "requirements" || section.key == "waivers") continue;  // They are applied afresh.
            const Json& json = run.report.at(section.key);
            const auto found =
                std::ranges::find(all, section.key, [](const United& united) { return united.section.key; });
            if (found == all.end()) {
                all.push_back({section, json, run.job()});
            } else {
                found->add(section, json, run.job());
            }
        }
    }
    for (auto& [section, json, job] : all) {
        if (section.key == "relations")
            std::ranges::stable_sort(json.get_ref<Json::array_t&>(), {},
                                     [](const Json& each) { return each.at("line").get<std::size_t>(); });
        section.json = json_text(json);
        report.sections.push_back(std::move(section));
    }
    report.sections.push_back(runs_section(runs, report));
}

std::string describe(const StoredRun& run) {
    Json json{{"id", run.bundle.run}};
    for (const char* key : {"command", "shard", "target", "board", "oracle", "hilt_version"})
        json[key] = run.report.at(key);
    if (!json["board"].is_null()) json["board"].erase("tests");
    for (const char* key : {"tests", "steps", "checked_bits", "verdict"}) json[key] = run.report.at("summary").at(key);
    return json_text(json);
}

}  // namespace hilt::merge
