#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <vector>

#include "host/engine/search/frontier.hpp"

namespace hilt {

/// How long the runs of a round of simulation are. Lengths go up by fours, and each gets the same share of the steps.
class RunLengths {
public:
    RunLengths(const Frontier& frontier, int effort, std::uint64_t shortest,
               std::uint64_t longest = std::numeric_limits<std::uint64_t>::max())
        : shortest_(shortest) {
        const std::uint64_t base = std::clamp<std::uint64_t>(20'000'000 / frontier.step_cost(), 64, 4096);
        patience_ = frontier.aig().latches().empty() ? 32 : base << std::min(2 * effort, 20);
        for (std::uint64_t length = shortest; length <= std::min(patience_, longest); length *= 4) spent_.push_back(0);
    }

    /// The steps in vain after which the round ends.
    [[nodiscard]] std::uint64_t patience() const { return patience_; }

    std::uint64_t next() {
        const auto least = std::ranges::min_element(spent_);
        const std::uint64_t length = shortest_ << (2 * (least - spent_.begin()));
        *least += length;
        return length;
    }

private:
    std::uint64_t shortest_;
    std::uint64_t patience_ = 0;
    std::vector<std::uint64_t> spent_;
};

}  // namespace hilt
