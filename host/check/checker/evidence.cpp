#include "host/check/checker/evidence.hpp"

#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>

#include "host/model/text/terminal.hpp"

namespace hilt::check {

void Evidence::reject(Place place, std::string message) const {
    outcome.problems.push_back({.place = std::move(place), .message = std::move(message), .name = "rejected"_name});
}

void Evidence::reject(std::string message) const {
    reject({(shown / "report.json").string()}, std::move(message));
}

void Evidence::expect(const Json& object, const Json& values, const std::string& what) const {
    const auto text = [](const Json& json) {
        return clipped(json.dump(-1, ' ', false, Json::error_handler_t::replace), 200);
    };
    for (const auto& [key, value] : values.items()) {
        const auto found = object.find(key);
        if (found != object.end() && *found == value) continue;
        reject(fmt::format("'{}' of {} is {}, and should be {}", key, what,
                           found == object.end() ? "missing" : text(*found), text(value)));
    }
}

void Evidence::not_checked(const std::string& what) const {
    if (std::ranges::count(outcome.not_checked, what) == 0) outcome.not_checked.push_back(what);
}

fs::path Evidence::file(std::string_view role) const {
    if (const std::optional<fs::path> path = bundle.find(role)) return shown / path->lexically_relative(bundle.folder);
    throw input_error("rejected"_name, {(shown / manifest_name).string()},
                      fmt::format("this lists no file with the role '{}'", role), "");
}

const Json& Evidence::section(const char* key) const {
    static const Json none;
    return report.contains(key) ? report[key] : none;
}

bool Evidence::earns(std::size_t test) const {
    const Json& verdict = test_entries[test]->at("verdict");
    return verdict == "passed" || verdict == "unchecked";
}

const Design& Evidence::with_faults() {
    if (!faulty) {
        Bundle copy = bundle;
        copy.design.faults = DesignOptions::Faults::decisions;
        faulty = load_bundled_design(copy);
    }
    return *faulty;
}

Json as_reported(const std::string& text) {
    if (std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; })) return text;
    return Json::parse(Json(text).dump(-1, ' ', false, Json::error_handler_t::replace));
}

Json share(std::uint64_t part, std::uint64_t whole) {
    if (whole == 0) return nullptr;
    const std::uint64_t tenths = part * 1000 / whole;
    return static_cast<double>(tenths) / 10;
}

Json read_versioned(const fs::path& file, const char* format) {
    Json json = Json::parse(read_text(file));
    if (json.at("format") != format) throw std::out_of_range(fmt::format("its format is not {}", format));
    if (json.at("version") == 1) return json;
    throw LaterFormat(input_error("later-format"_name, {file.string()},
                                  fmt::format("this is version {} of the format", json["version"].dump()),
                                  "use a later hilt"));
}

}  // namespace hilt::check
