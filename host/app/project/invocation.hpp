#pragma once

#include <string>
#include <vector>

#include "host/app/project/arguments.hpp"
#include "host/app/project/project.hpp"

namespace hilt::cli {

/// What a command was asked to do.
struct Invocation {
    Arguments arguments;
    Project project;
    std::string note;  ///< Which project file was read, and what was left out of it. Empty if none was.
    std::vector<Diagnostic> warnings;
};

/// Puts together the words after a command's name, the project file (which `init` does not read) and the file lists.
/// Throws an input error for a bad value, a missing file, or no design.
Invocation load_invocation(Verb command, const std::vector<std::string>& words);

}  // namespace hilt::cli
