#pragma once

// A state machine may never have been in some state, though each bit of its register has had both values. No single
// signal then leads on to the cause. So each branch that no test takes is tried: in some random states it is made to be
// taken, to see whether that loads the register with the missing value.

#include <cstdint>
#include <map>
#include <vector>

#include "host/model/design/points.hpp"
#include "host/run/nearest/activity.hpp"

namespace hilt::nearest {

/// One place at which a branch could be taken.
struct Turn {
    Branch branch;
    Lit enable;
    Lit outcome;  ///< True if it has the branch's. An arm's is constant.
};

class Setters {
public:
    /// The activity must outlive it. The turns are in its graph.
    Setters(const Activity& activity, std::vector<Turn> turns);

    /// If the literal says that several bits of one register have some values: the branches that can load those.
    /// Past a fixed amount of work it finds none.
    const std::vector<Branch>& of(Lit lit);

private:
    /// The bits, or none if it says anything else.
    [[nodiscard]] Word bits_of(Lit lit) const;
    std::vector<Branch> find(const Word& bits);
    /// The random states, of 64, from which the bits come to be true while the `forced` literals are.
    std::uint64_t loads(const Word& bits, const Word& forced);
    [[nodiscard]] Lit next(Lit bit) const { return aig_.latches()[aig_.node(bit).index].next ^ bit.negated(); }

    const Activity& activity_;
    const Aig& aig_;
    std::vector<Turn> turns_;
    std::map<Lit, std::vector<Branch>> found_;
    std::vector<std::uint32_t> cone_;    ///< The nodes that the present bits need.
    std::vector<std::uint64_t> values_;  ///< By node, like the next.
    std::vector<bool> is_forced_;
    std::uint64_t work_ = 0;
};

}  // namespace hilt::nearest
