#pragma once

#include <string>
#include <string_view>

#include "host/evidence/report/report.hpp"

namespace hilt {

/// The text of report.html. `json` is the text of the same report's report.json. It reads the source files.
std::string to_html(const Report& report, std::string_view json);

}  // namespace hilt
