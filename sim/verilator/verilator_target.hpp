#pragma once

#include <memory>
#include <optional>

#include "hil/core/interface.hpp"
#include "hil/core/probe_keys.hpp"
#include "hil/core/source_set.hpp"
#include "hil/core/target.hpp"

namespace hilt {

/// Builds the design, unless the cache has it, and loads it into this process. With `keys`, the sources are an
/// instrumented copy, and the target can measure.
std::unique_ptr<Target> open_verilator(const SourceSet& sources, const Interface& interface,
                                       std::optional<ProbeKeys> keys, std::size_t jobs);

}  // namespace hilt
