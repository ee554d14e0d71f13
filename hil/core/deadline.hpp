#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>

namespace hilt {

/// When long work must give up: at a time, or as soon as a flag is raised, as by Ctrl-C.
class Deadline {
public:
    using Seconds = std::chrono::duration<double>;

    /// A deadline that never comes.
    Deadline() = default;
    /// `interrupt` may be null, and must outlive the deadline.
    explicit Deadline(Seconds from_now, const std::atomic<bool>* interrupt = nullptr)
        : end_(now() + from_now), interrupt_(interrupt) {}

    [[nodiscard]] bool interrupted() const { return interrupt_ != nullptr && interrupt_->load(); }
    [[nodiscard]] bool expired() const { return interrupted() || now() >= end_; }
    [[nodiscard]] Seconds remaining() const { return std::max(end_ - now(), Seconds(0)); }
    /// The earlier of this deadline and `from_now`.
    [[nodiscard]] Deadline within(Seconds from_now) const {
        return Deadline(std::min(from_now, remaining()), interrupt_);
    }

private:
    static Seconds now() { return std::chrono::steady_clock::now().time_since_epoch(); }

    Seconds end_ = Seconds::max();
    const std::atomic<bool>* interrupt_ = nullptr;
};

}  // namespace hilt
