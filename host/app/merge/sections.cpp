#include "host/app/merge/sections.hpp"

#include <map>
#include <set>

#include <fmt/format.h>

#include "host/app/merge/gaps.hpp"
#include "host/app/merge/united_section.hpp"
#include "host/model/text/terminal.hpp"

namespace hilt {
namespace {

constexpr std::size_t listed_runs = 12;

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
    section.data = held({{"missing_shards", or_null(missing)}});
    if (!missing.empty()) {
        report.warnings.push_back(
            warning_of("missing-shards"_name, {}, missing,
                       "name every shard's folder; shards fit only if they have the same options, and no "
                       "time-out cut their search"));
    }
    return section;
}

}  // namespace

void merge_sections(std::span<const StoredRun> runs, Report& report) {
    std::vector<std::string> keys;
    std::map<std::string, std::vector<Contribution>> by_key;
    for (const StoredRun& run : runs) {
        for (const Section& section : run.bundle.sections) {
            if (section.key == "requirements" || section.key == "waivers") continue;  // They are applied afresh.
            if (!by_key.contains(section.key)) keys.push_back(section.key);
            Contribution& own = by_key[section.key].emplace_back(run.job(), run.shard().index, section);
            own.section.data = section_data(section.key, run.report.at(section.key));
        }
    }
    for (const std::string& key : keys) report.sections.push_back(united_section(by_key.at(key)));
    unite_gaps(runs, report);
    report.sections.push_back(runs_section(runs, report));
}

MergedRun merged_run(const StoredRun& run) {
    Json json{{"id", run.bundle.run}};
    for (const char* key : {"command", "shard", "target", "board", "oracle", "hilt_version"})
        json[key] = run.report.at(key);
    if (!json["board"].is_null()) json["board"].erase("tests");
    for (const char* key : {"tests", "steps", "checked_bits", "verdict"}) json[key] = run.report.at("summary").at(key);
    return {run.bundle.run, json["command"], run.measured_on(), held(json), run.files()};
}

}  // namespace hilt
