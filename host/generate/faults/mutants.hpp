#pragma once

#include <string>
#include <vector>

#include "host/evidence/report/check_results.hpp"
#include "host/generate/faults/fault_simulator.hpp"
#include "host/generate/faults/miter.hpp"
#include "host/generate/mcdc/generate.hpp"

namespace hilt {

struct Mutant {
    using Fate = MutantResult::Fate;

    PointId point = 0;
    Fault fault;
    std::string change;  ///< What kind it is, in words.
    std::string text;    ///< The decision with the fault.
    Fate fate = Fate::survived;
    std::size_t test = 0;  ///< If it was killed: by which test, and how.
    Effect effect;
    Finding finding;             ///< The proof, if it is equivalent.
    std::optional<Test> killer;  ///< For a survivor: a test that would kill it, if the search found one.
};

/// For each decision in each instance: each condition that is no constant stuck at either value and negated, each `<`,
/// `<=`, `>` and `>=` moved by one, and each binary operator swapped.
std::vector<Mutant> list_mutants(const FaultyDesign& faulty);

/// Marks the survivors that change an output which one of the tests checks.
void score(std::vector<Mutant>& mutants, FaultSimulator& simulator, std::span<const Test> tests);

/// Finds a killer or a proof of equivalence for each survivor. The search goes on from `tests`. Returns false if time
/// cut it short.
bool hunt_survivors(std::vector<Mutant>& mutants, const FaultyDesign& faulty, FaultSimulator& simulator,
                    std::span<const Test> tests, const GeneratorOptions& options);

}  // namespace hilt
