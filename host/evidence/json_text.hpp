#pragma once

// For the files that write a part of report.json. It is a heavy header, so only .cpp files include it.

#include <string>

#include <nlohmann/json.hpp>

namespace hilt {

using Json = nlohmann::ordered_json;

/// Bytes that are not UTF-8, which users' names may hold, are replaced.
inline std::string json_text(const Json& json) {
    return json.dump(2, ' ', false, Json::error_handler_t::replace);
}

}  // namespace hilt
