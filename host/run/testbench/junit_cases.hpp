#pragma once

// The JUnit files of cocotb and VUnit, and which of their cases judge which waveform.

#include <cstdint>
#include <string>
#include <vector>

#include "hil/core/files.hpp"

namespace hilt::measure {

struct JunitCase {
    enum class Status : std::uint8_t { passed, skipped, failed };

    fs::path file;
    std::string classname;
    std::string name;
    Status status = Status::skipped;

    [[nodiscard]] std::string full_name() const { return classname.empty() ? name : classname + "." + name; }
};

/// For each waveform, the cases that ran in it. Throws an input error if a file is no JUnit file, or if some waveform
/// has no case.
std::vector<std::vector<JunitCase>> cases_by_waveform(const std::vector<fs::path>& files,
                                                      const std::vector<fs::path>& waveforms);

}  // namespace hilt::measure
