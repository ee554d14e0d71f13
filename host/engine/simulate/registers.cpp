#include "host/engine/simulate/registers.hpp"

#include <map>
#include <utility>

namespace hilt {

std::vector<Word> registers_of(const Aig& aig, const std::function<bool(Lit)>& is_wanted) {
    std::map<std::pair<std::uint32_t, std::uint32_t>, Lit> in_order;
    for (const Aig::Latch& latch : aig.latches()) {
        if (latch.part_of.id != 0 && is_wanted(latch.value))
            in_order.emplace(std::pair(latch.part_of.id, latch.part_of.bit), latch.value);
    }
    std::vector<Word> words;
    std::uint32_t id = 0;
    for (const auto& [place, latch] : in_order) {
        if (std::exchange(id, place.first) != place.first || words.back().size() == 64) words.emplace_back();
        words.back().push_back(latch);
    }
    return words;
}

std::uint64_t value_in(const Bits& state, const Aig& aig, const Word& latches) {
    std::uint64_t value = 0;
    for (std::size_t i = 0; i < latches.size(); ++i) {
        if (state[aig.node(latches[i]).index]) value |= std::uint64_t{1} << i;
    }
    return value;
}

}  // namespace hilt
