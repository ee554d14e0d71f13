#pragma once

#include <cstddef>

#include "hil/bitstream/design_module.hpp"

namespace hilt {

/// How many 4-kbit block RAMs the design takes by itself on an iCE40. Runs Yosys, once, if it may take any.
std::size_t count_design_rams(const DesignModule& design);

}  // namespace hilt
