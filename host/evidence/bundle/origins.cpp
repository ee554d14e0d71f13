#include "host/evidence/bundle/origins.hpp"

#include <algorithm>
#include <map>
#include <string>
#include <system_error>

#include "hil/core/cache.hpp"
#include "host/evidence/bundle/bundle.hpp"
#include "host/evidence/report/json_text.hpp"

namespace hilt {
namespace {

/// Null unless the file can be read as JSON. It may be another program's.
Json json_if_any(const fs::path& file) {
    if (std::error_code ignored; !fs::is_regular_file(file, ignored)) return nullptr;
    try {
        return parse_json(read_text(file));
    } catch (const Json::exception&) {
        return nullptr;
    } catch (const Error&) {
        return nullptr;
    }
}

/// A spreadsheet that saves the file changes its hash, and a copy has another name, so either is enough.
bool is_listed_suite(const fs::path& file) {
    const Json manifest = json_if_any(file.parent_path() / manifest_name);
    if (!manifest.contains("files") || manifest.value("format", Json()) != "hilt-bundle") return false;
    return std::ranges::any_of(manifest["files"], [&](const Json& entry) {
        return entry.contains("role") && entry["role"] == "suite" &&
               (entry.value("name", Json()) == file.filename().string() ||
                entry.value("sha256", Json()) == sha256_of_file(file));
    });
}

/// The values of a waveform are the design's own.
Origin origin_in_run(const Json& run) {
    if (run.at("oracle") == "model") return Origin::model;
    return run["oracle"] == "vectors" && run.at("command") != "measure" ? Origin::person : Origin::recorded;
}

/// A merged test has the strongest origin of its runs, in which it had the same rows.
std::map<std::string, Origin> merged_origins(const Json& report) {
    std::map<std::string, Origin> of_runs;
    for (const Json& run : report.at("runs")) of_runs.emplace(run.at("id"), origin_in_run(run));
    std::map<std::string, Origin> of_tests;
    for (const Json& test : report.at("tests")) {
        Origin& origin = of_tests.emplace(test.at("name"), Origin::recorded).first->second;
        for (const Json& run : test.at("runs")) {
            if (const auto found = of_runs.find(run); found != of_runs.end()) origin = std::min(origin, found->second);
        }
    }
    return of_tests;
}

}  // namespace

ImpliedOrigins origins_from_bundle(const fs::path& file) {
    std::error_code code;
    const fs::path path = fs::canonical(file, code);
    if (code || !fs::is_regular_file(path, code)) return {};
    const Json report = json_if_any(path.parent_path() / "report.json");
    // A run that writes this key writes the column too, so a person has deleted it, which approves the values.
    if (report.contains("unchecked_outputs") || !is_listed_suite(path)) return {};
    std::map<std::string, Origin> of_tests;
    Origin of_others = Origin::recorded;
    try {
        if (report.contains("runs")) {
            of_tests = merged_origins(report);
        } else {
            of_others = origin_in_run(report);
        }
    } catch (const Json::exception&) {
        // A damaged report vouches for nothing.
        of_tests.clear();
    }
    return [of_tests, of_others](const std::string& test) {
        const auto found = of_tests.find(test);
        return found == of_tests.end() ? of_others : found->second;
    };
}

}  // namespace hilt
