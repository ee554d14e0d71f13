#pragma once

// Most steps of a long test show nothing that it has not shown before. This recognises them from their records.

#include <cstdint>
#include <span>
#include <vector>

#include "host/run/prediction/forecaster.hpp"

namespace hilt {

class Routine {
public:
    /// A step of the forecaster's last block, as the simulator measured it.
    struct Step {
        std::size_t at = 0;
        const std::uint64_t* record = nullptr;
        std::span<const Played::Loose> loose;
    };

    /// The forecaster must outlive it.
    explicit Routine(const Forecaster& forecaster);

    /// Makes every evaluation new again.
    void forget();
    /// True if the simulator and the netlist both did what they did in the step before; or if they agree, nothing is
    /// unknown, and each evaluation has come in such a step since forget(). It must see every step, in order.
    bool is_old(const Step& step);
    /// The step's evaluations, as an Observer gets them.
    std::span<const Evaluation> unpack(const Step& step);

private:
    struct Entry {
        std::uint64_t value = 0;
        std::uint64_t era = 0;
    };
    /// Where a field's values are remembered. Those of few conditions all have a place of their own.
    struct Table {
        std::size_t first = 0;
        std::uint64_t value_mask = 0;
        std::uint64_t place_mask = 0;
    };

    [[nodiscard]] bool repeats(const Step& step) const;

    const Forecaster& forecaster_;
    std::size_t words_;
    std::vector<Table> tables_;  ///< By the offset of the field.
    std::vector<Entry> entries_;
    std::uint64_t era_ = 1;
    Step last_;  ///< Its record is null if it is of no use.
    bool last_agreed_ = false;
    std::vector<Evaluation> unpacked_;
};

}  // namespace hilt
