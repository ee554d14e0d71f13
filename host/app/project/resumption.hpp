#pragma once

#include <string>

#include "host/app/project/invocation.hpp"

namespace hilt::cli {

/// The command that resumes this `hilt mcdc` from its results, for `timeout` seconds, as a shell would read it.
std::string resuming_command(const Invocation& invocation, double timeout);

}  // namespace hilt::cli
