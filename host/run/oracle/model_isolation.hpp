#pragma once

#include <string_view>

namespace hilt {

/// Whether a compiled model, given as the bytes of its object file, can keep state nowhere but in its own object.
/// Tests of such a model may share a process. False for any file that is not understood.
bool is_self_contained(std::string_view object_file);

}  // namespace hilt
