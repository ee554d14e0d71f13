#include "host/engine/search/state.hpp"

#include <ranges>
#include <utility>
#include <vector>

namespace hilt {

ReachedState::ReachedState(StateRef parent, Sequence path, Bits latches, Bits inputs)
    : parent_(std::move(parent)),
      path_(std::move(path)),
      depth_(parent_ ? parent_->depth_ + path_.steps() : 0),
      latches_(std::move(latches)),
      inputs_(std::move(inputs)) {}

// A long line of ancestors would overflow the stack if each released the next.
ReachedState::~ReachedState() {
    while (parent_.use_count() == 1) parent_ = StateRef(std::move(parent_->parent_));
}

Sequence ReachedState::way(const ReachedState* ancestor) const {
    std::vector<const ReachedState*> line;
    for (const ReachedState* at = this; at != ancestor; at = at->parent_.get()) line.push_back(at);
    Sequence sequence;
    for (const ReachedState* at : std::views::reverse(line)) sequence.append(at->path_);
    sequence.append(inputs_);
    return sequence;
}

}  // namespace hilt
