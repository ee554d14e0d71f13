#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "hil/core/process.hpp"

namespace hilt {

enum class Tool : std::uint8_t { verilator, yosys, abc, compiler, nextpnr, icepack, loader };

/// hilt's own version.
std::string hilt_version();

/// Where the tool should be. hilt never takes one from PATH, where an older one may come first: the tools are those
/// of $HILT_ENV, else those that were installed with it, else those of the prefix that it was built with. The compiler
/// is $HILT_CXX, else the one that built it. Only the tools for boards, of which `loader` is openFPGALoader, are the
/// system's, and so is g++ on a machine without that compiler.
fs::path tool_path(Tool tool);

/// The folder that holds Verilator's `include`.
fs::path verilator_root();

/// A command that runs the tool in `folder`.
Command tool_command(Tool tool, std::vector<std::string> arguments, fs::path folder = {});

/// Text that changes when the tool is replaced, for cache keys. It starts no program.
std::string tool_stamp(Tool tool);

}  // namespace hilt
