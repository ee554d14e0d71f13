#pragma once

#include <functional>

#include "host/app/jobs/jobs.hpp"
#include "host/app/project/project.hpp"

namespace hilt::cli {

/// What every command that tests a design does around its own `work`: checks the output folder, shows progress,
/// publishes the report and prints its summary.
ExitStatus conduct(const Project& project, const std::function<Report(const SessionOptions&)>& work);

}  // namespace hilt::cli
