#pragma once

#include <cstdint>

namespace hilt {

/// What `--export` can write.
enum class ExportFormat : std::uint8_t { junit, lcov, ucis, markdown, testbench, waivers };

}  // namespace hilt
