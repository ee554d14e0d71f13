#pragma once

#include "host/frontend/circuit/circuit.hpp"
#include "host/model/design/emitted.hpp"

namespace hilt::circuit {

/// The circuit as a design. A decision without conditions is warned of and left out.
Emitted emit(const Circuit& circuit);

}  // namespace hilt::circuit
