#pragma once

// For the files that read or write a part of report.json. It is a heavy header, so only .cpp files include it. They
// call these in place of Json::parse() and dump(), which cost seconds in each library that compiles them.

#include <string>
#include <string_view>

#include <nlohmann/json.hpp>

namespace hilt {

using Json = nlohmann::ordered_json;

/// Indented text. Bytes that are not UTF-8, which users' names may hold, are replaced.
std::string json_text(const Json& json);

/// The same on one line.
std::string json_line(const Json& json);

/// Throws Json::parse_error if the text is not JSON.
Json parse_json(std::string_view text);

}  // namespace hilt
