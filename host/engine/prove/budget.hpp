#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>

#include "hil/core/deadline.hpp"

namespace hilt {

/// How much work a proof may do, in the units of Sat::work(). Unlike time, that is the same in every run.
class Budget {
public:
    /// It also ends at the deadline, and once `is_over`, which may be null, is raised.
    Budget(std::uint64_t work, const Deadline& deadline, const std::atomic<bool>* is_over = nullptr)
        : limit_(work), deadline_(deadline), is_over_(is_over) {}

    /// At most `work` of what is left. What the part spends, this does too, so this must outlive it.
    Budget part(std::uint64_t work) {
        Budget result(std::min(work, left()), deadline_, is_over_);
        result.whole_ = this;
        return result;
    }
    void spend(std::uint64_t work) {
        for (Budget* budget = this; budget != nullptr; budget = budget->whole_) budget->spent_ += work;
    }

    [[nodiscard]] std::uint64_t spent() const { return spent_; }
    [[nodiscard]] std::uint64_t left() const { return limit_ - std::min(spent_, limit_); }
    [[nodiscard]] bool has_ended() const {
        return left() == 0 || (is_over_ != nullptr && is_over_->load()) || deadline_.expired();
    }
    /// How many conflicts one SAT call may have.
    [[nodiscard]] int conflicts() const {
        return static_cast<int>(std::clamp<std::uint64_t>(left() / 30'000, 1'000, 1'000'000));
    }
    [[nodiscard]] const Deadline& deadline() const { return deadline_; }

private:
    std::uint64_t limit_;
    std::uint64_t spent_ = 0;
    Deadline deadline_;
    const std::atomic<bool>* is_over_;
    Budget* whole_ = nullptr;
};

}  // namespace hilt
