#include "host/run/oracle/questioner.hpp"

#include <algorithm>
#include <stdexcept>

namespace hilt {

void Questioner::ask(const Block& block, const std::function<void()>& meanwhile) {
    if (auto* const of_blocks = dynamic_cast<BlockOracle*>(oracle_)) {
        of_blocks->answer(block, answers_, meanwhile);
        return;
    }
    meanwhile();
    if (oracle_ == nullptr) return;
    answers_.value.clear();
    answers_.care.clear();
    for (const Block::Piece& piece : block.pieces) {
        if (piece.first_step == 0) whole_ = oracle_->expect(block.rows->test(piece.test));
        const std::uint64_t end = piece.first_step + piece.steps;
        if (whole_.care.steps() < end) throw std::logic_error("an oracle's answer is not as long as its test");
        for (std::uint64_t step = piece.first_step; step < end; ++step) {
            std::ranges::copy(whole_.value.words(step), std::back_inserter(answers_.value));
            std::ranges::copy(whole_.care.words(step), std::back_inserter(answers_.care));
        }
    }
}

}  // namespace hilt
