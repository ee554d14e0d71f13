#pragma once

#include <string_view>

#include "hil/core/interface.hpp"
#include "hil/core/source_set.hpp"
#include "sim/verilator/build.hpp"

namespace hilt {

/// The recipe for a library that exports abi::Simulation. `bench` is the text of a header that defines the class
/// `Bench`, through which the harness reaches the design's pins. The recipe refers to `sources`.
VerilatedRecipe harness_recipe(const SourceSet& sources, const Interface& interface, std::string_view bench);

}  // namespace hilt
