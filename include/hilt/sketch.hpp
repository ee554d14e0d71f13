#pragma once

// Combinatorial sketches: sketch() and either(). They need no design.

#include <hilt/v1/error.hpp>
#include <hilt/v1/sketch.hpp>

namespace hilt {
using namespace v1;
}
