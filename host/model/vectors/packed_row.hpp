#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "hil/core/error.hpp"
#include "hil/core/test.hpp"

namespace hilt::vectors {

/// The row of a vector file that was read last.
struct PackedRow {
    std::vector<std::uint64_t> values;  ///< The words of the inputs, and then those of the outputs.
    std::vector<std::uint64_t> known;   ///< Likewise. Rest bits are set, and so are the bits past the last input.
    std::uint64_t repeat = 1;
    Origin origin = Origin::person;
    std::string requirement;
    std::string test;
    bool opens_test = false;
    Place place;  ///< Of the test's name, if this row opens it.
};

}  // namespace hilt::vectors
