#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace hilt::neighborhood {

/// What `hilt explain` is asked about. Whatever is left out means all.
struct Question {
    std::string test;
    std::optional<std::uint64_t> step;
    std::vector<std::string> ports;
};

}  // namespace hilt::neighborhood
