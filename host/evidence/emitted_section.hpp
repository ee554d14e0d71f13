#pragma once

#include "host/design/emitted.hpp"
#include "host/evidence/section.hpp"

namespace hilt {

/// What a report says of a circuit or an automaton that became the design.
Section emitted_section(const Emitted& emitted);

}  // namespace hilt
