#include "host/engine/search/fuzz/echoes.hpp"

#include <algorithm>
#include <set>

namespace hilt::fuzz {

std::vector<Echo> echoes_of(const InputShape& shape, const Bits& is_read, std::span<const Word> registers) {
    const std::set<Lit> shown(shape.shown.begin(), shape.shown.end());
    std::vector<Echo> echoes;
    for (const Port& port : shape.interface.inputs) {
        const bool is_reset = std::ranges::count(shape.interface.resets, port.offset, &Reset::offset) != 0;
        if (is_reset || !is_read.slice(port.offset, port.width).any()) continue;
        for (const Word& latches : registers) {
            if (latches.size() == port.width && shown.contains(latches.front()))
                echoes.push_back({port.offset, &latches});
        }
    }
    return echoes;
}

}  // namespace hilt::fuzz
