#pragma once

// Copies the first step of a graph apart from the later ones. Reset folds most of that step away, so a register that it
// defines then has nothing to do with what the registers held at power-up, and needs no rails.

#include <vector>

#include "host/engine/graph/copier.hpp"

namespace hilt {

class SplitCopier {
public:
    SplitCopier(const Aig& from, Aig& to) : first(from, to), later(from, to), to_(to) {}

    /// A new input that stands for a value at power-up. Only `first` may be bound to it. Add all before copying gates.
    Lit add_first_value();
    /// Whether the literal reads one in the first step.
    bool is_apart(Lit lit);
    /// The copy of a literal. Unless it is apart, `later` must give the same as `first` in the first step.
    Lit operator()(Lit lit);
    /// True in the first step alone, or `never` if there is no first value.
    [[nodiscard]] Lit is_first() const { return is_first_; }

    Copier first;
    Copier later;

private:
    Aig& to_;
    Lit is_first_ = never;
    std::vector<bool> reads_first_value_;  ///< By node of the new graph.
};

}  // namespace hilt
