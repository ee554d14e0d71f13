#include "host/run/prediction/memory_array.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <span>

namespace hilt {
namespace {

/// How many answers about unknown addresses are remembered.
constexpr std::size_t most_vague = 16;

/// The bits that a word has at power-up.
Masked first_value(const LargeMemory& memory, std::size_t word) {
    const bool is_given = word * memory.width < memory.image->care.width();
    Masked value = is_given ? memory.image->slice(word * memory.width, memory.width) : Masked::unchecked(memory.width);
    if (memory.others_are_zero) value.care = Bits::ones(memory.width);
    return value;
}

}  // namespace

MemoryArray::MemoryArray(const LargeMemory& memory)
    : width_(memory.width), stride_(2 * words_for(width_)), page_bits_((memory.index_width + 1) / 2) {
    const Bits all = Bits::ones(width_);
    for (std::size_t word = 0; word >> memory.index_width == 0;) {
        const bool is_blank_again = word != 0 && (word - (1ULL << page_bits_)) * width_ >= memory.image->care.width();
        Page page;
        for (std::size_t i = 0; !is_blank_again && i >> page_bits_ == 0; ++i)
            std::ranges::copy(planes(first_value(memory, word + i), all), std::back_inserter(page));
        const bool repeats = is_blank_again || (word != 0 && page == *initial_.back());
        initial_.push_back(repeats ? initial_.back() : std::make_shared<Page>(std::move(page)));
        word += std::size_t{1} << page_bits_;
    }
    power_up();
}

MemoryArray::Page MemoryArray::planes(const Masked& word, const Bits& bits) {
    const std::size_t count = bits.words().size();
    Page both(2 * count);
    for (std::size_t i = 0; i < count; ++i) {
        both[i] = (word.value.words()[i] | ~word.care.words()[i]) & bits.words()[i];
        both[count + i] = ~(word.value.words()[i] & word.care.words()[i]) & bits.words()[i];
    }
    return both;
}

void MemoryArray::power_up() {
    pages_ = initial_;
    vague_reads_.clear();
    vague_writes_.clear();
}

template <typename Visit>
void MemoryArray::for_each_value(const Masked& index, std::size_t low, std::size_t end, const Visit& visit) {
    const std::uint64_t field = (std::uint64_t{1} << (end - low)) - 1;
    const std::uint64_t open = ~(index.care.words()[0] >> low) & field;
    const std::uint64_t fixed = (index.value.words()[0] >> low) & ~open & field;
    for (std::uint64_t part = open; visit(fixed | part) && part != 0;) part = (part - 1) & open;
}

Masked MemoryArray::read(const Masked& index) {
    if (const auto found = std::ranges::find(vague_reads_, index, &VagueRead::index); found != vague_reads_.end())
        return found->word;
    seen_.assign(stride_, 0);
    const auto plane = [&](std::size_t i) { return Bits::from_words(width_, std::span(seen_).subspan(i)); };
    const bool is_vague = !index.care.all();
    std::set<const Page*> visited;
    for_each_value(index, page_bits_, index.value.width(), [&](std::uint64_t number) {
        const Page& page = *pages_[number];
        if (is_vague && !visited.insert(&page).second) return true;
        for_each_value(index, 0, page_bits_, [&](std::uint64_t word) {
            for (std::size_t i = 0; i < stride_; ++i) seen_[i] |= page[(word * stride_) + i];
            return true;
        });
        return is_vague && !(plane(0) & plane(stride_ / 2)).all();
    });
    Masked word{~plane(stride_ / 2), plane(0) ^ plane(stride_ / 2)};
    if (vague_reads_.size() == most_vague) vague_reads_.clear();
    if (is_vague) vague_reads_.push_back({index, word});
    return word;
}

void MemoryArray::write(const Masked& index, const Masked& enable, const Masked& data) {
    const Bits may_write = enable.value | ~enable.care;
    if (!may_write.any()) return;
    const Page values = planes(data, may_write);
    if (!index.care.all()) {
        write_vaguely(index, values);
        return;
    }
    vague_reads_.clear();
    vague_writes_.clear();
    const std::uint64_t address = index.value.words()[0];
    std::shared_ptr<Page>& page = pages_[address >> page_bits_];
    if (page.use_count() > 1) page = std::make_shared<Page>(*page);
    const auto word = std::span(*page).subspan((address % (std::uint64_t{1} << page_bits_)) * stride_, stride_);
    const Bits replaced = enable.value & enable.care;
    for (std::size_t i = 0; i < stride_; ++i) word[i] = (word[i] & ~replaced.words()[i % (stride_ / 2)]) | values[i];
}

void MemoryArray::write_vaguely(const Masked& index, const Page& values) {
    if (std::ranges::count(vague_writes_, std::pair(index, values)) != 0) return;
    if (vague_writes_.size() == most_vague) vague_writes_.clear();
    vague_writes_.emplace_back(index, values);
    vague_reads_.clear();
    std::map<std::shared_ptr<Page>, std::shared_ptr<Page>> written;
    for_each_value(index, page_bits_, index.value.width(), [&](std::uint64_t number) {
        std::shared_ptr<Page>& changed = written[pages_[number]];
        if (!changed) {
            changed = std::make_shared<Page>(*pages_[number]);
            for_each_value(index, 0, page_bits_, [&](std::uint64_t word) {
                for (std::size_t i = 0; i < stride_; ++i) (*changed)[(word * stride_) + i] |= values[i];
                return true;
            });
        }
        pages_[number] = changed;
        return true;
    });
}

}  // namespace hilt
