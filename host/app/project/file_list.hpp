#pragma once

#include <span>
#include <vector>

#include "host/app/project/options.hpp"

namespace hilt::cli {

/// The settings, with each file list replaced by what it holds, nested lists too. Throws an input error for a list
/// that is missing, includes itself, or holds an option that hilt does not have.
std::vector<Setting> expand_file_lists(std::span<const Setting> settings, std::vector<Diagnostic>& warnings);

}  // namespace hilt::cli
