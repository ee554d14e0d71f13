#pragma once

#include <string>
#include <vector>

#include "hil/core/files.hpp"

namespace hilt {

/// The files of one failure. A name is empty if there is no such file.
struct FailureFiles {
    std::string vectors;
    std::string waveform;
};

/// Where the files of a run are. Names are relative to `folder`, and empty for what was not written.
struct OutputFiles {
    fs::path folder;
    std::string report;
    std::string vectors;
    std::vector<FailureFiles> failures;  ///< In the order of Report::failures.
    std::vector<std::string> attachments;
    std::vector<std::string> kept;  ///< Files whose names hilt wanted, and which it left as they were.
    std::string page;               ///< The HTML report.

    /// The files of the failure with this index.
    [[nodiscard]] FailureFiles failure(std::size_t index) const {
        return index < failures.size() ? failures[index] : FailureFiles{};
    }
};

}  // namespace hilt
