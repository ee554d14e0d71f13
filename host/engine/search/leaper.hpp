#pragma once

// While a design waits, only its counters move: every few steps, each has gone up or down by the same amount and all
// else is as before. The leaper guesses that period from simulation. SAT then finds the first period that breaks the
// pattern, with the number of periods as its unknown, and the simulator is put just before it. So a leap is exact, and
// a wrong guess only costs time.

#include <cstdint>
#include <span>
#include <vector>

#include "host/engine/graph/words.hpp"
#include "host/engine/simulate/sequence.hpp"

namespace hilt {

class Leaper {
public:
    /// A leap ends at least this many steps before anything happens.
    static constexpr std::uint64_t run_up = 4;

    /// The simulator must outlive it.
    explicit Leaper(Simulator& simulator) : simulator_(simulator) {}

    /// Whether it would try to leap over so many steps of one hold.
    static bool is_worth(std::uint64_t steps, const Simulator& simulator);

    /// Call it after each step of a player. It may move a player of one sequence on through a hold, over steps in which
    /// `watched` only repeat values that they had together in steps already played. Between calls, `watched` may
    /// shrink. Returns whether it leapt.
    bool follow(Player& player, std::span<const Lit> watched);

    /// A hash of the values at which the last leap left the counters that moved.
    [[nodiscard]] std::uint64_t landing() const { return landing_; }
    /// Of the steps followed and of the leaps, in the units of Simulator::cost().
    [[nodiscard]] std::uint64_t work() const { return work_; }

private:
    /// Hashes of a step. That of the counters is linear, so equal strides give equal differences.
    struct Sample {
        std::uint64_t counters = 0;
        std::uint64_t others = 0;
    };
    static constexpr std::size_t first_window = 32;

    void find_counters();
    [[nodiscard]] Sample sample(std::span<const Lit> watched) const;
    /// The least that fits all samples, or 0.
    [[nodiscard]] std::size_t find_period() const;
    void back_off();
    bool leap(Player& player, std::span<const Lit> watched);
    /// How many periods from `start_` keep to the pattern, up to `most`.
    std::uint64_t regular_periods(std::span<const std::uint64_t> strides, const Bits& inputs,
                                  std::span<const Lit> watched, std::uint64_t most);

    Simulator& simulator_;
    bool has_counters_ = false;  ///< They have been looked for.
    std::vector<Word> counters_;
    Word others_;  ///< The other latches.

    std::vector<Sample> samples_;
    std::size_t window_ = first_window;
    std::uint64_t pause_ = 0;  ///< Steps to let pass.
    std::uint64_t next_pause_ = 1024;
    std::size_t period_ = 0;  ///< If it is not 0, the pause is one period that began in `start_`.
    Bits start_;
    std::uint64_t landing_ = 0;
    std::uint64_t work_ = 0;
};

}  // namespace hilt
