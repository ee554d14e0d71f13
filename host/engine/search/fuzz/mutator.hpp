#pragma once

// Makes the inputs of one lane. A run goes on from a state, or goes back to one of its ancestors and takes the way from
// there with a few changes. New steps are layers, each of which drives some of the ports: with random values, with the
// last steps over and over, or with the steps that led to other states, which are often whole transactions. Layers are
// copied word by word from tapes, since drawing a value for each port would cost more than simulating the step.

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "host/engine/graph/random.hpp"
#include "host/engine/search/state.hpp"
#include "host/engine/simulate/stimulus.hpp"

namespace hilt::fuzz {

/// Packed inputs, one row after another.
using Tape = std::span<std::uint64_t>;

/// The way to a state, as far back as a run is long.
struct Past {
    struct Ancestor {
        const StateRef* state;
        std::size_t rows;  ///< From it to the state.
    };
    std::vector<std::uint64_t> tape;  ///< Its last row has the state's own inputs.
    std::vector<Ancestor> ancestors;  ///< The state itself, and those before it that lie on the tape.
};

class Mutator {
public:
    /// `is_read` says which inputs matter. The shape and the random numbers must outlive it.
    Mutator(const InputShape& shape, const Bits& is_read, Random& random);

    /// The words of a row.
    [[nodiscard]] std::size_t words() const { return words_; }
    /// Each row stands for `pace` steps. The result points at `state`.
    [[nodiscard]] Past past_of(const StateRef& state, std::size_t rows, std::uint64_t pace) const;
    /// Takes new material for layers, in place of old: the way to a state, and random steps that follow it.
    void learn(const StateRef& state, std::size_t rows);
    /// Fills the tape, and returns the state that it starts from. It must have learnt something.
    const StateRef& fill(const Past& past, Tape tape);

private:
    using Row = const std::uint64_t*;
    using Stock = std::vector<std::vector<std::uint64_t>>;

    [[nodiscard]] std::size_t rows_of(std::span<const std::uint64_t> tape) const { return tape.size() / words_; }
    [[nodiscard]] Tape part(Tape tape, std::size_t begin, std::size_t rows) const;
    [[nodiscard]] static Row row_of(const Bits& bits) { return bits.words().data(); }
    [[nodiscard]] Bits any_mask(std::span<const Port> ports);
    void store(Stock& stock, std::vector<std::uint64_t> tape);
    /// Writes the masked bits of rows from `next`, each as often as `hold` says.
    template <typename Next, typename Hold>
    void blend(Tape tape, Row mask, const Next& next, const Hold& hold) const;
    std::size_t in_cycles(std::size_t rows);

    void go_on(Tape tape, Row previous, const Past& past);
    void add_layer(Tape tape, Row mask, const Past& past);
    void add_values(Tape tape, Row mask);
    void add_fragments(Tape tape, Row mask);
    void add_loop(Tape tape, Row mask, const Past& past);
    void add_ticks(Tape tape);
    void change(Tape tape, std::size_t at, const Past& past);
    [[nodiscard]] Tape stretch_at(Tape tape, std::size_t at, Row mask);

    const InputShape& shape_;
    Random& random_;
    std::size_t words_;
    Bits ports_;  ///< The bits that are read, without resets.
    Bits rests_;
    Bits resets_;
    Bits both_;  ///< Those of ports and rests.
    Bits idle_;  ///< Resets released, and all else 0.
    std::vector<Port> read_;
    std::vector<Bits> of_port_;  ///< Masks, like the next.
    std::vector<Bits> masks_;
    Stock random_tapes_;
    Stock ways_;
    std::vector<std::uint64_t> noise_;
};

}  // namespace hilt::fuzz
