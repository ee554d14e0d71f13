#pragma once

// One step of a graph of which only some inputs and latches are known.

#include <algorithm>
#include <cstdint>
#include <vector>

#include "host/engine/graph/aig.hpp"

namespace hilt {

/// What is certain of a bit. One that is `undefined` rests on nothing but bits that were given as such.
enum class Certain : std::uint8_t { any, undefined, one, zero };

constexpr Certain certain(bool value) {
    return value ? Certain::one : Certain::zero;
}

constexpr Certain operator!(Certain bit) {
    return bit >= Certain::one ? certain(bit == Certain::zero) : bit;
}

constexpr Certain operator&(Certain left, Certain right) {
    return left == Certain::zero || right == Certain::zero ? Certain::zero : std::min(left, right);
}

/// `Value` has `&` and `!`, and by default says that nothing is known.
template <typename Value>
class PartialStep {
public:
    /// The graph must outlive it, and gain no nodes.
    PartialStep(const Aig& aig, Value zero) : aig_(aig), values_(aig.size()) { values_[0] = zero; }

    Value& input(std::size_t index) { return values_[aig_.inputs()[index].node()]; }
    Value operator[](Lit lit) const { return lit.negated() ? !values_[lit.node()] : values_[lit.node()]; }

    /// Works out every gate in this state, and returns the next.
    std::vector<Value> settle(std::vector<Value> state) {
        for (std::size_t i = 0; i < state.size(); ++i) values_[aig_.latches()[i].value.node()] = state[i];
        for (std::uint32_t i = 1; i < values_.size(); ++i) {
            const Aig::Node& node = aig_.node(Lit::of(i));
            if (node.kind == Aig::Kind::gate) values_[i] = (*this)[node.left] & (*this)[node.right];
        }
        for (std::size_t i = 0; i < state.size(); ++i) state[i] = (*this)[aig_.latches()[i].next];
        return state;
    }

private:
    const Aig& aig_;
    std::vector<Value> values_;
};

}  // namespace hilt
