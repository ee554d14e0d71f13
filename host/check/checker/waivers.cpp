// Each waiver in the report must be in the bundled file, about that very condition or branch. docs/guides/waivers.md
// has the format.

#include <algorithm>
#include <cctype>

#include <fmt/format.h>
#include <toml++/toml.h>

#include "host/check/checker/evidence.hpp"
#include "host/model/text/names.hpp"
#include "host/model/text/terminal.hpp"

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
    return node->is_array() ? std::any_of(node->as_array()->begin(), node->as_array()->end(), is_wanted)
                            : is_wanted(*node);
}

/// Which of the decisions with one text in one instance a point is.
struct Rank {
    std::size_t number = 0;
    std::size_t count = 0;
    bool is_told_by_stamp = false;  ///< None of the others has its stamp.
};

std::vector<Rank> ranks_of(const std::vector<Point>& points) {
    std::map<std::pair<std::string, std::string>, std::vector<std::size_t>> alike;
    for (std::size_t id = 0; id < points.size(); ++id)
        alike[{points[id].instance, squeezed(points[id].text)}].push_back(id);
    std::vector<Rank> ranks(points.size());
    for (const auto& [key, ids] : alike) {
        std::map<std::string, std::size_t> stamps;
        for (const std::size_t id : ids) ++stamps[points[id].stamp];
        for (std::size_t i = 0; i < ids.size(); ++i)
            ranks[ids[i]] = {i + 1, ids.size(), stamps[points[ids[i]].stamp] == 1};
    }
    return ranks;
}

/// Whether the report lists its waivers as hilt did before there were stamps.
bool is_from_before_stamps(const Evidence& evidence) {
    const Json& listed = evidence.section("waivers");
    return !listed.empty() && std::ranges::none_of(listed, [](const Json& entry) { return entry.contains("stamp"); });
}

bool is_about(const toml::table& waiver, const Objective& objective, const Point& point, const Rank& rank) {
    const std::string occurrence = squeezed(waiver["occurrence"].value_or("1 of 1"));
    const bool is_told = rank.is_told_by_stamp && text_of(waiver.get("stamp")) == point.stamp;
    if (text_of(waiver.get("instance")) != point.instance ||
        squeezed(text_of(waiver.get("decision"))) != squeezed(point.text) ||
        !(is_told ? occurrence.ends_with(fmt::format("of{}", rank.count))
                  : occurrence == fmt::format("{}of{}", rank.number, rank.count)))
        return false;
    if (!objective.condition) {
        return point.is_arm() || lists(waiver, "branches", [&](const toml::node& node) {
                   return node.value_exact<bool>() == objective.outcome;
               });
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
        throw input_error("bad-toml"_name, {file.string(), error.source().begin.line}, std::string(error.description()),
                          "");
    }
}

}  // namespace

std::string check_waivers(Evidence& evidence) {
    const toml::array waivers = read_waivers(evidence);
    const std::vector<Point>& points = evidence.design->table.points;
    const std::vector<Rank> ranks = ranks_of(points);
    const bool needs_no_stamp = is_from_before_stamps(evidence);
    std::size_t count = 0;
    for (const Objective& objective : evidence.objectives) {
        const Json& entry = *objective.entry;
        if (entry.at("status") != "waived" && !entry.contains("waiver")) continue;
        ++count;
        const Point& point = points[objective.point];
        std::string lack = "the bundle has no such waiver for it";
        const auto justifies = [&](const toml::node& node) {
            const toml::table& waiver = *node.as_table();
            if (!is_about(waiver, objective, point, ranks[objective.point]) || !says(waiver, entry["waiver"]))
                return false;
            const std::string stamp = text_of(waiver.get("stamp"));
            lack = stamp.empty() ? "its waiver has no stamp" : "its waiver was stamped on other logic";
            return stamp.empty() ? needs_no_stamp : stamp == point.stamp;
        };
        if (!entry.contains("waiver") || std::ranges::none_of(waivers, justifies))
            evidence.reject(objective.place, fmt::format("{} is called waived, but {}", objective.name, lack));
    }
    if (count == 0) return "";
    evidence.not_checked("whether the reasons of the waivers are good ones, and which other waivers are stale");
    if (needs_no_stamp)
        evidence.not_checked("that the waivers were written for this logic: they are from before there were stamps");
    return fmt::format("{} in the bundled file, {}", counted(count, "hole has its waiver", "holes have their waivers"),
                       needs_no_stamp ? "with no stamp" : "stamped on this logic");
}

}  // namespace hilt::check
