#pragma once

#include <memory>

#include "hil/bitstream/image.hpp"
#include "sim/virtual_board/model/logic.hpp"

namespace hilt::emulator {

/// The output of an iCE40's PLL with simple feedback, or 0 if the settings are outside the data sheet's ranges.
double pll_output_hz(double reference_hz, int divr, int divf, int divq);

/// An image's sources, Verilated or found in the cache, at power-up. Throws a tool error.
std::unique_ptr<Logic> load_gateware(const BuiltImage& image, double oscillator_hz, const StepPlan& steps,
                                     const Deadline& deadline);

}  // namespace hilt::emulator
