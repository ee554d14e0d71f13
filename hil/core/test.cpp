#include "hil/core/test.hpp"

#include <algorithm>
#include <utility>

#include "hil/core/opening.hpp"

namespace hilt {

std::uint64_t Test::steps() const {
    std::uint64_t total = 0;
    for (const Row& row : rows) total += row.repeat;
    return total;
}

void Test::append(Row row) {
    if (!rows.empty()) {
        Row& last = rows.back();
        if (last.inputs == row.inputs && last.expected == row.expected && last.requirement == row.requirement &&
            last.origin == row.origin && last.unknown == row.unknown) {
            last.repeat += row.repeat;
            return;
        }
    }
    rows.push_back(std::move(row));
}

bool Test::has_unknown_inputs() const {
    return std::ranges::any_of(rows, [](const Row& row) { return row.unknown.width() != 0; });
}

bool opens_with_reset(const Test& test, const Interface& interface) {
    return interface.opening_steps() == 0 || opening_length(test, interface) != 0;
}

void Trace::set(std::uint64_t step, const Bits& bits) {
    std::ranges::copy(bits.words(), words(step).begin());
}

void Trace::push_back(const Bits& bits) {
    words_.insert(words_.end(), bits.words().begin(), bits.words().end());
    ++steps_;
}

}  // namespace hilt
