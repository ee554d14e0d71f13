#include "host/run/waveform/dumped_bits.hpp"

#include <algorithm>

namespace hilt::measure {
namespace {

/// From the lowest index up, without those that lie within another.
std::vector<DumpedBits::Piece> outermost(std::vector<DumpedBits::Piece> pieces) {
    std::ranges::stable_sort(pieces, [](const DumpedBits::Piece& left, const DumpedBits::Piece& right) {
        return left.low != right.low ? left.low < right.low : left.high > right.high;
    });
    std::vector<DumpedBits::Piece> kept;
    for (DumpedBits::Piece& piece : pieces) {
        if (kept.empty() || piece.high > kept.back().high) kept.push_back(std::move(piece));
    }
    return kept;
}

template <typename Each>
std::size_t bits_in(const std::vector<Each>& all) {
    std::size_t width = 0;
    for (const Each& each : all) width += each.width;
    return width;
}

}  // namespace

// A part comes after the one that it lies in, so the widest variables are taken.
std::vector<Destination> DumpedBits::fitting(const Signal& signal) const {
    std::vector<Destination> found;
    std::vector<bool> is_taken(signal.width);
    for (const auto& [index, all] : pieces_) {
        const bench::Part part = index ? signal.parts[*index] : bench::Part{"", 0, signal.width, signal.ascends};
        std::vector<Piece> pieces = outermost(all);
        const auto first = is_taken.begin() + static_cast<std::ptrdiff_t>(part.offset);
        const auto last = first + static_cast<std::ptrdiff_t>(part.width);
        if (bits_in(pieces) != part.width || std::find(first, last, true) != last) continue;
        std::fill(first, last, true);
        if (part.ascends) std::ranges::reverse(pieces);
        for (std::size_t offset = signal.offset + part.offset; const Piece& piece : pieces) {
            found.push_back({piece.code, offset, piece.width});
            offset += piece.width;
        }
    }
    std::ranges::sort(found, {}, &Destination::offset);
    return found;
}

std::vector<Destination> DumpedBits::destinations(const Signal& signal) const {
    std::vector<Destination> found = fitting(signal);
    if (bits_in(found) != signal.width) found.clear();
    return found;
}

std::size_t DumpedBits::width(const Signal& signal) const {
    const auto own = pieces_.find(std::nullopt);
    return own == pieces_.end() ? bits_in(fitting(signal)) : bits_in(outermost(own->second));
}

}  // namespace hilt::measure
