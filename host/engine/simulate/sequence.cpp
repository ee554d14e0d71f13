#include "host/engine/simulate/sequence.hpp"

#include <algorithm>
#include <limits>

namespace hilt {

void Sequence::append(const Bits& inputs, std::uint64_t steps) {
    if (steps == 0) return;
    steps_ += steps;
    if (!holds_.empty() && holds_.back().inputs == inputs) {
        holds_.back().steps += steps;
    } else {
        holds_.push_back({inputs, steps});
    }
}

void Sequence::append(const Sequence& other) {
    for (const Hold& hold : other.holds_) append(hold.inputs, hold.steps);
}

Sequence Sequence::slice(std::uint64_t begin, std::uint64_t end) const {
    Sequence part;
    std::uint64_t start = 0;
    for (const Hold& hold : holds_) {
        if (start >= end) break;
        const std::uint64_t from = std::max(start, begin);
        start += hold.steps;
        if (from < std::min(start, end)) part.append(hold.inputs, std::min(start, end) - from);
    }
    return part;
}

Player::Player(Simulator& simulator, std::span<const Sequence> sequences)
    : simulator_(simulator), sequences_(sequences) {}

Lanes Player::next() {
    if (active_ != 0) simulator_.advance();
    if (played_ == next_change_) {
        active_ = 0;
        next_change_ = std::numeric_limits<std::uint64_t>::max();
        for (std::size_t lane = 0; lane < sequences_.size(); ++lane) {
            if (played_ >= sequences_[lane].steps()) continue;
            if (played_ == ends_[lane]) {
                const Sequence::Hold& hold = sequences_[lane].holds()[started_[lane]++];
                simulator_.set_inputs(lane, hold.inputs);
                ends_[lane] += hold.steps;
            }
            active_ |= lane_bit(lane);
            next_change_ = std::min(next_change_, ends_[lane]);
        }
    }
    ++played_;
    if (active_ != 0) simulator_.evaluate();
    return active_;
}

}  // namespace hilt
