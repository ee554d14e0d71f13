#pragma once

// hilt.toml.

#include <span>
#include <string>
#include <vector>

#include "host/app/project/options.hpp"

namespace hilt::cli {

/// The name that hilt looks for in the current folder.
inline constexpr const char* project_file_name = "hilt.toml";

/// The settings in a project file, in the order written. Throws an input error for an unknown key or a wrong type.
std::vector<Setting> read_project_file(const fs::path& path);

/// The text of a project file in `folder` that holds the settings, and every other key as a comment.
std::string write_project_file(std::span<const Setting> settings, const fs::path& folder);

}  // namespace hilt::cli
