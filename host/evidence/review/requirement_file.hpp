#pragma once

// The requirements, as a requirements tool or a spreadsheet exports them. docs/guides/requirements.md has the format.

#include <set>
#include <string>
#include <vector>

#include "hil/core/error.hpp"
#include "hil/core/files.hpp"

namespace hilt {

struct ListedRequirement {
    std::string id;
    std::string text;
    std::set<std::string> tests;  ///< The names of tests that verify it, beside those that say so themselves.
    Place place;
};

/// Throws an input error, with its place, unless each row has an id of its own.
std::vector<ListedRequirement> read_requirements(const fs::path& file);

}  // namespace hilt
