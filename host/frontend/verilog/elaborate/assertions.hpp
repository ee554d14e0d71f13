#pragma once

#include <vector>

#include "host/frontend/verilog/elaborate/elaboration.hpp"
#include "host/model/design/omissions.hpp"

namespace hilt {

/// The checks that a simulator would run in this design, by place. Those that `SYNTHESIS` or `translate_off` hides
/// from hilt are among them. `design` was made from `options`.
std::vector<UnrunAssertion> find_assertions(const Elaboration& design, const DesignOptions& options);

}  // namespace hilt
