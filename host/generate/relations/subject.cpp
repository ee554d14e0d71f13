#include "host/generate/relations/subject.hpp"

namespace hilt::relations {

std::vector<Sample> short_sequences(std::span<const Bits> rows) {
    constexpr std::size_t most = 128;
    constexpr std::size_t longest = 16;
    std::vector<Sample> all(1);
    for (std::size_t first = 0, length = 1; length <= longest; ++length) {
        const std::size_t end = all.size();
        if (length > 1 && end + ((end - first) * rows.size()) > most) break;
        for (; first < end; ++first) {
            for (const Bits& row : rows) {
                Sample longer = all[first];
                longer.push_back(row);
                all.push_back(std::move(longer));
            }
        }
    }
    return all;
}

}  // namespace hilt::relations
