#pragma once

#include "host/design/printer.hpp"

namespace hilt {

/// Walks every instance and generate block. Fills the points, keys and skipped logic of `copies`, and returns the
/// edits that add the probes.
Edits instrument(const Elaboration& design, Copies& copies);

}  // namespace hilt
