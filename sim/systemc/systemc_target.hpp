#pragma once

#include <memory>
#include <optional>

#include "hil/core/interface.hpp"
#include "hil/core/probe_keys.hpp"
#include "hil/core/source_set.hpp"
#include "hil/core/target.hpp"

namespace hilt {

/// The SystemC library that the compiler would link. Throws a tool error if there is none.
fs::path find_systemc();

/// Like open_verilator(), but the design is a module under the SystemC kernel. Any number of these targets may be open,
/// on any threads. They take turns, since the kernel has global state.
std::unique_ptr<Target> open_systemc(const SourceSet& sources, const Interface& interface,
                                     std::optional<ProbeKeys> keys, std::size_t jobs);

}  // namespace hilt
