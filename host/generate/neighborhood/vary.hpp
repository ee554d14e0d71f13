#pragma once

// A metamorphic relation that needs no model: other values in a test's free bits give the same checked outputs.

#include <functional>
#include <span>
#include <vector>

#include "host/evidence/report/section.hpp"
#include "host/model/design/design.hpp"

namespace hilt::neighborhood {

/// A target's responses, as TestRun::respond() gives them.
using Respond = std::function<std::vector<MaskedTrace>(std::span<const Test>)>;

/// Refills the free bits of each test `times` times, within the design's assumptions, and judges the responses.
Section vary_free(const Design& design, std::span<const Test> tests, std::size_t times, std::uint64_t seed,
                  const Deadline& deadline, const Respond& respond);

}  // namespace hilt::neighborhood
