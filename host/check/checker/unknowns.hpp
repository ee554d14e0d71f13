#pragma once

// A test passes on an output that three-valued simulation leaves unknown only if no choice of the unknown bits can make
// that output differ from what is expected.

#include <cstdint>
#include <optional>
#include <vector>

#include "host/model/design/netlist.hpp"
#include "host/model/vectors/stored_test.hpp"

namespace hilt::check {

/// What some consecutive steps expect of such outputs.
struct Doubt {
    std::uint64_t step = 0;
    std::uint64_t steps = 1;
    Masked expected;
};

struct OutputBit {
    std::uint64_t step = 0;
    std::size_t bit = 0;
};

/// The first output that can differ from its expected value, if any can. The doubts are in order.
std::optional<OutputBit> refute(const Netlist& netlist, const StoredTest& test, const std::vector<Doubt>& doubts);

}  // namespace hilt::check
