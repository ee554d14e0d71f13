#pragma once

#include <cstdint>

namespace hilt {

/// What the mark of a command stands for in an image. The design sees it as its top input bit, which is in no vector.
enum class Mark : std::uint8_t {
    none,    ///< The image has no such bit.
    rest,    ///< The top bit of a row's inputs. It is seldom set, and would be alone in its byte.
    rewind,  ///< One more bit. It is set in an extra step before each test, which takes the clocks back to power-up.
};

}  // namespace hilt
