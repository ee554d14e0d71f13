#include "host/run/waveform/settling.hpp"

#include "host/engine/graph/copier.hpp"
#include "host/engine/prove/sat.hpp"

namespace hilt::measure {

bool Settling::leaves_trace(std::span<const Ternary> first, std::span<const Ternary> second) {
    // A step too many does no harm, and costs less than a question for each value of a wide latch.
    constexpr std::size_t most_questions = 64;
    key_.clear();
    for (std::size_t i = 0; const std::uint64_t mask : logic_.loading.words()) {
        for (const Ternary word : {first[i], second[i]})
            key_.insert(key_.end(), {word.ones & mask, word.unknown & mask});
        ++i;
    }
    if (const auto found = answers_.find(key_); found != answers_.end()) return found->second;
    return answers_.size() == most_questions || answers_.emplace(key_, can_differ(first, second)).first->second;
}

bool Settling::can_differ(std::span<const Ternary> first, std::span<const Ternary> second) const {
    constexpr int conflicts = 1000;
    const Aig& from = logic_.netlist.aig;
    Aig aig;
    const auto fresh = [&](std::size_t count) {
        Word word(count);
        for (Lit& bit : word) bit = aig.add_input();
        return word;
    };
    const Word free = fresh(from.inputs().size());
    const auto settle = [&](const Word& state, std::span<const Ternary> values, const Word& unknown) {
        Copier copy(from, aig);
        for (std::size_t i = 0; i < from.inputs().size(); ++i) {
            const bool is_driven = i < logic_.netlist.input_width;
            const std::optional<bool> value = is_driven ? bit_of(values, i) : std::nullopt;
            copy.bind(from.inputs()[i], value ? Lit::constant(*value) : is_driven ? unknown[i] : free[i]);
        }
        for (std::size_t i = 0; i < state.size(); ++i) copy.bind(from.latches()[i].value, state[i]);
        return copy(logic_.settled);
    };
    const Word state = fresh(from.latches().size());
    const Word direct = settle(state, second, free);
    const Word by_way = settle(settle(state, first, fresh(logic_.netlist.input_width)), second, free);
    Word differences;
    for (std::size_t i = 0; i < state.size(); ++i) {
        if (direct[i] != by_way[i]) differences.push_back(aig.differ(direct[i], by_way[i]));
    }
    const Lit differs = aig.any(differences);
    return differs != never && Sat(aig, Deadline()).solve(differs, conflicts) != Answer::no;
}

}  // namespace hilt::measure
