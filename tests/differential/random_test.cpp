// HILT_SEEDS=FIRST,COUNT compares other modules than the usual few. With HILT_REDUCE=1, those that fail are reduced.

#include <cstdlib>

#include <catch2/catch_test_macros.hpp>
#include <fmt/format.h>

#include "tests/differential/comparison.hpp"
#include "tests/differential/random_module.hpp"
#include "tests/differential/reduce.hpp"

namespace hilt::testing {
namespace {

constexpr std::uint64_t batch_size = 50;
constexpr std::size_t step_count = 100;

/// Runs only the simulator that disagreed, and Icarus by choice, since it needs no build.
Subject reduced(const Module& module, Comparison comparison, const Verdict& verdict) {
    comparison.with_icarus = !verdict.icarus.empty();
    comparison.with_verilator = !comparison.with_icarus;
    return print(reduce(module, [&](const std::vector<Subject>& subjects) {
        std::vector<bool> failing;
        for (const Verdict& own : comparison.run(subjects)) failing.push_back(!(own.icarus + own.verilator).empty());
        return failing;
    }));
}

}  // namespace

TEST_CASE("the netlist, Verilator and Icarus agree on random modules", "[slow]") {
    const char* given = std::getenv("HILT_SEEDS");
    const std::string seeds = given != nullptr ? given : "0,16";
    const std::uint64_t first = std::stoull(seeds);
    const std::uint64_t end = first + std::stoull(seeds.substr(seeds.find(',') + 1));
    Verdict total;
    std::size_t in_icarus = 0;
    for (std::uint64_t start = first; start < end; start += batch_size) {
        std::vector<Subject> subjects;
        for (std::uint64_t seed = start; seed < std::min(end, start + batch_size); ++seed)
            subjects.push_back(print(random_module(seed)));
        const Comparison comparison{random_steps(0, step_count)};
        std::vector<Verdict> verdicts = comparison.run(subjects);
        for (std::size_t i = 0; i < subjects.size(); ++i) {
            Verdict& verdict = verdicts[i];
            total.known_bits += verdict.known_bits;
            total.cautious_bits += verdict.cautious_bits;
            total.measured += verdict.measured;
            total.recorded += verdict.recorded;
            in_icarus += !subjects[i].reference.empty() && verdict.icarus_failure.empty() ? 1 : 0;
            if (!verdict.icarus_failure.empty()) fmt::print("{}: {}\n", subjects[i].title, verdict.icarus_failure);
            if (verdict.problems().empty()) continue;
            if (std::getenv("HILT_REDUCE") != nullptr && verdict.refusal.empty()) {
                subjects[i] = reduced(random_module(start + i), comparison, verdict);
                verdict = comparison.run(std::span(&subjects[i], 1)).front();
            }
            fmt::print("=== {}\n{}\n{}\n", subjects[i].title, subjects[i].source, verdict.problems());
            FAIL_CHECK(subjects[i].title);
        }
    }
    fmt::print(
        "{} modules of {} steps, {} of them in Icarus too: {} known output bits, {} more that only Icarus knew, "
        "{} evaluations in Verilator and {} in Icarus\n",
        end - first, step_count, in_icarus, total.known_bits, total.cautious_bits, total.measured, total.recorded);
    if (given != nullptr) return;
    CHECK(in_icarus > (end - first) / 2);
    CHECK(total.known_bits > 10 * total.cautious_bits);
    CHECK(total.recorded > total.measured / 2);
}

}  // namespace hilt::testing
