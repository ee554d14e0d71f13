#pragma once

#include <functional>
#include <span>

#include "host/evidence/report/report.hpp"

namespace hilt {

/// Gives `work` the union of earlier results, and unites its run with them. That run's tests are attached by
/// themselves too, as `generated.csv`. `scratch` holds the run, and must outlive the use of the report.
Report continue_from(std::span<const fs::path> folders, const ScratchFolder& scratch,
                     const std::function<Report(const Report& earlier)>& work);

}  // namespace hilt
