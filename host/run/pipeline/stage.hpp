#pragma once

// Each thread carries a block through all the stages, so the stages of different blocks overlap. Blocks enter a stage
// in order. One that goes on with a test waits for the engine that the block before had; any other takes a free engine
// or a new one. So whole tests run side by side, and no result depends on the number of threads.

#include <condition_variable>
#include <cstddef>
#include <exception>
#include <functional>
#include <limits>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

namespace hilt {

/// A block's place in the order.
struct Turn {
    std::size_t index = 0;
    bool resumes = false;  ///< Its first test began in the block before.
    bool goes_on = false;  ///< Its last test goes on in the next.
};

/// What the threads of a run share.
struct Turns {
    std::mutex mutex;  ///< Guards the rest, and the stages.
    std::condition_variable changed;
    std::size_t last = std::numeric_limits<std::size_t>::max();  ///< No later block is wanted.
    std::exception_ptr error;                                    ///< Of that block.

    /// Of several calls the one for the earliest block counts, as it would with one thread.
    void end_with(std::size_t index, std::exception_ptr failure) {
        const std::scoped_lock lock(mutex);
        if (index < last) {
            last = index;
            error = std::move(failure);
        }
        changed.notify_all();
    }
};

template <typename Engine>
class Stage {
public:
    /// Gives another engine, or null if there can be only one.
    using Twin = std::function<std::unique_ptr<Engine>()>;

    /// With one engine, the stage sees the blocks one at a time.
    Stage(Turns& turns, Engine& first, Twin twin = nullptr) : turns_(turns), free_{&first}, twin_(std::move(twin)) {}

    /// Calls `work(engine)` when it is the block's turn. False if the run has ended before that block.
    template <typename Work>
    bool pass(const Turn& turn, const Work& work) {
        Engine* const engine = take(turn);
        if (engine == nullptr) return false;
        work(*engine);
        const std::scoped_lock lock(turns_.mutex);
        turn.goes_on ? void(passed_on_ = engine) : free_.push_back(engine);
        turns_.changed.notify_all();
        return true;
    }

private:
    Engine* take(const Turn& turn) {
        std::unique_lock lock(turns_.mutex);
        const auto has_engine = [&] { return turn.resumes ? passed_on_ != nullptr : !free_.empty(); };
        while (turn.index <= turns_.last && !(next_ == turn.index && has_engine())) {
            if (next_ != turn.index || turn.resumes || !twin_) {
                turns_.changed.wait(lock);
                continue;
            }
            lock.unlock();
            std::unique_ptr<Engine> twin = twin_();
            lock.lock();
            twin ? free_.push_back(twins_.emplace_back(std::move(twin)).get()) : void(twin_ = nullptr);
        }
        if (turn.index > turns_.last) return nullptr;
        ++next_;
        turns_.changed.notify_all();
        if (turn.resumes) return std::exchange(passed_on_, nullptr);
        Engine* const engine = free_.back();
        free_.pop_back();
        return engine;
    }

    Turns& turns_;
    std::vector<Engine*> free_;
    Twin twin_;
    std::vector<std::unique_ptr<Engine>> twins_;
    Engine* passed_on_ = nullptr;
    std::size_t next_ = 0;
};

}  // namespace hilt
