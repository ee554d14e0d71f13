#include "host/engine/search/splice.hpp"

#include <algorithm>

namespace hilt {

Tape::Tape(const Sequence& sequence) {
    constexpr std::uint64_t long_hold = 8192;
    constexpr std::uint64_t long_sequence = 200'000;
    if (sequence.steps() == 0) return;
    words_ = sequence.holds().front().inputs.words().size();
    rows_.reserve(words_ * sequence.holds().size());
    starts_.reserve(1 + sequence.holds().size());
    std::uint64_t waited = 0;
    for (const auto& [inputs, count] : sequence.holds()) {
        for (const std::uint64_t word : inputs.words()) rows_.push_back(word);
        starts_.push_back(starts_.back() + count);
        if (count >= long_hold) waited += count;
    }
    waits_ = steps() >= long_sequence && waited >= steps() / 4 * 3;
}

std::size_t Tape::hold_at(std::uint64_t step) const {
    return static_cast<std::size_t>(std::ranges::upper_bound(starts_, step) - starts_.begin()) - 1;
}

bool Tape::begins_with(const Tape& other) const {
    const std::size_t last = other.holds() - 1;
    if (last >= holds() || start(last) != other.start(last) || start(last + 1) < other.steps()) return false;
    // Tapes of one search share their beginnings, so a difference shows sooner from the end.
    for (std::size_t hold = other.holds(); hold-- > 0;) {
        if (start(hold) != other.start(hold) || !std::ranges::equal(row(hold), other.row(hold))) return false;
    }
    return true;
}

std::uint64_t SpliceReader::next(std::span<std::uint64_t> row) {
    while (step_ >= end_) {
        if (rest_.empty()) return 0;
        piece_ = &rest_.front();
        rest_ = rest_.subspan(1);
        if (piece_->begin >= piece_->end) continue;
        if (piece_->tape == nullptr) return piece_->end - piece_->begin;
        step_ = piece_->begin;
        end_ = piece_->end;
        hold_ = piece_->tape->hold_at(step_);
    }
    const std::span<const std::uint64_t> source = piece_->tape->row(hold_++);
    const std::span<const std::uint64_t> still = piece_->still.words();
    for (std::size_t i = 0; i < row.size(); ++i)
        row[i] = still.empty() ? source[i] : (row[i] & still[i]) | (source[i] & ~still[i]);
    const std::uint64_t first = step_;
    step_ = std::min(end_, piece_->tape->start(hold_));
    return step_ - first;
}

Sequence written_out(const Splice& splice, std::size_t width, std::uint64_t steps) {
    Sequence sequence;
    std::vector<std::uint64_t> row(words_for(width));
    for (SpliceReader reader(splice); sequence.steps() < steps;) {
        const std::uint64_t count = reader.next(row);
        if (count == 0) break;
        sequence.append(Bits::from_words(width, row), std::min(count, steps - sequence.steps()));
    }
    return sequence;
}

}  // namespace hilt
