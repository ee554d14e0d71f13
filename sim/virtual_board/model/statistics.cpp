#include "sim/virtual_board/model/statistics.hpp"

#include <fmt/format.h>

namespace hilt::emulator {

std::string to_json(const Statistics& statistics) {
    const WireCounts& wires = statistics.wires;
    return fmt::format(R"({{
  "configurations": {},
  "flash_erases": {},
  "design_steps": {},
  "faults": {{"corrupt": {}, "drop": {}, "unplug": {:d}, "stall": {:d}, "flip-output": {}}},
  "overruns": {},
  "bytes_to_board": {},
  "bytes_to_host": {},
  "baud": {:.0f},
  "stepping_seconds": {:.9f}
}}
)",
                       statistics.configurations, statistics.flash_erases, statistics.design_steps, wires.corrupted,
                       wires.dropped, wires.unplugged, wires.stalled, statistics.flipped_steps, statistics.overruns,
                       wires.to_board, wires.to_host, statistics.baud, statistics.stepping_seconds);
}

}  // namespace hilt::emulator
