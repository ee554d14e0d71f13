#pragma once

#include <string_view>

#include "hil/core/bits.hpp"
#include "hil/core/error.hpp"
#include "hil/core/interface.hpp"

namespace hilt::vectors {

/// The value that a cell gives a port; `x`, `-` and nothing leave every bit unchecked. Throws an input error at
/// `place` if the text is no value, does not fit, or could mean two things.
Masked parse_value(std::string_view text, const Port& port, const Place& place);

}  // namespace hilt::vectors
