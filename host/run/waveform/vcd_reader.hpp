#pragma once

// A VCD file as a stream of instants.

#include <optional>
#include <unordered_map>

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

/// How things stood at the end of one time.
struct Instant {
    std::uint64_t time = 0;
    std::uint64_t until = 0;  ///< The time of the next.
    Masked values;            ///< x and z are 0, and are left out of `care`.
    bool after_gap = false;   ///< What came before it was not dumped.
};

class VcdReader {
public:
    explicit VcdReader(const Recording& recording);

    /// The next instant, or null. One counts only once a later time shows that it was written in full.
    const Instant* next();
    [[nodiscard]] const VcdHeader& header() const { return header_; }
    /// After the last instant: where the file breaks off, if it does.
    [[nodiscard]] const std::optional<Place>& truncation() const { return truncation_; }

private:
    bool read_command(std::string_view word);
    bool read_change(std::string_view word);
    void assign(std::string_view code, std::string_view digits);
    [[nodiscard]] Error malformed(std::string_view word, std::string_view what) const;

    VcdTokens tokens_;
    VcdHeader header_;
    std::unordered_multimap<std::string_view, const Destination*> by_code_;
    Instant instant_;
    std::uint64_t time_ = 0;
    std::string digits_;
    bool has_values_ = false;
    bool in_block_ = false;
    bool is_off_ = false;
    bool has_gap_ = false;
    std::optional<Place> truncation_;
};

}  // namespace hilt::measure
