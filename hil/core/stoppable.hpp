#pragma once

#include <cstddef>
#include <functional>
#include <future>
#include <stop_token>
#include <utility>

#include "hil/core/parallel.hpp"

namespace hilt {

/// Work in_background() that is told to stop when this goes, so that an error need not wait for it.
template <typename Result>
class Stoppable {
public:
    Stoppable(std::size_t jobs, std::function<Result(const std::stop_token&)> work)
        : result_(in_background(jobs, std::bind_front(std::move(work), stop_.get_token()))) {}
    Stoppable(const Stoppable&) = delete;
    Stoppable& operator=(const Stoppable&) = delete;
    ~Stoppable() { stop_.request_stop(); }

    /// Waits for it, and throws what it threw.
    [[nodiscard]] const Result& get() const { return result_.get(); }

private:
    std::stop_source stop_;
    std::shared_future<Result> result_;
};

}  // namespace hilt
