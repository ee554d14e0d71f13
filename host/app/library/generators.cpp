#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "host/app/library/states.hpp"
#include "host/generate/mcdc/generate.hpp"
#include "host/model/vectors/cycle.hpp"
#include "host/model/vectors/vector_file.hpp"

namespace hilt::v1 {
namespace {

/// A cycle of a lone toggled clock for each step after the opening.
hilt::Test with_whole_cycles(const hilt::Test& test, const Interface& interface) {
    const Bits ports = ~rest_bits(interface);
    hilt::Test cycles{test.name};
    std::uint64_t opening = interface.opening_steps();
    if (opening != 0) cycles.append({test.rows.front().inputs, test.rows.front().expected, opening + (opening % 2)});
    for (const Row& row : test.rows) {
        const std::uint64_t steps = row.repeat - std::min(opening, row.repeat);
        opening -= row.repeat - steps;
        if (steps != 0) cycles.append({row.inputs & ports, row.expected, 2 * steps});
    }
    return cycles;
}

}  // namespace

std::vector<Test> mcdc_tests(const Design& design) {
    auto& state = Access::state(design);
    const Project& project = state.project;
    Generated generated = guarded([&] {
        return state.generator.generate(
            {project.criterion, {project.seed, Deadline(Deadline::Seconds(project.timeout)), project.jobs}});
    });
    state.generator.likely_observed.clear();
    if (generated.was_cut) {
        warn_once(design, {{{}, "the time-out cut the search, so the suite may vary", "raise --timeout"}});
    }
    state.proofs = std::move(generated.findings);
    std::erase_if(state.proofs, [](const auto& entry) { return !entry.second.is_proof(); });
    return public_tests(design, std::move(generated.tests));
}

std::vector<Test> random_tests(const Design& design, std::size_t count, std::uint64_t steps, std::uint64_t seed) {
    if (steps == 0 || count > max_vector_steps / steps) {
        throw misuse(fmt::format("cannot make {} random tests of {} steps", count, steps),
                     fmt::format("give each at least 1 step, and all together at most {}", max_vector_steps));
    }
    const hilt::Design& own = Access::state(design).design;
    std::vector<hilt::Test> tests = guarded([&] { return hilt::random_tests(own, count, steps, seed); });
    // Other steps might break an assumption.
    if (has_lone_toggled_clock(own.interface) && own.assumptions.empty()) {
        for (hilt::Test& test : tests) test = with_whole_cycles(test, own.interface);
    }
    return public_tests(design, std::move(tests));
}

}  // namespace hilt::v1
