#pragma once

// A fuzz target is one function. It may refuse its input with an input error. Anything else that it throws is a
// finding.

#include <stdexcept>
#include <string>

#include "hil/core/files.hpp"

namespace hilt::fuzz {

void vectors(const std::string& bytes);
void vcd(const std::string& bytes);
void kiss2(const std::string& bytes);
void regex(const std::string& bytes);
void mrdsl(const std::string& bytes);
void frames(const std::string& bytes);

/// A file in memory with this content, until the next call.
fs::path as_file(const std::string& bytes);

inline void require(bool holds, const char* claim) {
    if (!holds) throw std::logic_error(std::string("this does not hold: ") + claim);
}

}  // namespace hilt::fuzz
