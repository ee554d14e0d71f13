#pragma once

#include <optional>
#include <string>

#include "host/evidence/report/report.hpp"
#include "host/evidence/views/output_files.hpp"

namespace hilt {

struct SummaryOptions {
    OutputFiles files;
    std::optional<double> fail_under;
    bool colour = false;
    bool brief = false;    ///< Only the mismatches, the totals and the verdict.
    std::string resuming;  ///< The command that goes on with a search that was cut short, if there is one.
};

/// What a person reads at the end of a run. Its last line is the verdict.
std::string to_summary(const Report& report, const SummaryOptions& options = {});

}  // namespace hilt
