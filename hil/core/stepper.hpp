#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "hil/core/block.hpp"
#include "hil/core/target.hpp"

namespace hilt {

/// Where evaluations lie in the record of a step. A point's field has a bit that says "executed", then the outcome,
/// then the conditions, all in one word. It is 0 in a step that does not execute the point.
struct RecordLayout {
    std::size_t words = 0;
    std::vector<std::optional<std::size_t>> offsets;  ///< By point. Not every point needs a field.
};

/// What a simulator saw in a block.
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
};

/// What a simulator offers beside Target: a test that is too long for memory, a step or a block at a time.
class Stepper {
public:
    struct Result {
        Bits outputs;
        std::span<const Evaluation> evaluations;  ///< As for an Observer, if it can measure. Valid until the next step.
    };

    Stepper() = default;
    Stepper(const Stepper&) = delete;
    Stepper& operator=(const Stepper&) = delete;
    virtual ~Stepper() = default;

    /// Steps come in order, and step 0 starts from power-up. Throws Error if the simulator fails.
    virtual Result step(const std::string& test, std::uint64_t step, const Bits& inputs) = 0;
    /// The same for a block. It measures only if it is given a layout.
    virtual void play(const Block& block, const RecordLayout* layout, Played& played) = 0;
    /// Another simulator of the same design, which another thread may use.
    [[nodiscard]] virtual std::unique_ptr<Stepper> twin() const = 0;
};

}  // namespace hilt
