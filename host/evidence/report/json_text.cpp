#include "host/evidence/report/json_text.hpp"

namespace hilt {

std::string json_text(const Json& json) {
    return json.dump(2, ' ', false, Json::error_handler_t::replace);
}

std::string json_line(const Json& json) {
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Json parse_json(std::string_view text) {
    return Json::parse(text);
}

Json with_place(Json json, const Place& place, const Json& rest) {
    json.update({{"file", place.file}, {"line", place.line}, {"column", place.column}});
    json.update(rest);
    return json;
}

Place place_in(const Json& json) {
    return {json.at("file"), json.at("line"), json.at("column")};
}

Json or_null(const std::string& text) {
    return text.empty() ? Json() : Json(text);
}

JsonValue held(Json json) {
    return {std::make_shared<JsonValue::Held>(std::move(json))};
}

void to_json(Json& json, const JsonValue& value) {
    json = value.held ? value.held->json : Json();
}

void from_json(const Json& json, JsonValue& value) {
    value = held(json);
}

}  // namespace hilt
