// Each waiver in the report must be in the bundled file, about that very condition or branch. docs/waivers.md has the
// format.

#include <algorithm>
#include <cctype>

#include <fmt/format.h>
#include <toml++/toml.h>

#include "host/check/evidence.hpp"
#include "host/evidence/terminal.hpp"
#include "host/vectors/text.hpp"

namespace hilt::check {
namespace {

std::string squeezed(std::string text) {
    std::erase_if(text, [](char c) { return std::string_view(" \t\r\n").find(c) != std::string_view::npos; });
    return text;
}

std::string text_of(const toml::node* node) {
    return std::string(trimmed(node == nullptr ? "" : node->value_or(std::string_view())));
}

/// Whether the key's value, or one in its list, is as wanted.
bool lists(const toml::table& waiver, const char* key, const std::function<bool(const toml::node&)>& is_wanted) {
    const toml::node* node = waiver.get(key);
    if (node == nullptr) return false;
    return node->is_array() ? std::any_of(node->as_array()->begin(), node->as_array()->end(), is_wanted) : is_wanted(*node);
}

/// As "2of3": which of the decisions with one text in one instance each point is.
std::vector<std::string> occurrences_of(const std::vector<Point>& points) {
    std::map<std::pair<std::string, std::string>, std::vector<std::size_t>> alike;
    for (std::size_t id = 0; id < points.size(); ++id) alike[{points[id].instance, squeezed(points[id].text)}].push_back(id);
    std::vector<std::string> occurrences(points.size());
    for (const auto& [key, ids] : alike) {
        for (std::size_t i = 0; i < ids.size(); ++i) occurrences[ids[i]] = fmt::format("{}of{}", i + 1, ids.size());
    }
    return occurrences;
}

bool is_about(const toml::table& waiver, const Objective& objective, const Point& point, const std::string& occurrence) {
    if (text_of(waiver.get("instance")) != point.instance || squeezed(text_of(waiver.get("decision"))) != squeezed(point.text) ||
        squeezed(waiver["occurrence"].value_or("1 of 1")) != occurrence)
        return false;
    if (!objective.condition) {
        return point.is_arm() ||
               lists(waiver, "branches", [&](const toml::node& node) { return node.value_exact<bool>() == objective.outcome; });
    }
    return lists(waiver, "conditions", [&](const toml::node& node) {
        return squeezed(text_of(&node)) == squeezed(point.conditions[*objective.condition].text);
    });
}

bool says(const toml::table& waiver, const Json& justification) {
    std::string category = lower_case(text_of(waiver.get("category")));
    std::ranges::replace_if(category, [](char c) { return c == ' ' || c == '_'; }, '-');
    const std::string reason = text_of(waiver.get("reason"));
    const std::string author = text_of(waiver.get("author"));
    return !category.empty() && !reason.empty() && !author.empty() && justification.at("category") == category &&
           justification.at("reason") == reason && justification.at("author") == author;
}

toml::array read_waivers(const Evidence& evidence) {
    if (!evidence.bundle.find("waivers")) return {};
    const fs::path file = evidence.file("waivers");
    try {
        const toml::table document = toml::parse(read_text(file));
        return document["waiver"].is_array_of_tables() ? *document["waiver"].as_array() : toml::array();
    } catch (const toml::parse_error& error) {
        throw input_error({file.string(), error.source().begin.line}, std::string(error.description()), "");
    }
}

}  // namespace

std::string check_waivers(Evidence& evidence) {
    const toml::array waivers = read_waivers(evidence);
    const std::vector<Point>& points = evidence.design->copies.points;
    const std::vector<std::string> occurrences = occurrences_of(points);
    std::size_t count = 0;
    for (const Objective& objective : evidence.objectives) {
        const Json& entry = *objective.entry;
        if (entry.at("status") != "waived" && !entry.contains("waiver")) continue;
        ++count;
        const auto justifies = [&](const toml::node& node) {
            return is_about(*node.as_table(), objective, points[objective.point], occurrences[objective.point]) &&
                   says(*node.as_table(), entry["waiver"]);
        };
        if (!entry.contains("waiver") || std::none_of(waivers.begin(), waivers.end(), justifies))
            evidence.reject(objective.place, objective.name + " is called waived, but the bundle has no such waiver for it");
    }
    if (count == 0) return "";
    evidence.not_checked("whether the reasons of the waivers are good ones");
    return counted(count, "hole has its waiver", "holes have their waivers") + " in the bundled file";
}

}  // namespace hilt::check
