// Memories as storage and gates.

#include <algorithm>
#include <bit>
#include <memory>
#include <utility>

#include <fmt/format.h>

#include "host/frontend/synthesis/wiring.hpp"

namespace hilt {
namespace {

std::span<const Net> memory_port(const Cell& memory, const std::string& pin, std::size_t port, std::size_t width) {
    return std::span(memory.pins.at(pin)).subspan(port * width, width);
}

/// Of the ports on one clock, the last wins.
void add_write(Aig& graph, Storage& bit, const Write& write) {
    if (!bit.trigger || bit.trigger == write.trigger) {
        bit.trigger = write.trigger;
        bit.clocked = graph.choose(write.enable, write.data, bit.clocked);
        bit.written = graph.either(bit.written, write.enable);
        return;
    }
    const auto same = std::ranges::find(bit.other_writes, write.trigger, &Write::trigger);
    if (same == bit.other_writes.end()) {
        bit.other_writes.push_back(write);
    } else {
        same->data = graph.choose(write.enable, write.data, same->data);
        same->enable = graph.either(same->enable, write.enable);
    }
}

struct MemoryAddress {
    Word index;
    Lit inside;
};

MemoryAddress memory_address(CellBuilder& builder, const Cell& cell, const std::string& pin, std::size_t port) {
    const std::size_t size = cell.number("SIZE");
    const Word given = builder.nets(memory_port(cell, pin, port, cell.number("ABITS")));
    const std::size_t bits = std::max<std::size_t>(given.size(), 32);
    Word index = difference(builder.aig, resized(given, bits, false), constant_word(cell.number("OFFSET"), bits));
    const Lit inside = less(builder.aig, index, constant_word(size, bits), false);
    index.resize(std::bit_width(size - 1));
    return {index, inside};
}

/// The words from the first, and up to the second, that an index can name. A loop makes a port for each word.
std::pair<std::size_t, std::size_t> words_in_reach(const Word& index, std::size_t size) {
    if (!std::ranges::all_of(index, &Lit::is_constant)) return {0, size};
    std::size_t word = 0;
    for (std::size_t i = 0; i < index.size(); ++i) word |= index[i] == always ? std::size_t{1} << i : 0;
    return {word, std::min(word + 1, size)};
}

}  // namespace

void Wiring::add_memory(const Cell& cell) {
    // Yosys does not say whether an address is signed.
    if (cell.flag("OFFSET", 31)) {
        throw input_error("unsupported"_name, place(cell),
                          fmt::format("memory '{}' has negative addresses", users_name(cell.name)),
                          "number its words from 0 or above");
    }
    if (!has_first_rules_ && is_large_memory(cell)) {
        add_large_memory(cell);
    } else {
        add_small_memory(cell);
    }
}

LargeMemoryWiring::Port Wiring::write_port(const Cell& cell, std::size_t port) {
    if (!cell.flag("WR_CLK_ENABLE", port)) {
        throw input_error("unsupported"_name, place(cell),
                          fmt::format("memory '{}' is written without a clock", users_name(cell.name)),
                          "write it in a clocked block");
    }
    const std::size_t width = cell.number("WIDTH");
    const std::size_t trigger = add_trigger(cell, cell.pins.at("WR_CLK")[port], cell.flag("WR_CLK_POLARITY", port));
    const MemoryAddress to = memory_address(builder_, cell, "WR_ADDR", port);
    const Word enable = builder_.nets(memory_port(cell, "WR_EN", port, width));
    // The language ignores a write outside the memory, but Verilator and synthesis tools drop the high bits of the
    // address. So the word that those would hit becomes unknown.
    const Word data = chosen(builder_.aig, to.inside, builder_.nets(memory_port(cell, "WR_DATA", port, width)),
                             builder_.unknown(width));
    return {trigger, {to.index, enable, data}};
}

void Wiring::add_small_memory(const Cell& cell) {
    Aig& graph = builder_.aig;
    const std::size_t size = cell.number("SIZE");
    const std::size_t width = cell.number("WIDTH");
    const std::size_t writers = cell.number("WR_PORTS");
    const std::string& image = cell.parameters.at("INIT");
    const std::size_t first = storage.size();
    std::vector<Word> words(size);
    for (std::size_t i = 0; i < size * width; ++i) {
        const char digit = i < image.size() ? image[image.size() - 1 - i] : 'x';
        const auto initial = digit == '0' || digit == '1' ? std::optional(digit == '1') : std::nullopt;
        const Lit bit = writers == 0 && initial ? Lit::constant(*initial) : builder_.unknown(1).front();
        words[i / width].push_back(bit);
        if (writers == 0) continue;
        storage.push_back({.name = users_name(cell.name),
                           .initial = initial,
                           .in_memory = true,
                           .stored = bit,
                           .value = bit,
                           .clocked = bit,
                           .cell = &cell,
                           .written = never});
    }
    for (std::size_t port = 0; port < cell.number("RD_PORTS"); ++port) {
        const MemoryAddress from = memory_address(builder_, cell, "RD_ADDR", port);
        const auto [low, end] = words_in_reach(from.index, size);
        const Word word = low + 1 == end ? words[low] : selected(graph, words, from.index);
        drive(memory_port(cell, "RD_DATA", port, width), chosen(graph, from.inside, word, builder_.unknown(width)),
              cell.source);
    }
    for (std::size_t port = 0; port < writers; ++port) {
        const auto [trigger, write] = write_port(cell, port);
        // Every bit has the clock of the first port, whatever that port reaches.
        for (auto [word, end] = port == 0 ? std::pair(0UL, size) : words_in_reach(write.index, size); word < end;
             ++word) {
            const Lit addressed = equal(graph, write.index, constant_word(word, write.index.size()));
            for (std::size_t i = 0; i < width; ++i) {
                add_write(graph, storage[first + (word * width) + i],
                          {trigger, graph.both(addressed, write.enable[i]), write.data[i]});
            }
        }
    }
}

// Always true once it is connected. Until then it shows whoever follows the wiring that a change of these bits can
// change, or glitch, what is read.
Lit Wiring::depending_on(const Word& bits) {
    Word either_way;
    for (const Lit bit : bits) {
        const Lit twin = builder_.unknown(1).front();
        builder_.net_of_input.back() = unknown_net - static_cast<Net>(twin.node());
        drivers_.emplace(net_of(twin), bit);
        either_way.push_back(builder_.aig.either(bit, !twin));
    }
    return builder_.aig.all(either_way);
}

void Wiring::add_large_memory(const Cell& cell) {
    const std::size_t width = cell.number("WIDTH");
    std::vector<LargeMemoryWiring::Port> ports;
    while (ports.size() < cell.number("WR_PORTS")) ports.push_back(write_port(cell, ports.size()));
    LargeMemoryWiring memory(builder_, cell, users_name(cell.name), ports, storage);
    for (std::size_t port = 0; port < cell.number("RD_PORTS"); ++port) {
        const MemoryAddress from = memory_address(builder_, cell, "RD_ADDR", port);
        Word free = builder_.unknown(width);
        if (memory.needs_array()) {
            large_reads_.push_back({large_memories_.size(), from.index, free});
            free = chosen(builder_.aig, depending_on(from.index), free, Word(width));
        }
        const Word word = memory.read(builder_, from.index, free);
        drive(memory_port(cell, "RD_DATA", port, width),
              chosen(builder_.aig, from.inside, word, builder_.unknown(width)), cell.source);
    }
    if (memory.needs_array()) large_memories_.push_back(std::move(memory));
}

const LargeMemories::Read* Wiring::read_of(Lit stand_in) const {
    const auto last_node = [](const LargeMemories::Read& read) { return read.data.back().node(); };
    const auto found = std::ranges::lower_bound(large_reads_, stand_in.node(), {}, last_node);
    return found != large_reads_.end() && found->data.front().node() <= stand_in.node() ? &*found : nullptr;
}

void Wiring::add_large_memories(Netlist& netlist, std::vector<LargeMemories::Read> reads) const {
    if (large_memories_.empty()) return;
    LargeMemories large{.reads = std::move(reads)};
    for (const LargeMemoryWiring& memory : large_memories_) large.memories.push_back(memory.in_netlist(netlist));
    netlist.large_memories = std::make_shared<LargeMemories>(std::move(large));
}

}  // namespace hilt
