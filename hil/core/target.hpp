#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "hil/core/bits.hpp"
#include "hil/core/block.hpp"
#include "hil/core/error.hpp"
#include "hil/core/test.hpp"

namespace hilt {

/// An index into a design's table of decisions and case arms.
using PointId = std::uint32_t;

/// One execution of a decision, or of a case arm (which has no conditions, and the outcome true).
struct Evaluation {
    PointId point = 0;
    Bits conditions;  ///< Bit 0 is the leftmost condition.
    bool outcome = true;

    friend std::strong_ordering operator<=>(const Evaluation&, const Evaluation&) = default;
};

/// Sorts a step's evaluations and drops the duplicates.
inline void normalise(std::vector<Evaluation>& evaluations) {
    std::ranges::sort(evaluations);
    evaluations.erase(std::ranges::unique(evaluations).begin(), evaluations.end());
}

struct TargetInfo {
    std::string kind;
    bool is_virtual = false;
    bool can_measure = false;
};

/// Where evaluations lie in the record of a step. A point's field has a bit that says "executed", then the outcome,
/// then the conditions, all in one word. It is 0 in a step that does not execute the point.
struct RecordLayout {
    std::size_t words = 0;
    std::vector<std::optional<std::size_t>> offsets;  ///< By point. Not every point needs a field, or an entry.

    [[nodiscard]] std::optional<std::size_t> offset_of(PointId point) const {
        return point < offsets.size() ? offsets[point] : std::nullopt;
    }
};

/// What a target saw in a block.
struct Played {
    /// An evaluation of a point that has no field, or whose field holds another one.
    struct Loose {
        std::size_t step = 0;  ///< In the block.
        Evaluation evaluation;

        friend std::strong_ordering operator<=>(const Loose&, const Loose&) = default;
    };

    std::vector<std::uint64_t> outputs;  ///< A packed vector for each step, as in Trace.
    std::vector<std::uint64_t> records;
    std::vector<Loose> loose;  ///< Sorted, and without duplicates.
    /// The bits that may depend on earlier tests, laid out like `outputs` and `records`. Empty if there are none.
    std::vector<std::uint64_t> inherited_outputs;
    std::vector<std::uint64_t> inherited_records;
    /// All of the block's, or those before the piece that a failure is in. The columns mean nothing past them.
    std::size_t steps = 0;
    /// Why a board stopped. The tests that finished before still count.
    std::optional<Diagnostic> failure;
};

/// Something that runs tests on a design: Verilator, SystemC or a board. Each test gives what it would give from
/// power-up, but for the bits that are marked as inherited.
class Target {
public:
    Target() = default;
    Target(const Target&) = delete;
    Target& operator=(const Target&) = delete;
    virtual ~Target() = default;

    [[nodiscard]] virtual TargetInfo info() const = 0;
    /// The blocks of one test come in order. It measures only if it is given a layout. Throws Error if the design or a
    /// tool is at fault.
    virtual void play(const Block& block, const RecordLayout* layout, Played& played) = 0;
    /// Another target of the same design, which another thread may use. Null if there can be only one.
    [[nodiscard]] virtual std::unique_ptr<Target> twin() const = 0;
};

/// The outputs in each step of one test. Throws Error if the target fails.
Trace play_test(Target& target, const Interface& interface, const Test& test);

}  // namespace hilt
