#pragma once

#include "host/app/jobs/jobs.hpp"
#include "host/generate/relations/options.hpp"

namespace hilt::automata {
struct Loaded;
}

namespace hilt::relations {

/// Checks the relations in an mrDSL file on the chosen target. `automaton` is null for RTL or a circuit. Throws Error.
Report run_relations(const SessionOptions& options, const Options& wanted, const automata::Loaded* automaton,
                     const SearchLimits& limits);

}  // namespace hilt::relations
