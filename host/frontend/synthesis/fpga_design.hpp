#pragma once

#include "hil/bitstream/design_module.hpp"
#include "hil/core/probe_layout.hpp"
#include "host/model/design/design.hpp"

namespace hilt {

struct FpgaDesign {
    DesignModule module;
    ProbeLayout probes;  ///< Empty for the plain variant.
};

/// The design as plain Verilog that any toolchain reads alike. In the instrumented variant, each probe's signals are
/// outputs.
FpgaDesign make_fpga_design(const Design& design, Variant variant);

}  // namespace hilt
