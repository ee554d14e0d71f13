#pragma once

// hilt as a library: designs, tests, targets, models and coverage. Use each object from one thread at a time.

#include <hilt/v1/circuit.hpp>
#include <hilt/v1/classes.hpp>
#include <hilt/v1/design.hpp>
#include <hilt/v1/error.hpp>
#include <hilt/v1/relations.hpp>
#include <hilt/v1/target.hpp>
#include <hilt/v1/test.hpp>
#include <hilt/v1/value.hpp>
#include <hilt/v1/verdict.hpp>

namespace hilt {
using namespace v1;
}
