#include "host/engine/graph/split_copier.hpp"

namespace hilt {

Lit SplitCopier::add_first_value() {
    if (is_first_ == never) {
        is_first_ = to_.add_latch(true);
        to_.set_next(is_first_, never);
        first.keep_opposites(is_first_);
    }
    const Lit input = to_.add_input();
    reads_first_value_.resize(to_.size());
    reads_first_value_.back() = true;
    return input;
}

bool SplitCopier::is_apart(Lit lit) {
    if (is_first_ == never) return false;
    const Lit copy = first(lit);
    while (reads_first_value_.size() < to_.size()) {
        const Aig::Node& node = to_.node(Lit::of(static_cast<std::uint32_t>(reads_first_value_.size())));
        reads_first_value_.push_back(reads_first_value_[node.left.node()] || reads_first_value_[node.right.node()]);
    }
    return reads_first_value_[copy.node()];
}

Lit SplitCopier::operator()(Lit lit) {
    const Lit plain = Lit::of(lit.node());
    return (is_apart(plain) ? to_.choose(is_first_, first(plain), later(plain)) : later(plain)) ^ lit.negated();
}

}  // namespace hilt
