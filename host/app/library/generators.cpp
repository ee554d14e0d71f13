#include <fmt/format.h>

#include "host/app/library/states.hpp"
#include "host/generate/mcdc/generate.hpp"
#include "host/model/vectors/vector_file.hpp"

namespace hilt::v1 {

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
    return public_tests(design,
                        guarded([&] { return hilt::random_tests(Access::state(design).design, count, steps, seed); }));
}

}  // namespace hilt::v1
