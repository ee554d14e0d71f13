#pragma once

// A VCD file as a stream of instants.

#include <optional>
#include <span>

#include "hil/core/bits.hpp"
#include "host/frontend/testbench/bench.hpp"
#include "host/run/waveform/vcd_header.hpp"

namespace hilt::measure {

/// Where to find the design's signals.
struct Recording {
    fs::path file;
    std::string name;  ///< What messages call it.
    Sought sought;
    VcdTokens::OnProgress on_progress;
    /// For a simulator with two states: the same run, with other values in the place of `x` and `z`.
    std::vector<fs::path> fills;
    /// For a testbench: what it does with the values that it reads, and the record of those for each run.
    const bench::Dependence* dependence = nullptr;
    std::vector<fs::path> reads;
};

/// 64 bits in three-valued logic.
struct Ternary {
    std::uint64_t ones = 0;
    std::uint64_t unknown = 0;  ///< x or z.

    /// The bits in which the two are not the same, where unknown is a value like the others.
    [[nodiscard]] std::uint64_t changes(Ternary other) const { return (ones ^ other.ones) | (unknown ^ other.unknown); }
    friend bool operator==(Ternary, Ternary) = default;
};

/// Absent if it is unknown.
inline std::optional<bool> bit_of(std::span<const Ternary> words, std::size_t bit) {
    if (((words[bit / 64].unknown >> (bit % 64)) & 1U) != 0) return std::nullopt;
    return ((words[bit / 64].ones >> (bit % 64)) & 1U) != 0;
}

/// Unlike insert(), this calls no library for the one or two words that there mostly are.
inline void append(std::vector<Ternary>& to, std::span<const Ternary> words) {
    for (const Ternary word : words) to.push_back(word);
}

/// Some of the bits, with the unknown ones left out of `care`.
Masked slice_of(std::span<const Ternary> words, std::size_t offset, std::size_t width);

/// How things stood at the end of one time.
struct Instant {
    Time time;
    Time until;                   ///< The time of the next.
    std::vector<Ternary> values;  ///< Bits between signals are 0.
    bool after_gap = false;       ///< What came before it was not dumped.
    bool is_last = false;         ///< No later time shows that it was written in full, or that it lasted.
};

class VcdReader {
public:
    explicit VcdReader(const Recording& recording);

    /// The next instant, or null. The last one is left out if the file breaks off in it.
    const Instant* next();
    [[nodiscard]] const VcdHeader& header() const { return header_; }
    /// After the last instant: where the file breaks off, if it does.
    [[nodiscard]] const std::optional<Place>& truncation() const { return truncation_; }

private:
    [[nodiscard]] Time time_in(std::string_view word) const;
    bool read_command(std::string_view word);
    bool read_change(std::string_view word);
    std::vector<Destination>& bucket_of(std::string_view code);
    void assign(const Destination& to, std::string_view digits);
    [[nodiscard]] Error malformed(std::string_view word, std::string_view what) const;

    VcdTokens tokens_;
    VcdHeader header_;
    std::vector<std::vector<Destination>> buckets_;  ///< By a hash of the code. Most are empty.
    Instant instant_;
    Time time_;
    bool has_values_ = false;
    bool has_changes_ = false;  ///< At the present time.
    bool in_block_ = false;
    bool is_off_ = false;
    bool has_gap_ = false;
    std::optional<Place> truncation_;
};

}  // namespace hilt::measure
