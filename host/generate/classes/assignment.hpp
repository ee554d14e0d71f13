#pragma once

#include <string>
#include <string_view>

#include "hil/core/interface.hpp"
#include "host/generate/classes/options.hpp"

namespace hilt {

/// The bits that an assignment gives, among all of `ports`. `side` is "input" or "output". Throws an input error.
Masked read_assignment(const Assignment& assignment, const std::vector<Port>& ports, std::string_view side);
/// The same for the packed inputs. It says nothing of what ticks.
Masked read_inputs(const Assignment& assignment, const Interface& interface);

/// The same form, for every input but the resets that are released.
std::string write_assignment(const Bits& inputs, const Interface& interface);

}  // namespace hilt
