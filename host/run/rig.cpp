#include "host/run/rig.hpp"

#include "host/design/wrapper.hpp"
#include "sim/verilator/verilator_target.hpp"

namespace hilt {

Rig open_rig(const Design& design, std::size_t jobs) {
    constexpr Deadline::Seconds proof_time(60);
    const auto open = [&](Variant variant, std::optional<ProbeKeys> keys) {
        return open_verilator(sources_for_simulation(design.copies, variant, design.interface), design.interface,
                              std::move(keys), jobs);
    };
    Rig rig{.measuring = open(Variant::instrumented, design.copies.keys)};
    if (prove_instrumentation(design, Deadline(proof_time))) {
        rig.equivalence = Equivalence::proved;
    } else {
        rig.judged = open(Variant::plain, std::nullopt);
    }
    return rig;
}

}  // namespace hilt
