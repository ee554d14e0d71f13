// The model of queue.sv at its default depth.

#include <algorithm>
#include <cstdint>
#include <vector>

#include "hilt_model.hpp"

class Queue {
public:
    void step(const hilt::Inputs& in, hilt::Outputs& out) {
        if (!in.rst_n) entries_.clear();
        out.head = entries_.empty() ? 0 : entries_.front();
        out.level = entries_.size();
        out.found = std::ranges::count_if(entries_, [&](std::uint64_t entry) { return entry % 8 == in.key; });
        if (in.pop && !entries_.empty()) entries_.erase(entries_.begin());
        if (in.rst_n && in.push && entries_.size() < 4) entries_.push_back(in.data);
    }

private:
    std::vector<std::uint64_t> entries_;
};

HILT_MODEL(Queue);
