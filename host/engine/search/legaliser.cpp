#include "host/engine/search/legaliser.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "host/engine/prove/sat.hpp"

namespace hilt {
namespace {

constexpr int most_attempts = 12;

}  // namespace

Legaliser::Legaliser(const Aig& aig, std::size_t input_width, std::vector<Lit> rules)
    : rules_(std::move(rules)), example_(input_width), simulator_(aig, rules_) {
    for (const Lit rule : rules_) {
        const std::vector<bool> read = aig.cone(std::span(&rule, 1), Aig::Reach::one_step);
        Bits& inputs = read_by_.emplace_back(input_width);
        for (std::size_t i = 0; i < input_width; ++i) inputs.set(i, read[aig.inputs()[i].node()]);
    }
    Sat sat(aig, {});
    if (sat.solve(rules_, 10'000) != Answer::yes) return;
    for (std::size_t i = 0; i < input_width; ++i) example_.set(i, sat.value(aig.inputs()[i]));
}

Lanes Legaliser::broken() const {
    Lanes lanes = 0;
    for (const Lit rule : rules_) lanes |= ~simulator_[rule];
    return lanes;
}

// Holding the inputs meets most rules, and going quiet meets most of the others.
void Legaliser::replace(std::size_t lane, int attempt, const Bits& previous, Random& random) {
    Bits blamed(previous.width());
    for (std::size_t i = 0; i < rules_.size(); ++i) {
        if (!simulator_.in_lane(lane, rules_[i])) blamed = blamed | read_by_[i];
    }
    Bits offer = attempt == 0 ? previous : attempt == 2 ? example_ : Bits(previous.width());
    for (std::size_t bit = 0; attempt > 2 && bit < offer.width(); ++bit) {
        offer.set(bit, previous[bit] != random.one_in(attempt % 2 == 0 ? 2 : 6));
    }
    simulator_.set_inputs(lane, (simulator_.inputs(lane) & ~blamed) | (offer & blamed));
}

void Legaliser::mend(std::span<const Start> starts, std::span<Sequence> sequences, Random& random) {
    const std::vector<Sequence> wanted(sequences.begin(), sequences.end());
    std::ranges::fill(sequences, Sequence());
    for (std::size_t lane = 0; lane < starts.size(); ++lane) simulator_.set_state(lane, starts[lane].state);
    Player player(simulator_, wanted);
    for (Lanes alive = player.next(); alive != 0; alive &= player.next()) {
        for (int attempt = 0; attempt < most_attempts && (alive & broken()) != 0; ++attempt) {
            for (Lanes lanes = alive & broken(); lanes != 0; lanes &= lanes - 1) {
                const auto lane = static_cast<std::size_t>(std::countr_zero(lanes));
                replace(lane, attempt, player.step() == 0 ? starts[lane].inputs : sequences[lane].holds().back().inputs,
                        random);
            }
            simulator_.evaluate();
        }
        alive &= ~broken();
        for (std::size_t lane = 0; lane < sequences.size(); ++lane) {
            if ((alive & lane_bit(lane)) != 0) sequences[lane].append(simulator_.inputs(lane));
        }
    }
}

}  // namespace hilt
