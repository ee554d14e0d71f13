#pragma once

#include <memory>

#include "hil/core/target.hpp"
#include "host/evidence/report/report.hpp"
#include "host/model/design/design.hpp"
#include "host/run/targets/simulator_kind.hpp"

namespace hilt {

/// The targets of one run.
struct Simulators {
    std::unique_ptr<Target> measuring;
    /// Gives the responses that are judged. Null if `measuring` does, since its probes were proved harmless.
    std::unique_ptr<Target> judged;
    Equivalence equivalence = Equivalence::undecided;

    [[nodiscard]] Target& responder() const { return judged ? *judged : *measuring; }
};

/// Builds what the cache lacks, and proves that the probes change nothing, unless the cache has that proof.
Simulators open_simulators(const Design& design, std::size_t jobs, SimulatorKind kind = SimulatorKind::verilator);

}  // namespace hilt
