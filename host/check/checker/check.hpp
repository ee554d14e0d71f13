#pragma once

// The independent checker. It shares no logic with the generators or the coverage counter, and
// docs/internals/assessment.md lists what it does trust.

#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "hil/core/error.hpp"
#include "hil/core/files.hpp"

namespace hilt::check {

struct Outcome {
    std::vector<std::pair<std::string, std::string>> confirmed;  ///< A topic in which all holds, and what that was.
    std::vector<std::string> not_checked;
    std::vector<Diagnostic> problems;  ///< The claims that do not hold.
    std::string verdict;               ///< The run's own, which may be "failed" in a bundle that holds.
};

/// Judges all that a folder of results claims. Throws an input error if it is no bundle, or one of a later format.
Outcome check_bundle(const fs::path& folder, const std::function<void(std::string_view)>& progress);

}  // namespace hilt::check
