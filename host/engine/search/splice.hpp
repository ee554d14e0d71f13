#pragma once

// Compaction tries hundreds of variants of a test at once, and keeps one. So a variant is not written out: it is a list
// of stretches of other tests, which is read as it is played.

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "hil/core/bits.hpp"
#include "host/engine/simulate/sequence.hpp"

namespace hilt {

/// A sequence as flat rows, in which any step can be looked up.
class Tape {
public:
    explicit Tape(const Sequence& sequence);

    [[nodiscard]] std::uint64_t steps() const { return starts_.back(); }
    [[nodiscard]] std::size_t holds() const { return starts_.size() - 1; }
    /// The first step of a hold, or steps() for holds().
    [[nodiscard]] std::uint64_t start(std::size_t hold) const { return starts_[hold]; }
    [[nodiscard]] std::size_t hold_at(std::uint64_t step) const;
    [[nodiscard]] std::span<const std::uint64_t> row(std::size_t hold) const {
        return std::span(rows_).subspan(hold * words_, words_);
    }

    /// `other` must have a step.
    [[nodiscard]] bool begins_with(const Tape& other) const;
    /// Whether it is mostly long waits, which are played sooner alone, with leaps, than in a lane.
    [[nodiscard]] bool waits() const { return waits_; }

private:
    std::size_t words_ = 0;
    std::vector<std::uint64_t> rows_;
    std::vector<std::uint64_t> starts_{0};
    bool waits_ = false;
};

/// The steps of a tape from `begin` up to, and without, `end`.
struct TapePiece {
    const Tape* tape = nullptr;  ///< With none, all inputs keep their values for that many steps.
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
    Bits still;  ///< The inputs that keep their values instead of following the tape. It may have no width.
};

/// Pieces that are played in turn. Before the first, all inputs are 0.
using Splice = std::vector<TapePiece>;

class SpliceReader {
public:
    /// The splice and its tapes must outlive it.
    explicit SpliceReader(const Splice& splice) : rest_(splice) {}

    /// Turns `row` from the present inputs into the next ones. Returns for how many steps they hold, or 0 at the end.
    std::uint64_t next(std::span<std::uint64_t> row);

private:
    std::span<const TapePiece> rest_;
    const TapePiece* piece_ = nullptr;
    std::uint64_t step_ = 0;
    std::uint64_t end_ = 0;
    std::size_t hold_ = 0;
};

/// At most the first `steps` steps, with inputs of that width.
Sequence written_out(const Splice& splice, std::size_t width, std::uint64_t steps = ~std::uint64_t{0});

}  // namespace hilt
