#pragma once

#include <string>

#include "host/evidence/report/report.hpp"
#include "host/evidence/views/output_files.hpp"

namespace hilt {

/// The text of report.json, as docs/reference/report.md describes it. Bytes that are not UTF-8 become U+FFFD.
std::string to_json(const Report& report, const OutputFiles& files = {});

}  // namespace hilt
