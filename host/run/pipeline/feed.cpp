#include "host/run/pipeline/feed.hpp"

#include <algorithm>

namespace hilt {

std::optional<Turn> Feed::next(Block& block) {
    std::unique_lock lock(turns_.mutex);
    block.rows.reset();
    while (blocks_ <= turns_.last && !(is_exhausted_ && slots_.empty())) {
        Slot* const first = slots_.empty() ? nullptr : &slots_.front();
        if (first != nullptr && first->error) {
            turns_.last = blocks_++;
            turns_.error = first->error;
        } else if (first != nullptr && first->cutter) {
            const bool has_block = first->cutter->next(block);
            if (first->cutter->has_ended()) slots_.pop_front();
            turns_.changed.notify_all();
            if (has_block) return Turn{blocks_++, block.pieces.front().first_step != 0, !block.pieces.back().ends_test};
        } else if (!is_exhausted_ && !is_reading_ && slots_.size() < ahead_) {
            const auto unused = std::ranges::find(used_, 1, &std::shared_ptr<Rows>::use_count);
            read(lock, unused != used_.end() ? *unused
                                             : used_.emplace_back(std::make_shared<Rows>(
                                                   Rows{interface_.input_width(), interface_.output_width()})));
        } else {
            turns_.changed.wait(lock);
        }
    }
    turns_.changed.notify_all();
    return std::nullopt;
}

void Feed::read(std::unique_lock<std::mutex>& lock, std::shared_ptr<Rows> rows) {
    Slot& slot = slots_.emplace_back();
    const auto unlocked = [&](const auto& work) {
        std::exception_ptr error;
        lock.unlock();
        try {
            work();
        } catch (...) {
            error = std::current_exception();
        }
        lock.lock();
        turns_.changed.notify_all();
        return error;
    };
    bool has_rows = false;
    is_reading_ = true;
    std::exception_ptr error = unlocked([&] {
        rows->clear();
        has_rows = source_.next(*rows, block_steps_);
    });
    is_reading_ = false;
    is_exhausted_ = !has_rows;
    if (has_rows) error = unlocked([&] { source_.complete(*rows); });
    if (!has_rows) rows->clear();
    slot = {Cutter(std::move(rows), block_steps_), error};
}

}  // namespace hilt
