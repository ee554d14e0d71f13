#pragma once

#include <cstdint>

namespace hilt::exports {

/// What `--export` can write.
enum class Format : std::uint8_t { junit, lcov, ucis, markdown, testbench, waivers };

}  // namespace hilt::exports
