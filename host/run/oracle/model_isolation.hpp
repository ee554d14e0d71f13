#pragma once

#include <string_view>

namespace hilt {

/// Whether a compiled model can keep state nowhere but in its own object, so that its tests may share a process.
/// `symbols` is what `nm --demangle --format=sysv` prints for its object file. False if that is not understood.
bool is_self_contained(std::string_view symbols);

}  // namespace hilt
