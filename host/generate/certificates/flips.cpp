#include "host/generate/certificates/flips.hpp"

#include <cstddef>

#include "hil/core/parallel.hpp"
#include "host/generate/certificates/proofs_file.hpp"
#include "host/generate/certificates/twins.hpp"
#include "host/generate/reach/reach.hpp"

namespace hilt::certificates {
namespace {

/// One way to pair a condition. It needs an entry for one of its halves, and the report does not say for which.
struct Pairing {
    const Claim* claim = nullptr;
    std::vector<Half> halves;  ///< Those whose flips have not been seen to reach an output.
    std::string entry;

    [[nodiscard]] bool is_open() const { return entry.empty() && !halves.empty(); }
};

/// With no effort, only one step is tried.
Retried hide(const Twins& twins, const Premises& premises, const SearchSettings& settings) {
    constexpr int conflicts = 20'000;
    if (settings.most_effort != 0)
        return prove_aims(twins.design, {{twins.differs}}, {{premises}, settings}, true).front();
    const Answer differs = Sat(twins.design.hardware.aig, settings.deadline).solve(twins.differs, conflicts);
    return {{differs == Answer::no ? ProofMethod::combinational : ProofMethod::none}};
}

void try_pairing(const Design& faulty, Pairing& pairing, const SearchSettings& settings) {
    const bool is_one_step = settings.most_effort == 0;
    const Premises premises = is_one_step ? Premises() : pairing.claim->premises;
    for (const Half half : std::vector(pairing.halves)) {
        if (!pairing.is_open() || settings.deadline.expired()) return;
        const Twins twins = twins_of(faulty, half, is_one_step ? Reach::past_the_outputs : Reach::everywhere);
        const auto [finding, is_reached] = hide(twins, premises, settings);
        if (is_reached) std::erase(pairing.halves, half);
        if (!finding.is_proof() || (finding.certificate && !finding.certificate->is_complete)) continue;
        const Flip flip{faulty.table.points[half.condition.point].id, half, twins.own_registers};
        pairing.entry =
            entry_of(twins.design, finding.certificate ? *finding.certificate : Certificate{premises}, &flip);
    }
}

}  // namespace

std::vector<const Claim*> certify_flips(const Design& faulty, const std::vector<const Claim*>& claims,
                                        std::vector<std::string>& entries, const SearchSettings& settings) {
    constexpr int most_effort = 6;
    std::vector<Pairing> pairings;
    for (const Claim* claim : claims) {
        for (const bool outcome : {false, true}) {
            const Half low{claim->objective.value().condition(), false, outcome};
            pairings.push_back({claim, {low, low.partner()}});
        }
    }
    // All get each effort in turn, so that a hard one cannot hold up the others.
    for (int effort = 0; effort <= most_effort; ++effort) {
        parallel_for(pairings.size(), settings.jobs, [&](std::size_t i) {
            const Deadline share = settings.deadline.within(settings.deadline.remaining() / 2);
            try_pairing(faulty, pairings[i], {.deadline = share, .most_effort = effort});
        });
    }
    std::vector<const Claim*> open;
    for (std::size_t i = 0; i < pairings.size(); i += 2) {
        if (pairings[i].entry.empty() || pairings[i + 1].entry.empty()) {
            open.push_back(pairings[i].claim);
        } else {
            entries.insert(entries.end(), {pairings[i].entry, pairings[i + 1].entry});
        }
    }
    return open;
}

}  // namespace hilt::certificates
