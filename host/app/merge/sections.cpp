#include "host/app/merge/sections.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/app/merge/gaps.hpp"
#include "host/app/merge/shard_sections.hpp"
#include "host/model/text/terminal.hpp"

namespace hilt::merge {
namespace {

constexpr std::size_t listed_runs = 12;

void unite_lists(Json& list, const Json& more) {
    std::set<std::string> present;
    for (const Json& item : list) present.insert(json_line(item));
    for (const Json& item : more) {
        if (!present.contains(json_line(item))) list.push_back(item);
    }
}

/// What one run has under a key.
struct Contribution {
    const StoredRun* run = nullptr;
    ReadSection read;
};

/// The shards of the first job make one result. Of other runs, lists are joined and failures count, and the rest stays
/// in their folders.
Section unite_section(const std::vector<Contribution>& all) {
    const Contribution& first = all.front();
    const std::string job = first.run->job();
    ReadSection whole = first.read;
    std::map<std::size_t, const ReadSection*> shards{{first.run->shard().index, &first.read}};
    for (const auto& [run, read] : all) {
        if (run->job() == job && shards.emplace(run->shard().index, &read).second) add_shard(whole, read);
    }
    for (const auto& [run, read] : all) {
        const ReadSection& known = run->job() == job ? *shards.at(run->shard().index) : whole;
        if (read.json == known.json && read.section.failed == known.section.failed) continue;
        add_words(whole.section, read.section);
        if (whole.json.is_array()) unite_lists(whole.json, read.json);
    }
    if (whole.section.key == "relations") {
        std::ranges::stable_sort(whole.json.get_ref<Json::array_t&>(), {},
                                 [](const Json& each) { return each.at("line").get<std::size_t>(); });
    }
    whole.section.json = json_text(whole.json);
    return std::move(whole.section);
}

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
            by_key[section.key].push_back({&run, {section, run.report.at(section.key)}});
        }
    }
    for (const std::string& key : keys) report.sections.push_back(unite_section(by_key.at(key)));
    unite_gaps(runs, report);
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
