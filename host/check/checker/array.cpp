#include "host/check/checker/array.hpp"

#include <algorithm>
#include <ranges>

namespace hilt::check {
namespace {

/// `word`, of which these bits may have been replaced by those of `other`.
Masked or_else(const Masked& word, const Masked& other, const Bits& bits) {
    const Bits care = word.care & ~(bits & (~other.care | (word.value ^ other.value)));
    return {word.value & care, care};
}

}  // namespace

Array::Array(const LargeMemory& memory) : memory_(memory), bound_(initial(0)) {
    const std::uint64_t given = memory.image->care.width() / memory.width;
    const Bits all = Bits::ones(memory.width);
    for (std::uint64_t i = 1; i <= given && i >> memory.index_width == 0 && bound_.care.any(); ++i)
        bound_ = or_else(bound_, initial(i), all);
    power_up();
}

void Array::power_up() {
    common_ = bound_;
    written_.clear();
    strays_.clear();
    answers_.clear();
}

Masked Array::initial(std::uint64_t index) const {
    const std::size_t width = memory_.width;
    Masked word = Masked::unchecked(width);
    if (index < memory_.image->care.width() / width) word = memory_.image->slice(index * width, width);
    return memory_.others_are_zero ? Masked::exactly(word.value) : word;
}

Masked Array::at(std::uint64_t index) const {
    const auto found = written_.find(index);
    Written own = found == written_.end() ? Written{initial(index)} : found->second;
    const Bits address(memory_.index_width, index);
    for (const Stray& stray : std::views::reverse(strays_)) {
        if (stray.time <= own.time || !own.word.care.any()) break;
        if (stray.index.matches(address)) own.word = or_else(own.word, stray.data, stray.bits);
    }
    return own.word;
}

Masked Array::read(const Masked& index) {
    const std::uint64_t lowest = (index.value & index.care).words().front();
    if (index.care.all()) return at(lowest);
    for (const auto& [asked, answer] : answers_) {
        if (asked == index) return answer;
    }
    const std::uint64_t known = index.care.words().front();
    const Bits all = Bits::ones(memory_.width);
    Masked word = at(lowest);
    // Adding 1 with the known bits set carries through them.
    for (std::uint64_t i = lowest; word != common_ && ((i | known) + 1) >> memory_.index_width == 0;) {
        i = (((i | known) + 1) & ~known) | lowest;
        word = or_else(word, at(i), all);
    }
    if (answers_.size() > 32) answers_.clear();
    return answers_.emplace_back(index, word).second;
}

bool Array::write(const Masked& index, const Masked& enable, const Masked& data) {
    const Bits bits = ~enable.care | enable.value;
    if (!bits.any()) return false;
    common_ = or_else(common_, data, bits);
    if (index.care.all()) {
        const Masked before = at(index.value.words().front());
        const Masked either = or_else(before, data, bits);
        const Bits sure = enable.care & enable.value;
        const Bits care = (either.care & ~sure) | (data.care & sure);
        const Masked after{((either.value & ~sure) | (data.value & sure)) & care, care};
        if (after == before) return false;
        written_[index.value.words().front()] = {after, time_++};
    } else {
        // The same write again covers all that the earlier one did.
        const auto same = std::ranges::find_if(strays_, [&](const Stray& stray) {
            return stray.index == index && stray.bits == bits && stray.data == data;
        });
        if (same != strays_.end() && same->time == time_) return false;
        if (same != strays_.end()) strays_.erase(same);
        strays_.push_back({index, bits, data, ++time_});
    }
    answers_.clear();
    return true;
}

}  // namespace hilt::check
