#pragma once

// For the files that read or write a part of report.json. It is a heavy header, so only .cpp files include it. They
// call these in place of Json::parse() and dump(), which cost seconds in each library that compiles them.

#include <string>
#include <string_view>

#include <nlohmann/json.hpp>

#include "host/evidence/report/section.hpp"

namespace hilt {

using Json = nlohmann::ordered_json;

/// Indented text. Bytes that are not UTF-8, which users' names may hold, are replaced.
std::string json_text(const Json& json);

/// The same on one line.
std::string json_line(const Json& json);

/// Throws Json::parse_error if the text is not JSON.
Json parse_json(std::string_view text);

/// Adds the keys `file`, `line` and `column`, and then those of `rest`.
Json with_place(Json json, const Place& place, const Json& rest = Json::object());
/// Reads those three.
Place place_in(const Json& json);

/// The value, or null if there is none or it is empty.
template <typename Value>
Json or_null(const std::optional<Value>& value) {
    return value ? Json(*value) : Json();
}
Json or_null(const std::string& text);

struct JsonValue::Held {
    Json json;
};
/// For a report to keep.
JsonValue held(Json json);
void to_json(Json& json, const JsonValue& value);
void from_json(const Json& json, JsonValue& value);

/// A section's value in report.json.
Json section_json(const SectionData& data);
/// Undoes that. Throws a JSON exception if it is damaged.
SectionData section_data(const std::string& key, const Json& json);

}  // namespace hilt
