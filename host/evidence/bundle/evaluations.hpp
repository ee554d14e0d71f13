#pragma once

// evaluations.csv: the raw measurements from which pairs are formed. docs/reference/bundle-format.md has the format.

#include <span>
#include <string>
#include <vector>

#include "host/evidence/report/report.hpp"

namespace hilt {

std::string write_evaluations(const Report& report);

/// Throws an input error, with its line, for a row that does not fit the tests and points.
std::vector<Measured> read_evaluations(const fs::path& file, std::span<const Test> tests,
                                       std::span<const Point> points);

}  // namespace hilt
