#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "hil/core/files.hpp"
#include "hil/core/probe_keys.hpp"
#include "hil/core/target.hpp"

namespace hilt {

/// What schedules the design inside a library.
struct Kernel {
    std::string kind;             ///< For TargetInfo.
    std::string name;             ///< For messages.
    std::mutex* turns = nullptr;  ///< If the kernel has global state: held during each call into the library.
};

/// Loads a library that was built from a harness_recipe(). With `keys` the target can measure.
std::unique_ptr<Target> load_target(const fs::path& library, Kernel kernel, std::size_t output_width,
                                    std::optional<ProbeKeys> keys);

}  // namespace hilt
