#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "hil/core/deadline.hpp"
#include "host/generate/classes/input_space.hpp"

namespace hilt {

inline constexpr std::size_t most_classes = 16'384;

/// The truth values of exactly the classes that have a member, with false before true for each proposition in turn.
/// Throws an input error if there are too many, and a tool error if the deadline comes.
std::vector<Truth> enumerate_classes(const InputSpace& space, const Deadline& deadline);

/// The name of the class with this index, in tables and in the names of tests.
std::string class_name(std::size_t index);

}  // namespace hilt
