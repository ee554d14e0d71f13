#pragma once

#include <string>

#include "host/evidence/output_files.hpp"
#include "host/evidence/report.hpp"

namespace hilt {

/// The text of report.json, as docs/report.md describes it. Bytes that are not UTF-8 become U+FFFD.
std::string to_json(const Report& report, const OutputFiles& files = {});

}  // namespace hilt
