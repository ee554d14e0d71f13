#pragma once

#include <cstdint>
#include <string>

namespace hilt::testing {

/// The items of a module with the inputs `a` and `b`, which may be clocks, `i[5:0]`, and the output `y[7:0]`. It has
/// random clock logic, latches, and registers with asynchronous controls in all the shapes that hilt reads.
std::string random_clocking(std::uint64_t seed);

}  // namespace hilt::testing
