#pragma once

// Runs of equal length in all 512 lanes, from states and with inputs that the caller chooses. It notes where a watched
// literal is true for the first time, and turns any lane at any step into a state.

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <vector>

#include "hil/core/deadline.hpp"
#include "host/engine/graph/words.hpp"
#include "host/engine/search/frontier.hpp"
#include "host/engine/search/fuzz/echoes.hpp"
#include "host/engine/search/fuzz/mutator.hpp"
#include "host/engine/search/legaliser.hpp"
#include "host/engine/simulate/wide_simulator.hpp"

namespace hilt::fuzz {

class Batch {
public:
    /// The simulator must have the shape's rules and all that is watched among its roots. A find of one of `goals` gets
    /// the shallowest state. The arguments that are references must outlive it.
    Batch(const Aig& aig, WideSimulator& simulator, const InputShape& shape, const Word& goals, const Word& landmarks);

    /// Makes room for runs of `rows` rows, each of which lasts `pace` steps.
    void begin(std::size_t rows, std::uint64_t pace);
    /// Every lane needs its inputs here, and a start.
    [[nodiscard]] Tape tape(std::size_t lane) { return Tape(tapes_).subspan(lane * stride_, rows_ * words_); }
    void set_start(std::size_t lane, const StateRef& start) { latest_[lane] = start; }
    /// Sets both. The sequence is cut, or its last inputs are held, and the pace must be 1.
    void set_run(std::size_t lane, const StateRef& start, const Sequence& sequence);
    /// Has some lanes of one word take a port from a register in each step. The pace must be 1.
    void wire(std::size_t first, std::size_t lanes, const Echo& echo) { wires_.push_back({first, lanes, &echo}); }
    /// Null if the lane has none.
    [[nodiscard]] const Echo* echo_in(std::size_t lane) const;
    /// Replaces inputs that break a rule.
    void mend(Random& random);
    /// Calls `look` in each step, when its values can be read.
    void run(const std::function<void(std::uint64_t step)>& look, const Deadline& deadline);

    /// Of the 64 lanes from `64 * word` on, those that have kept to the rules so far.
    [[nodiscard]] Lanes legal(std::size_t word) const { return legal_.words[word]; }
    /// The lane's present state.
    const StateRef& keep(std::size_t lane);

    [[nodiscard]] std::vector<Find>& finds() { return finds_; }
    [[nodiscard]] bool watches(Lit lit) const { return !found_.contains(lit); }
    [[nodiscard]] std::size_t goals_left() const { return goals_.lits.size(); }
    /// In the units of Simulator::cost().
    [[nodiscard]] std::uint64_t work() const { return work_; }
    /// That of the last few steps.
    [[nodiscard]] std::uint64_t step_cost() const { return step_cost_; }

private:
    struct Watched {
        Word lits;
        Word places;
    };

    struct Wire {
        std::size_t first = 0;
        std::size_t lanes = 0;
        const Echo* echo = nullptr;
    };

    void drive(const Wire& wire);
    [[nodiscard]] Bits inputs(std::size_t lane, std::uint64_t step) const;
    [[nodiscard]] Sequence steps(std::size_t lane, std::uint64_t begin, std::uint64_t end) const;
    /// The lane to keep for a place that is true. Among equally good ones it prefers one that is kept already.
    [[nodiscard]] std::optional<std::size_t> best_lane(Lit place, bool needs_shallowest) const;
    void watch(Watched& watched, bool are_goals);

    WideSimulator& simulator_;
    std::size_t width_;
    std::size_t words_;
    bool has_latches_;
    Word rules_;  ///< Places.
    std::optional<Legaliser> legaliser_;
    Watched goals_;
    Watched landmarks_;
    std::vector<Find> finds_;
    std::set<Lit> found_;
    std::uint64_t work_ = 0;
    std::uint64_t step_cost_;

    std::size_t rows_ = 0;
    std::uint64_t pace_ = 1;
    std::size_t stride_ = 0;
    std::vector<std::uint64_t> tapes_;
    std::vector<Wire> wires_;
    std::uint64_t step_ = 0;
    Wide legal_;
    Wide is_kept_;                                    ///< In this step.
    std::array<StateRef, Wide::lanes> latest_;        ///< The last state kept from each lane, or its start,
    std::array<std::uint64_t, Wide::lanes> since_{};  ///< and the step at which that was.
};

}  // namespace hilt::fuzz
