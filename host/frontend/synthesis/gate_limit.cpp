#include "host/frontend/synthesis/gate_limit.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "host/frontend/synthesis/large_memory.hpp"

namespace hilt {
namespace {

constexpr std::uint64_t most_gates = 20'000'000;

std::uint64_t bits_not_zero(const Cell& cell, const std::string& pin) {
    const std::vector<Net>& nets = cell.pins.at(pin);
    return nets.size() - static_cast<std::size_t>(std::ranges::count(nets, 0));
}

/// A port with a constant address reaches one word, and any other reaches them all.
std::uint64_t gates_of_memory(const Cell& cell) {
    const std::uint64_t width = cell.number("WIDTH");
    const std::uint64_t address_bits = std::max<std::uint64_t>(cell.number("ABITS"), 1);
    std::uint64_t words = cell.number("SIZE");
    for (const char* pin : {"RD_ADDR", "WR_ADDR"}) {
        const std::vector<Net>& nets = cell.pins.at(pin);
        for (std::size_t port = 0; port < nets.size(); port += address_bits) {
            const auto is_constant = [](Net net) { return net <= 1; };
            words +=
                std::ranges::all_of(std::span(nets).subspan(port, address_bits), is_constant) ? 1 : cell.number("SIZE");
        }
    }
    return 3 * width * words;
}

/// Roughly.
std::uint64_t gates_of_cell(const Cell& cell) {
    if (cell.type == "$mem_v2" && !is_large_memory(cell)) return gates_of_memory(cell);
    std::uint64_t widest = 0;
    for (const auto& [name, nets] : cell.pins) widest = std::max<std::uint64_t>(widest, nets.size());
    if (cell.type == "$mul") return 5 * bits_not_zero(cell, "A") * bits_not_zero(cell, "B");
    if (cell.type == "$div" || cell.type == "$mod") return 15 * bits_not_zero(cell, "A") * bits_not_zero(cell, "B");
    if (cell.type == "$pow")
        return 10 * bits_not_zero(cell, "A") * widest * std::min<std::uint64_t>(bits_not_zero(cell, "B"), 1U << 16U);
    if (cell.type.starts_with("$sh") || cell.type.starts_with("$ssh"))
        return 3 * widest * std::min<std::uint64_t>(bits_not_zero(cell, "B"), std::bit_width(widest));
    return cell.type == "$print" ? 0 : 3 * widest;
}

}  // namespace

void limit_gates(const Cells& cells, const SourceSet& sources) {
    std::uint64_t gates = 0;
    for (const Cell& cell : cells.cells) gates += gates_of_cell(cell);
    if (gates <= most_gates) return;
    const Cell& largest = *std::ranges::max_element(cells.cells, {}, gates_of_cell);
    throw input_error("too-large"_name, sources.trace(largest.source),
                      fmt::format("the design has about {} gates, and {} of them are here; hilt takes up to {}", gates,
                                  gates_of_cell(largest), most_gates),
                      "make it narrower with -G, or test a part of the design with --top or --black-box");
}

}  // namespace hilt
