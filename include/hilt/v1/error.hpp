#pragma once

#include <stdexcept>

namespace hilt::v1 {

/// Every failure of the library. `what()` is the message that the `hilt` program would print.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

namespace detail {
struct Access;
}

}  // namespace hilt::v1
