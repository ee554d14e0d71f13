#pragma once

// Hands out the blocks of a source to several threads, in order.

#include <deque>
#include <exception>
#include <memory>
#include <optional>

#include "hil/core/block.hpp"
#include "hil/core/interface.hpp"
#include "host/run/pipeline/stage.hpp"

namespace hilt {

class Feed {
public:
    /// It reads at most `ahead` Rows before they are needed. All arguments must outlive it.
    Feed(Turns& turns, Source& source, const Interface& interface, std::size_t block_steps, std::size_t ahead)
        : turns_(turns), source_(source), interface_(interface), block_steps_(block_steps), ahead_(ahead) {}

    /// Absent if the run has ended. What the source throws ends the run after the blocks that came before.
    std::optional<Turn> next(Block& block);

private:
    /// It has neither while a thread still works on it.
    struct Slot {
        std::optional<Cutter> cutter;
        std::exception_ptr error;
    };

    void read(std::unique_lock<std::mutex>& lock, std::shared_ptr<Rows> rows);

    Turns& turns_;
    Source& source_;
    const Interface& interface_;
    std::size_t block_steps_;
    std::size_t ahead_;
    std::deque<Slot> slots_;
    std::vector<std::shared_ptr<Rows>> used_;  ///< Their memory serves again once no block has them.
    std::size_t blocks_ = 0;
    bool is_reading_ = false;
    bool is_exhausted_ = false;
};

}  // namespace hilt
