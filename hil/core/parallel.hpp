#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstddef>
#include <functional>
#include <future>
#include <utility>
#include <vector>

namespace hilt {

/// Calls `work` for each index below `count`, on up to `jobs` threads. If a call throws, so does this, once the
/// other threads have ended.
inline void parallel_for(std::size_t count, std::size_t jobs, const std::function<void(std::size_t)>& work) {
    std::atomic<std::size_t> next = 0;
    const auto worker = [&] {
        for (std::size_t i = next++; i < count; i = next++) work(i);
    };
    std::vector<std::future<void>> others;
    for (std::size_t i = 1; i < std::min(jobs, count); ++i) others.push_back(std::async(std::launch::async, worker));
    worker();
    for (auto& other : others) other.get();
}

/// Starts `work` on another thread. With one job, it runs when its result is first needed.
template <typename Work>
auto in_background(std::size_t jobs, Work work) {
    return std::async(jobs > 1 ? std::launch::async : std::launch::deferred, std::move(work)).share();
}

/// Throws what the work threw, if it has ended. It never waits.
template <typename Result>
void throw_if_failed(const std::shared_future<Result>& result) {
    if (result.wait_for(std::chrono::seconds(0)) == std::future_status::ready) result.get();
}

}  // namespace hilt
