#pragma once

#include <map>
#include <span>
#include <vector>

#include "host/engine/graph/aig.hpp"

namespace hilt {

/// Copies logic from one graph into another, on demand. An input or latch that was not bound gets a new one.
class Copier {
public:
    Copier(const Aig& from, Aig& to);

    /// Makes `image` stand for the input or latch `leaf`. Call it before copying what depends on `leaf`.
    void bind(Lit leaf, Lit image) { images_[leaf.node()] = image; }
    /// Gives the first `count` inputs new inputs, in order.
    void copy_inputs(std::size_t count);

    /// Keeps `x & !x` a gate, so that three-valued logic knows no more of the copy than of the original. Whoever reads
    /// the copy must do so only while `guard` is true.
    void keep_opposites(Lit guard) { guard_ = guard; }

    /// The copy of an input or latch, or `unset` if nothing has needed it.
    [[nodiscard]] Lit image(Lit leaf) const { return images_[leaf.node()]; }
    Lit operator()(Lit lit);
    std::vector<Lit> operator()(std::span<const Lit> lits);

    /// Copies the next-state logic of the latches made so far, and of all that this needs in turn.
    void finish();

private:
    struct Pending {
        Lit copy;
        Lit next;
    };

    Lit copy_latch(Lit latch);

    const Aig& from_;
    Aig& to_;
    std::vector<Lit> images_;
    Lit guard_ = always;
    std::vector<Pending> pending_;
    std::map<std::uint32_t, std::uint32_t> registers_{{0, 0}};
};

/// A graph together with the signals of it that matter.
struct Circuit {
    Aig aig;
    std::vector<Lit> outputs;
};

/// Just the logic and latches that `roots` depend on. All inputs are kept, in order.
Circuit cone_of(const Aig& aig, std::span<const Lit> roots);

}  // namespace hilt
