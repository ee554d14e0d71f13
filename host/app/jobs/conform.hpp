#pragma once

#include "host/app/jobs/jobs.hpp"
#include "host/frontend/automata/load.hpp"
#include "host/generate/conform/options.hpp"

namespace hilt::conform {

struct Job {
    const automata::Loaded& specification;
    const automata::Loaded* design;  ///< Null unless the design is an automaton too.
    const Options& options;
    const ClassOptions& classes;
};

/// Tests the design against the specification with the Wp method. Throws Error.
Report run_conformance(SessionOptions options, const Job& job, const SearchLimits& limits);

}  // namespace hilt::conform
