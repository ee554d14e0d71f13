#include "host/engine/search/heights.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "host/engine/simulate/registers.hpp"

namespace hilt {

Heights::Heights(const Simulator& simulator, std::span<const Lit> goals) : simulator_(simulator) {
    constexpr std::size_t narrowest = 3;
    constexpr std::size_t most_goals = 64;
    constexpr std::size_t most_pairs = 64;
    std::vector<Word> registers = registers_of(simulator);
    std::erase_if(registers, [](const Word& word) { return word.size() < narrowest; });
    std::vector<bool> is_near(registers.size());

    std::set<std::pair<std::size_t, std::size_t>> pairs;
    for (const Lit goal : goals.first(std::min(goals.size(), most_goals))) {
        const std::vector<bool> read = simulator.aig().cone(std::span(&goal, 1), Aig::Reach::one_step);
        std::vector<std::size_t> whole;
        for (std::size_t i = 0; i < registers.size(); ++i) {
            if (std::ranges::all_of(registers[i], [&](Lit latch) { return read[latch.node()]; })) whole.push_back(i);
        }
        for (const std::size_t left : whole) {
            is_near[left] = true;
            for (const std::size_t right : whole) {
                if (left == right || registers[left].size() != registers[right].size()) continue;
                if (pairs.size() < most_pairs) pairs.emplace(left, right);
            }
        }
    }
    for (const auto& [left, right] : pairs) measures_.push_back({registers[left], registers[right]});
    for (const bool near : {true, false}) {
        for (std::size_t i = 0; i < registers.size(); ++i) {
            if (is_near[i] == near) measures_.insert(measures_.end(), {{registers[i]}, {inverted(registers[i])}});
        }
        if (near) near_ = measures_.size();
    }
}

Heights::Peak Heights::look(std::size_t index, Lanes among) {
    const auto borrowed = [](Lanes left, Lanes right, Lanes borrow) {
        return (~left & right) | (~(left ^ right) & borrow);
    };
    auto& [value, less, bits] = measures_[index];
    bits.resize(value.size());
    Lanes borrow = 0;
    Lanes risen = 0;
    for (std::size_t i = 0; i < value.size(); ++i) {
        const Lanes left = simulator_[value[i]];
        const Lanes right = less.empty() ? 0 : simulator_[less[i]];
        const Lanes before = std::exchange(bits[i], left ^ right ^ borrow);
        borrow = borrowed(left, right, borrow);
        risen = borrowed(before, bits[i], risen);
    }
    Peak result{.lanes = among & risen};
    for (std::size_t i = value.size(); i-- > 0;) {
        if ((bits[i] & result.lanes) == 0) continue;
        result.lanes &= bits[i];
        result.height |= std::uint64_t{1} << i;
    }
    return result;
}

}  // namespace hilt
