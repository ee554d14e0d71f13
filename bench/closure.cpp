// Runs `hilt mcdc` on each project under a folder, and prints what it closed beside what simulation alone reaches.
//
// usage: build/bin/hilt-bench-closure FOLDER [OPTION...]    the options are those of `hilt mcdc`

#include <chrono>
#include <cstdio>
#include <set>
#include <span>

#include <fmt/format.h>

#include "host/app/jobs/jobs.hpp"
#include "host/app/project/invocation.hpp"
#include "host/evidence/report/totals.hpp"
#include "host/frontend/load.hpp"
#include "host/generate/mcdc/generate.hpp"

using namespace hilt;

namespace {

constexpr std::string_view layout = "| {} | {} | {} | {} | {} | {} | {} | {} | {} | {} |\n";

std::set<fs::path> projects_under(const fs::path& folder) {
    std::set<fs::path> files;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
        if (entry.path().filename() == "hilt.toml") files.insert(entry.path());
    }
    return files;
}

std::string share(std::uint64_t part, std::uint64_t whole) {
    return fmt::format("{:.1f}%", percent(part, whole).value_or(0));
}

std::string counts(const Tally& tally) {
    return fmt::format("{}/{}/{}", tally.covered, tally.unreachable, tally.unknown);
}

void print_row(const std::string& name, const Project& project) {
    const auto start = std::chrono::steady_clock::now();
    const Report report = run_mcdc(
        {.design = project.design, .emitted = project.emitted, .criterion = project.criterion, .jobs = project.jobs},
        {project.seed, project.timeout});
    const Deadline::Seconds whole = std::chrono::steady_clock::now() - start;
    const Totals totals = totals_of(report);

    const Design design = load_design(project.design);
    const SearchSettings first_round{
        .seed = project.seed, .most_effort = 0, .only_simulates = true, .goes_deep = false};
    std::uint64_t closed = totals.conditions().total();
    for (const auto& [objective, finding] : generate_mcdc(design, {project.criterion, first_round}).findings)
        closed -= objective.is_condition() && !finding.is_proof() ? 1 : 0;

    fmt::print(layout, name, design.netlist.aig.latches().size(), counts(totals.conditions()),
               counts(totals.branches()), share(totals.conditions().closed(), totals.conditions().total()),
               share(closed, totals.conditions().total()), totals.steps,
               fmt::format("{:.1f}", report.search.value_or(SearchSummary()).seconds),
               fmt::format("{:.1f}", whole.count()), report.tests.size());
}

}  // namespace

int main(int argc, char** argv) {
    const std::span<char*> words(argv, static_cast<std::size_t>(argc));
    if (words.size() < 2 || !fs::is_directory(words[1])) {
        fmt::println(stderr, "usage: hilt-bench-closure FOLDER [OPTION...]");
        return 2;
    }
    fmt::print(layout, "design", "state bits", "conditions", "branches", "closed", "baseline", "steps", "search, s",
               "all, s", "tests");
    int status = 0;
    for (const fs::path& file : projects_under(words[1])) {
        std::vector<std::string> arguments{"--project", file};
        arguments.insert(arguments.end(), words.begin() + 2, words.end());
        try {
            print_row(fs::absolute(file).parent_path().filename(),
                      cli::load_invocation(cli::Verb::mcdc, arguments).project);
        } catch (const Error& error) {
            fmt::println(stderr, "{}", error.what());
            status = static_cast<int>(error.status());
        }
        std::fflush(stdout);
    }
    return status;
}
