#pragma once

#include <span>

#include "hil/core/rows.hpp"

namespace hilt {

/// Tests that are in memory, numbered from 0. It cuts none.
class TestList : public Source {
public:
    /// The tests must outlive it.
    explicit TestList(std::span<const Test> tests) : tests_(tests) {}

    bool next(Rows& rows, std::size_t /*most_rows*/) override {
        // Enough to fill the lanes of the netlist's simulator, and few enough to give several threads work.
        constexpr std::uint64_t enough_steps = 32'768;
        for (std::uint64_t steps = 0; next_ < tests_.size() && steps < enough_steps; ++next_) {
            rows.begin_part(next_, tests_[next_].name);
            for (const Row& row : tests_[next_].rows) rows.add(row);
            steps += tests_[next_].steps() + 1;
        }
        return !rows.parts.empty();
    }

private:
    std::span<const Test> tests_;
    std::size_t next_ = 0;
};

}  // namespace hilt
