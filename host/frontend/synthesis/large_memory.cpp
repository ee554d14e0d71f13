#include "host/frontend/synthesis/large_memory.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <map>
#include <span>
#include <utility>

#include "host/frontend/synthesis/wiring.hpp"

namespace hilt {
namespace {

constexpr std::size_t most_register_bits = 32'768;
/// Of an image, without the blocks whose words are all the same.
constexpr std::size_t most_image_bits = 131'072;
constexpr std::size_t block_bits = 6;
constexpr std::size_t region_bits = 5;
constexpr std::size_t queued_writes = 8;

LargeMemory::Write chosen_entry(Aig& aig, Lit select, const LargeMemory::Write& if_true,
                                const LargeMemory::Write& if_false) {
    return {chosen(aig, select, if_true.index, if_false.index), chosen(aig, select, if_true.enable, if_false.enable),
            chosen(aig, select, if_true.data, if_false.data)};
}

/// Its bits in the order of its storage.
Word entry_bits(const LargeMemory::Write& entry) {
    Word bits = entry.index;
    for (const Word* word : {&entry.enable, &entry.data}) bits.insert(bits.end(), word->begin(), word->end());
    return bits;
}

/// Of two writes on different clocks in one step, either may be the later.
LargeMemory::Write collision(Aig& aig, const LargeMemory::Write& one, const LargeMemory::Write& other, Lit unknown) {
    LargeMemory::Write both{one.index};
    const Lit same = equal(aig, one.index, other.index);
    for (std::size_t i = 0; i < one.data.size(); ++i) {
        both.enable.push_back(aig.all(Word{same, one.enable[i], other.enable[i]}));
        both.data.push_back(aig.either(aig.both(one.data[i], other.data[i]),
                                       aig.both(unknown, aig.either(one.data[i], other.data[i]))));
    }
    return both;
}

}  // namespace

bool is_large_memory(const Cell& cell) {
    const std::uint64_t size = cell.number("SIZE");
    // One that a loop writes all over would be forgotten at once.
    return size * cell.number("WIDTH") > most_register_bits && size >> block_bits != 0 &&
           size > 8 * cell.number("WR_PORTS");
}

LargeMemoryWiring::LargeMemoryWiring(CellBuilder& builder, const Cell& cell, std::string name,
                                     const std::vector<Port>& ports, std::vector<Storage>& storage)
    : memory_{std::move(name), cell.number("WIDTH"), static_cast<std::size_t>(std::bit_width(cell.number("SIZE") - 1))},
      first_bit_(storage.size()) {
    read_image(cell);
    if (ports.empty()) return;
    const Masked& image = *memory_.image;
    const bool is_initialised = image.care.width() == cell.number("SIZE") * memory_.width && image.care.all();
    bits_ = builder.unknown(2);
    is_blank_ = bits_[0];
    is_array_ = bits_[1];
    for (const Lit bit : bits_) storage.push_back({.stored = bit, .value = bit, .clocked = bit});
    for (const Port& port : ports) {
        if (std::ranges::count(domains_, port.trigger, &Domain::trigger) == 0)
            add_domain(builder, port.trigger, ports, storage);
    }
    for (Storage& bit : std::span(storage).subspan(first_bit_)) {
        bit.name = memory_.name;
        bit.in_memory = true;
        bit.cell = &cell;
        if (is_initialised || bit.stored != is_blank_) bit.initial = false;
    }
}

void LargeMemoryWiring::read_image(const Cell& cell) {
    const std::string& digits = cell.parameters.at("INIT");
    const std::size_t width = memory_.width;
    const std::size_t given = digits.size() - std::min(digits.find_first_of("01"), digits.size());
    Masked image = Masked::unchecked((given + width - 1) / width * width);
    for (std::size_t i = 0; i < given; ++i) {
        const char digit = digits[digits.size() - 1 - i];
        if (digit == '0' || digit == '1') image.care.set(i, true);
        if (digit == '1') image.value.set(i, true);
    }
    std::size_t kept = 0;
    for (std::size_t first = 0; first < cell.number("SIZE"); first += 1U << block_bits) {
        Block block;
        for (std::size_t at = first * width; block.size() >> block_bits == 0; at += width) {
            block.push_back(at < given ? image.slice(at, width) : Masked::unchecked(width));
            if (first * width >= given) break;
        }
        if (std::ranges::adjacent_find(block, std::not_equal_to()) == block.end()) block = {block.front()};
        const bool repeats = block.size() == 1 && !blocks_.empty() && blocks_.back() == block;
        kept += repeats ? 0 : block.size() * width;
        const bool is_kept = repeats || kept <= most_image_bits;
        keeps_image_ = keeps_image_ && is_kept;
        blocks_.push_back(is_kept ? std::move(block) : Block());
    }
    memory_.image = std::make_shared<Masked>(std::move(image));
}

Word LargeMemoryWiring::region_of(const Word& index) const {
    return {index.begin() + static_cast<std::ptrdiff_t>(memory_.index_width - region_bits), index.end()};
}

void LargeMemoryWiring::add_domain(CellBuilder& builder, std::size_t trigger, const std::vector<Port>& ports,
                                   std::vector<Storage>& storage) {
    Aig& aig = builder.aig;
    Domain& domain = domains_.emplace_back(Domain{trigger});
    std::vector<LargeMemory::Write> own;
    for (const Port& port : ports) {
        if (port.trigger == trigger) own.push_back(port.write);
    }
    // Bits that are always written together share an enable.
    std::map<Word, std::size_t> lanes;
    for (std::size_t bit = 0; bit < memory_.width; ++bit) {
        Word enables;
        for (const LargeMemory::Write& write : own) enables.push_back(write.enable[bit]);
        domain.lanes.push_back(lanes.try_emplace(enables, lanes.size()).first->second);
    }
    for (std::size_t port = 0; port < own.size(); ++port) {
        own[port].enable.resize(lanes.size());
        for (const auto& [enables, lane] : lanes) own[port].enable[lane] = enables[port];
    }

    while (domain.entries.size() < queued_writes + own.size()) {
        domain.entries.push_back(
            {builder.unknown(memory_.index_width), builder.unknown(lanes.size()), builder.unknown(memory_.width)});
    }
    Word forgotten = domain.forgotten = builder.unknown(1U << region_bits);
    std::vector<LargeMemory::Write> next(domain.entries.begin(), domain.entries.begin() + queued_writes);
    for (const LargeMemory::Write& entry : std::span(domain.entries).subspan(queued_writes)) {
        const Lit moves = aig.any(entry.enable);
        const Lit drops = aig.both(moves, aig.any(next.front().enable));
        for (std::size_t region = 0; region < forgotten.size(); ++region) {
            const Lit is_here = equal(aig, region_of(next.front().index), constant_word(region, region_bits));
            forgotten[region] = aig.either(forgotten[region], aig.both(drops, is_here));
        }
        for (std::size_t i = 0; i < next.size(); ++i)
            next[i] = chosen_entry(aig, moves, i + 1 < next.size() ? next[i + 1] : entry, next[i]);
    }
    next.insert(next.end(), own.begin(), own.end());

    const auto add_register = [&](const Word& held, const Word& taken) {
        for (std::size_t i = 0; i < held.size(); ++i)
            storage.push_back({.stored = held[i], .value = held[i], .trigger = trigger, .clocked = taken[i]});
        bits_.insert(bits_.end(), held.begin(), held.end());
    };
    for (std::size_t i = 0; i < next.size(); ++i) add_register(entry_bits(domain.entries[i]), entry_bits(next[i]));
    add_register(domain.forgotten, forgotten);
}

Word LargeMemoryWiring::initial_word(Aig& aig, const Word& index, const Word& free) const {
    std::vector<Word> blocks;
    for (const Block& block : blocks_) {
        std::vector<Word> words;
        for (const Masked& given : block) {
            Word& word = words.emplace_back();
            for (std::size_t i = 0; i < free.size(); ++i)
                word.push_back(given.care[i] ? Lit::constant(given.value[i]) : aig.both(is_blank_, free[i]));
        }
        blocks.push_back(block.empty() ? free : selected(aig, words, index));
    }
    return selected(aig, std::move(blocks), {index.begin() + block_bits, index.end()});
}

Word LargeMemoryWiring::read(CellBuilder& builder, const Word& index, const Word& free) const {
    Aig& aig = builder.aig;
    // An array has yet to take the writes of this step, so it cannot stand in for one that is lost within it.
    const Word lost = chosen(aig, is_array_, builder.unknown(free.size()), free);
    Word word = chosen(aig, is_array_, free, initial_word(aig, index, free));
    std::vector<Word> has_written;  // By domain and bit.
    for (const Domain& domain : domains_) {
        std::vector<Word> regions;
        for (const Lit region : domain.forgotten) regions.push_back({region});
        Word& written = has_written.emplace_back(word.size(), selected(aig, regions, region_of(index)).front());
        word = chosen(aig, written.front(), lost, word);
        for (const LargeMemory::Write& entry : domain.entries) {
            const Lit same = equal(aig, entry.index, index);
            for (std::size_t i = 0; i < word.size(); ++i) {
                const Lit hits = aig.both(same, entry.enable[domain.lanes[i]]);
                word[i] = aig.choose(hits, entry.data[i], word[i]);
                written[i] = aig.either(written[i], hits);
            }
        }
    }
    for (std::size_t i = 0; i < word.size(); ++i) {
        Lit by_any = never;
        for (const Word& written : has_written) {
            word[i] = aig.choose(aig.both(by_any, written[i]), lost[i], word[i]);
            by_any = aig.either(by_any, written[i]);
        }
    }
    return word;
}

LargeMemory LargeMemoryWiring::in_netlist(Netlist& netlist) const {
    LargeMemory memory = memory_;
    if (domains_.empty()) return memory;
    Aig& aig = netlist.aig;
    memory.others_are_zero = netlist.registers[first_bit_].power_up == never;
    std::map<Lit, Lit> next_of;
    for (std::size_t i = 0; i < bits_.size(); ++i) {
        const Aig::Latch& latch = aig.latches()[first_bit_ + i];
        next_of[bits_[i]] = latch.next;
        memory.latches.push_back(latch.value.is(bits_[i] == is_array_));
    }
    const auto next = [&](Word word) {
        for (Lit& bit : word) bit = next_of.at(bit);
        return word;
    };

    const Lit unknown = aig.add_input();
    Lit overflows = never;
    std::vector<LargeMemory::Write> collisions;
    for (const Domain& domain : domains_) {
        const std::size_t of_others = memory.writes.size();
        for (const LargeMemory::Write& entry : domain.entries) {
            LargeMemory::Write& write =
                memory.writes.emplace_back(LargeMemory::Write{next(entry.index), {}, next(entry.data)});
            for (const std::size_t lane : domain.lanes) write.enable.push_back(next_of.at(entry.enable[lane]));
            for (std::size_t i = 0; i < of_others; ++i)
                collisions.push_back(collision(aig, memory.writes[i], write, unknown));
        }
        overflows = aig.either(overflows, aig.any(next(domain.forgotten)));
    }
    memory.writes.insert(memory.writes.end(), collisions.begin(), collisions.end());
    memory.writes.push_back(
        {Word(memory.index_width, unknown), Word(memory.width, overflows), Word(memory.width, unknown)});
    return memory;
}

}  // namespace hilt
