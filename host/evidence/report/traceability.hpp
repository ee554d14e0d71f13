#pragma once

// The part of a report that leads from requirements to tests and decisions, and back.

#include <string>
#include <vector>

#include "hil/core/target.hpp"

namespace hilt {

struct Requirement {
    std::string id;
    std::string text;
    std::vector<std::size_t> tests;  ///< Indices into Report::tests.
    std::vector<PointId> points;     ///< That those of its tests executed which did not fail.
    std::string verdict;             ///< "passed", "failed", "unchecked", "not run" or "no test".
};

struct Traceability {
    std::vector<Requirement> requirements;
    std::vector<std::vector<std::size_t>> by_point;  ///< Indices into those.
};

}  // namespace hilt
