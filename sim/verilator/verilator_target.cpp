#include "sim/verilator/verilator_target.hpp"

#include <utility>

#include "embedded/schedule_hpp_in.hpp"
#include "embedded/verilator_bench_hpp_in.hpp"
#include "sim/verilator/harness.hpp"
#include "sim/verilator/loaded_target.hpp"

namespace hilt {

std::unique_ptr<Target> open_verilator(const SourceSet& sources, const Interface& interface,
                                       std::optional<ProbeKeys> keys, std::size_t jobs) {
    VerilatedRecipe recipe = harness_recipe(sources, interface, embedded::verilator_bench_hpp_in);
    recipe.files.push_back({"schedule.hpp", std::string(embedded::schedule_hpp_in)});
    return load_target(recipe, jobs, {.kind = "verilator", .name = "Verilator"}, interface.output_width(),
                       std::move(keys));
}

}  // namespace hilt
