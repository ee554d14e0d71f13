#pragma once

#include <string>
#include <vector>

#include "host/app/project/options.hpp"

namespace hilt::cli {

/// The words after a command's name, understood but not yet checked.
struct Arguments {
    std::vector<Setting> settings;  ///< In the order given.
    fs::path project_file;          ///< From --project.
};

/// Throws an input error for a flag that the command does not have, or that lacks its value.
Arguments parse_arguments(Verb command, const std::vector<std::string>& words);

}  // namespace hilt::cli
