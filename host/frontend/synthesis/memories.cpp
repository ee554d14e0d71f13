// Memories as storage and gates.

#include <algorithm>
#include <bit>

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

}  // namespace

void Wiring::add_memory(const Cell& cell) {
    Aig& graph = builder_.aig;
    const std::size_t size = cell.number("SIZE");
    const std::size_t width = cell.number("WIDTH");
    const std::size_t writers = cell.number("WR_PORTS");
    const std::string& image = cell.parameters.at("INIT");
    // Yosys does not say whether an address is signed.
    if (cell.flag("OFFSET", 31)) {
        throw input_error("unsupported"_name, place(cell),
                          fmt::format("memory '{}' has negative addresses", users_name(cell.name)),
                          "number its words from 0 or above");
    }
    struct Address {
        Word index;
        Lit inside;
    };
    const auto address = [&](const std::string& pin, std::size_t port) {
        const Word given = builder_.nets(memory_port(cell, pin, port, cell.number("ABITS")));
        const std::size_t bits = std::max<std::size_t>(given.size(), 32);
        Word index = difference(graph, resized(given, bits, false), constant_word(cell.number("OFFSET"), bits));
        const Lit inside = less(graph, index, constant_word(size, bits), false);
        index.resize(std::bit_width(size - 1));
        return Address{index, inside};
    };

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
        const Address from = address("RD_ADDR", port);
        const Word word = selected(graph, words, from.index);
        drive(memory_port(cell, "RD_DATA", port, width), chosen(graph, from.inside, word, builder_.unknown(width)),
              cell.source);
    }
    for (std::size_t port = 0; port < writers; ++port) {
        if (!cell.flag("WR_CLK_ENABLE", port)) {
            throw input_error("unsupported"_name, place(cell),
                              fmt::format("memory '{}' is written without a clock", users_name(cell.name)),
                              "write it in a clocked block");
        }
        const std::size_t trigger = add_trigger(cell, cell.pins.at("WR_CLK")[port], cell.flag("WR_CLK_POLARITY", port));
        const Address to = address("WR_ADDR", port);
        const Word enable = builder_.nets(memory_port(cell, "WR_EN", port, width));
        // The language ignores a write outside the memory, but Verilator and synthesis tools drop the high bits of the
        // address. So the word that those would hit becomes unknown.
        const Word data =
            chosen(graph, to.inside, builder_.nets(memory_port(cell, "WR_DATA", port, width)), builder_.unknown(width));
        for (std::size_t word = 0; word < size; ++word) {
            const Lit addressed = equal(graph, to.index, constant_word(word, to.index.size()));
            for (std::size_t i = 0; i < width; ++i) {
                add_write(graph, storage[first + (word * width) + i],
                          {trigger, graph.both(addressed, enable[i]), data[i]});
            }
        }
    }
}

}  // namespace hilt
