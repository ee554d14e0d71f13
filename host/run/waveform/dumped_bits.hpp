#pragma once

// Which variables of a waveform carry which bits of a signal. A writer may dump it whole, in ranges, bit by bit, by the
// members and elements of its type, or in several of these ways at once.

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "host/frontend/testbench/shape.hpp"

namespace hilt::measure {

/// Something to read from a waveform, and its place among all of them.
struct Signal {
    std::string name;  ///< From the design's scope down.
    std::size_t width = 1;
    std::size_t offset = 0;
    bool is_port = true;   ///< Any other may be missing, and then stays unknown.
    bool ascends = false;  ///< As `[0:7]`.
    std::vector<bench::Part> parts;
};

/// Bits that take the values of one code.
struct Destination {
    std::string code;
    std::size_t offset = 0;
    std::size_t width = 1;

    friend bool operator==(const Destination&, const Destination&) = default;
};

/// What one scope has of one signal.
class DumpedBits {
public:
    /// A variable, with the indices after its name. One without any has them all.
    struct Piece {
        std::string code;
        std::size_t width = 1;
        std::int32_t low = INT32_MIN;
        std::int32_t high = INT32_MAX;
    };

    /// `part` is among the signal's, or absent for the signal itself.
    void add(std::optional<std::size_t> part, Piece piece) { pieces_[part].push_back(std::move(piece)); }
    /// Adds all that another has.
    void add(DumpedBits other) { pieces_.merge(other.pieces_); }
    /// From the least significant bit up. Empty unless every bit of the signal is there.
    [[nodiscard]] std::vector<Destination> destinations(const Signal& signal) const;
    /// How many bits there are, for a message if they do not fit.
    [[nodiscard]] std::size_t width(const Signal& signal) const;

private:
    [[nodiscard]] std::vector<Destination> fitting(const Signal& signal) const;

    std::map<std::optional<std::size_t>, std::vector<Piece>> pieces_;
};

}  // namespace hilt::measure
