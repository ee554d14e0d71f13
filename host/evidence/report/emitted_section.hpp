#pragma once

#include "host/evidence/report/section.hpp"
#include "host/model/design/emitted.hpp"

namespace hilt {

/// What a report says of a circuit or an automaton that became the design.
Section emitted_section(const Emitted& emitted);

}  // namespace hilt
