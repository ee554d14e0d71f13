// Scores three suites against each project's mutants: masking, observable, and random tests as long as the observable
// ones. Every output is checked. The first two are generated within the project's time-out.
//
// usage: build/bin/hilt-bench-mutation PROJECT.toml...

#include <algorithm>
#include <array>
#include <cstdio>
#include <span>

#include <fmt/format.h>

#include "host/app/project/invocation.hpp"
#include "host/frontend/load.hpp"
#include "host/generate/faults/mutants.hpp"
#include "host/generate/faults/observable.hpp"

using namespace hilt;

namespace {

constexpr std::string_view layout = "{:<16}{:>8}{:>12}{:>22}{:>22}{:>10}\n";

std::uint64_t steps_in(const std::vector<Test>& tests) {
    std::uint64_t steps = 0;
    for (const Test& test : tests) steps += test.steps();
    return steps;
}

std::size_t count(const std::vector<Mutant>& mutants, Mutant::Fate fate) {
    return static_cast<std::size_t>(std::ranges::count(mutants, fate, &Mutant::fate));
}

void compare_suites(const Project& project) {
    const Design design = load_design(project.design);
    const FaultyDesign faulty(project.design, design, DesignOptions::Faults::decisions, {});
    const auto options = [&] {
        return GeneratorOptions{.search = {project.seed, Deadline(Deadline::Seconds(project.timeout)), project.jobs}};
    };
    std::array suites{generate_mcdc(design, options()).tests,
                      generate_observable(design, faulty, options()).generated.tests, std::vector<Test>()};
    for (const Test& test : suites[1]) {
        const std::uint64_t overhead = design.interface.opening_steps() + design.interface.clocks.size();
        suites[2].push_back(
            random_tests(design, 1, std::max(test.steps(), overhead + 1) - overhead, suites[2].size()).front());
    }

    FaultSimulator simulator(faulty);
    std::vector<Mutant> of_all = list_mutants(faulty);
    std::vector<std::size_t> killed;
    for (std::vector<Test>& suite : suites) {
        for (Test& test : suite) test = fully_checked(test, design.interface);
        std::vector<Mutant> mutants = list_mutants(faulty);
        score(mutants, simulator, suite);
        killed.push_back(count(mutants, Mutant::Fate::killed));
        score(of_all, simulator, suite);
    }
    hunt_survivors(of_all, faulty, simulator, suites[1], options());
    const std::size_t equivalent = count(of_all, Mutant::Fate::equivalent);
    const auto share = [&](std::size_t suite) {
        return fmt::format(
            "{:.1f}%", 100.0 * static_cast<double>(killed[suite]) / static_cast<double>(of_all.size() - equivalent));
    };
    const auto with_steps = [&](std::size_t suite) {
        return fmt::format("{} in {}", share(suite), steps_in(suites.at(suite)));
    };
    fmt::print(layout, design.interface.top, of_all.size(), equivalent, with_steps(0), with_steps(1), share(2));
    std::fflush(stdout);
}

}  // namespace

int main(int argc, char** argv) {
    fmt::print(layout, "design", "mutants", "equivalent", "masking, in steps", "observable, in steps", "random");
    try {
        for (const char* file : std::span(argv, static_cast<std::size_t>(argc)).subspan(1))
            compare_suites(cli::load_invocation(cli::Verb::mutate, {"--project", file}).project);
    } catch (const Error& error) {
        fmt::println(stderr, "{}", error.what());
        return static_cast<int>(error.status());
    }
}
