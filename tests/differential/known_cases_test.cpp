// Each case is a kind of disagreement that there has been. Icarus gives the right values, and hilt must know them all.

#include <cstdlib>
#include <sstream>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "tests/differential/comparison.hpp"
#include "tests/differential/random_module.hpp"
#include "tests/support/workspace.hpp"

namespace hilt::testing {
namespace {

using Catch::Matchers::ContainsSubstring;

/// The file's format is described at its start.
std::vector<Subject> read_cases(const fs::path& file) {
    std::vector<Subject> subjects;
    std::istringstream lines(read_file(file));
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with("== ")) {
            subjects.push_back({line.substr(line.find(' ', 3) + 1), std::stoi(line.substr(3))});
        } else if (!subjects.empty()) {
            const std::string text = line.starts_with("< ") || line.starts_with("> ") ? line.substr(2) : line;
            if (!line.starts_with("> ")) subjects.back().source += text + "\n";
            if (!line.starts_with("< ")) subjects.back().reference += text + "\n";
        }
    }
    return subjects;
}

}  // namespace

TEST_CASE("the netlist, Verilator and Icarus agree where they once did not") {
    const char* other = std::getenv("HILT_CASES");
    const std::vector<Subject> subjects =
        read_cases(other != nullptr ? other : source_folder() / "tests/differential/known_cases.txt");
    REQUIRE(!subjects.empty());
    const std::vector<Verdict> verdicts = Comparison{random_steps(1, 300)}.run(subjects);
    for (std::size_t i = 0; i < subjects.size(); ++i) {
        const Verdict& verdict = verdicts[i];
        const bool is_exact = verdict.cautious_bits == 0 || subjects[i].title.ends_with("unknown");
        INFO(subjects[i].title << "\n" << verdict.problems() << verdict.icarus_failure);
        CHECK(verdict.problems().size() + verdict.icarus_failure.size() == 0);
        CHECK(is_exact);
    }
}

}  // namespace hilt::testing
