#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "hil/core/probe_keys.hpp"
#include "hil/core/target.hpp"
#include "sim/verilator/build.hpp"

namespace hilt {

/// What schedules the design inside a library.
struct Kernel {
    std::string kind;             ///< For TargetInfo.
    std::string name;             ///< For messages.
    std::mutex* turns = nullptr;  ///< If the kernel has global state: held during each call into the library.
};

/// Builds and loads a harness_recipe(), with up to `jobs` compilers at once. With `keys` the target can measure.
std::unique_ptr<Target> load_target(const VerilatedRecipe& recipe, std::size_t jobs, Kernel kernel,
                                    std::size_t output_width, std::optional<ProbeKeys> keys);

}  // namespace hilt
