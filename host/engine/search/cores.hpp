#pragma once

// Proofs and the search for tests run side by side, and each has tasks of its own. They share the cores here, so that
// one takes over the core that the other leaves.

#include <cstddef>
#include <functional>
#include <mutex>
#include <semaphore>

#include "hil/core/parallel.hpp"

namespace hilt {

class Cores {
public:
    explicit Cores(std::size_t count) : count_(count), free_(static_cast<std::ptrdiff_t>(count)) {}

    /// Takes a core, when one is free.
    void lock() { free_.acquire(); }
    void unlock() { free_.release(); }

    /// Calls `work` for each index below `count`, each time on a core of its own.
    void for_each(std::size_t count, const std::function<void(std::size_t)>& work) {
        parallel_for(count, count_, [&](std::size_t i) {
            const std::scoped_lock core(*this);
            work(i);
        });
    }

private:
    std::size_t count_;
    std::counting_semaphore<> free_;
};

}  // namespace hilt
