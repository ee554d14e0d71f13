#include "host/generate/relations/sample.hpp"

#include <algorithm>

namespace hilt::relations {

Cost cost_of(std::span<const Sample> samples) {
    Cost cost;
    for (const Sample& sample : samples) {
        cost.first += sample.size();
        for (const Bits& row : sample) cost.second += row.count();
    }
    return cost;
}

std::vector<Sample> simpler(const Sample& sample, std::span<const Port> fields, bool may_shorten) {
    constexpr std::size_t most_rows = 200'000;
    std::vector<Sample> found;
    const auto is_full = [&] { return found.size() * sample.size() > most_rows; };
    for (std::size_t length = may_shorten ? sample.size() : 0; length > 0; length /= 2) {
        for (std::size_t first = 0; first + length <= sample.size() && !is_full(); first += length) {
            Sample& shorter = found.emplace_back(sample);
            const auto start = shorter.begin() + static_cast<std::ptrdiff_t>(first);
            shorter.erase(start, start + static_cast<std::ptrdiff_t>(length));
        }
    }
    const auto clear = [&](std::size_t first, std::size_t end, std::size_t offset, std::size_t width) {
        if (is_full()) return;
        Sample cleared = sample;
        for (std::size_t row = first; row < end; ++row) cleared[row].assign(offset, Bits(width));
        if (cleared != sample && (found.empty() || cleared != found.back())) found.push_back(std::move(cleared));
    };
    for (const Port& field : fields) clear(0, sample.size(), field.offset, field.width);
    for (const Port& field : fields) {
        for (std::size_t width = field.width; width > 0; width /= 2) {
            for (std::size_t row = 0; row < sample.size(); ++row) {
                for (std::size_t end = field.width; end >= width; end -= width)
                    clear(row, row + 1, field.offset + end - width, width);
            }
        }
    }
    return found;
}

std::vector<Port> data_inputs(const Interface& interface) {
    std::vector<Port> ports = interface.inputs;
    std::erase_if(ports,
                  [&](const Port& port) { return std::ranges::count(interface.resets, port.name, &Reset::name) != 0; });
    return ports;
}

}  // namespace hilt::relations
