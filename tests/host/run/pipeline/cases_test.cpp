// The designs in tests/cases. A comment `// expect STATUS...` gives the status of each condition on its line under
// masking MC/DC, from left to right.

#include <algorithm>
#include <iterator>
#include <map>
#include <sstream>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators_range.hpp>

#include "host/app/jobs/jobs.hpp"
#include "tests/support/workspace.hpp"

namespace hilt::testing {
namespace {

using Words = std::vector<std::string>;

std::vector<fs::path> case_files() {
    std::vector<fs::path> files;
    for (const fs::path& path : fs::directory_iterator(source_folder() / "tests/cases")) {
        if (path.extension() == ".v" || path.extension() == ".sv") files.push_back(path);
    }
    std::ranges::sort(files);
    return files;
}

std::map<std::size_t, Words> expectations(const fs::path& file) {
    constexpr std::string_view marker = "// expect ";
    std::map<std::size_t, Words> by_line;
    std::istringstream lines(read_text(file));
    std::string line;
    for (std::size_t number = 1; std::getline(lines, line); ++number) {
        const std::size_t start = line.find(marker);
        if (start == std::string::npos) continue;
        std::istringstream words(line.substr(start + marker.size()));
        by_line[number] = {std::istream_iterator<std::string>(words), {}};
    }
    return by_line;
}

std::string word_for(Status status) {
    if (status == Status::unknown) return "unknown";
    return status == Status::covered ? "covered" : "unreachable";
}

/// The statuses of a line's conditions, in each instance that has any.
std::map<std::string, Words> statuses_on(std::size_t line, const Report& report) {
    std::map<std::string, Words> by_instance;
    for (PointId id = 0; id < report.points.size(); ++id) {
        if (report.points[id].place.line != line) continue;
        for (const ObjectiveResult& result : results_of(report.coverage, ObjectiveKind::condition, id)) {
            by_instance[report.points[id].instance].push_back(word_for(result.status));
        }
    }
    return by_instance;
}

}  // namespace

TEST_CASE("every condition of the cases has its expected status, and no other is unknown", "[slow]") {
    const fs::path file = GENERATE(from_range(case_files()));
    CAPTURE(file);
    const Report report = run_mcdc({.design = {.files = {file}}}, {.timeout = 600});
    REQUIRE_FALSE(report.points.empty());
    const std::map<std::size_t, Words> expected = expectations(file);
    for (const auto& [line, words] : expected) {
        const std::map<std::string, Words> found = statuses_on(line, report);
        CAPTURE(line);
        CHECK_FALSE(found.empty());
        for (const auto& [instance, statuses] : found) CHECK(statuses == words);
    }
    for (const ObjectiveResult& result : report.coverage) {
        const std::size_t line = report.points[result.objective.point].place.line;
        CAPTURE(line);
        if (expected.contains(line) && std::ranges::count(expected.at(line), "unknown") > 0) continue;
        CHECK(result.status != Status::unknown);
    }
}

}  // namespace hilt::testing
