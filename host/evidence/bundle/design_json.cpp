#include "host/evidence/bundle/design_json.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

namespace hilt {
namespace {

constexpr std::array role_names{"assumption", "proposition", "state", "assertion", "target"};
constexpr std::array op_names{"condition", "not", "and", "or", "xor", "constant"};
constexpr std::array kind_names{"if", "conditional", "expression", "case-arm"};

constexpr std::array path_lists{std::pair("files", &DesignOptions::files),
                                std::pair("include_folders", &DesignOptions::include_folders),
                                std::pair("library_folders", &DesignOptions::library_folders),
                                std::pair("library_files", &DesignOptions::library_files)};
constexpr std::array name_lists{
    std::pair("defines", &DesignOptions::defines), std::pair("parameters", &DesignOptions::parameters),
    std::pair("resets_high", &DesignOptions::resets_high), std::pair("resets_low", &DesignOptions::resets_low)};
/// These are absent when they are empty.
constexpr std::array optional_lists{
    std::pair("black_boxes", &DesignOptions::black_boxes), std::pair("only", &DesignOptions::only),
    std::pair("exclude", &DesignOptions::exclude), std::pair("zero_patterns", &DesignOptions::zero_patterns)};

template <typename Enum>
Enum named(const auto& names, const Json& name) {
    const auto found = std::ranges::find(names, name.get<std::string>());
    if (found == names.end()) throw std::out_of_range("unknown name " + json_line(name));
    return static_cast<Enum>(found - names.begin());
}

Json place_json(const Place& place) {
    return Json::array({place.file, place.line, place.column});
}

Place place_from(const Json& json) {
    return {json.at(0), json.at(1), json.at(2)};
}

/// The first bundles name one clock at most, and have no list.
std::vector<GivenClock> clocks_from(const Json& json) {
    std::vector<GivenClock> clocks;
    if (!json.contains("clocks")) {
        if (const std::string name = json.at("clock"); !name.empty()) clocks.push_back({name});
        return clocks;
    }
    for (const Json& entry : json["clocks"]) {
        const GivenClock& clock = clocks.emplace_back(entry.at("name"), entry.at("period"), entry.at("phase"));
        if (clock.phase >= std::max<std::uint64_t>(clock.period, 1)) throw std::out_of_range("a phase is out of range");
    }
    return clocks;
}

Json decision_json(const GivenDecision& given) {
    const Point& point = given.point;
    Json conditions = Json::array();
    for (std::size_t i = 0; i < point.conditions.size(); ++i) {
        const auto& [text, place, constant] = point.conditions[i];
        conditions.push_back({{"text", text}, {"place", place_json(place)}, {"net", given.nets.at(i)}});
        if (constant) conditions.back()["constant"] = *constant;
    }
    Json nodes = Json::array();
    for (const auto [op, left, right] : point.tree.nodes())
        nodes.push_back(Json::array({op_names.at(static_cast<std::size_t>(op)), left, right}));
    return {{"kind", kind_names.at(static_cast<std::size_t>(point.kind))},
            {"place", place_json(point.place)},
            {"instance", point.instance},
            {"text", point.text},
            {"source_line", point.source_line},
            {"conditions", conditions},
            {"nodes", nodes},
            {"net", given.outcome},
            {"start", given.start}};
}

GivenDecision decision_from(const Json& json) {
    GivenDecision given{.point = {.kind = named<PointKind>(kind_names, json.at("kind")),
                                  .place = place_from(json.at("place")),
                                  .instance = json.at("instance"),
                                  .text = json.at("text"),
                                  .source_line = json.at("source_line")},
                        .outcome = json.at("net"),
                        .start = json.at("start")};
    for (const Json& condition : json.at("conditions")) {
        given.point.conditions.push_back({condition.at("text"), place_from(condition.at("place"))});
        if (condition.contains("constant")) given.point.conditions.back().constant = condition["constant"].get<bool>();
        given.nets.push_back(condition.at("net"));
    }
    Tree& tree = given.point.tree;
    for (const Json& entry : json.at("nodes")) {
        const Tree::Node node{named<Tree::Op>(op_names, entry.at(0)), entry.at(1), entry.at(2)};
        const std::size_t limit = node.op == Tree::Op::condition  ? given.nets.size()
                                  : node.op == Tree::Op::constant ? 2
                                                                  : tree.nodes().size();
        if (node.left >= limit || node.right >= limit) throw std::out_of_range("a decision reads what it has not");
        tree.add(node);
    }
    return given;
}

}  // namespace

Json design_to_json(const DesignOptions& design, const std::function<std::string(const fs::path&)>& name_of,
                    const std::vector<std::string>& text_names) {
    Json json{{"folder", name_of(design.folder)}};
    for (const auto& [key, list] : path_lists) {
        json[key] = Json::array();
        for (const fs::path& path : design.*list) json[key].push_back(name_of(path));
    }
    json["texts"] = Json::array();
    for (std::size_t i = 0; i < design.texts.size(); ++i)
        json["texts"].push_back({{"name", design.texts[i].name}, {"file", text_names.at(i)}});
    for (const auto& [key, list] : name_lists) json[key] = design.*list;
    for (const auto& [key, list] : optional_lists) {
        if (!(design.*list).empty()) json[key] = design.*list;
    }
    json.update({{"top", design.top},
                 {"clock", design.clocks.empty() ? "" : design.clocks.front().name},
                 {"clocks", Json::array()},
                 {"no_reset", design.no_reset},
                 {"reset_steps", design.reset_steps.value_or(1)},
                 {"infers_reset_steps", !design.reset_steps},
                 {"power_up", design.power_up == PowerUp::zero ? "zero" : "unknown"},
                 {"rules", design.has_first_rules ? 1 : 3},
                 {"monitor", design.monitor.empty() ? Json() : Json(name_of(design.monitor))},
                 {"depth", or_null(design.depth)},
                 {"predicates", Json::array()},
                 {"decisions", design.decisions ? Json::array() : Json()}});
    for (const auto& [name, period, phase] : design.clocks)
        json["clocks"].push_back({{"name", name}, {"period", period}, {"phase", phase}});
    for (const Predicate& predicate : design.predicates) {
        json["predicates"].push_back({{"role", role_names.at(static_cast<std::size_t>(predicate.role))},
                                      {"text", predicate.text},
                                      {"place", place_json(predicate.place)},
                                      {"name", predicate.name},
                                      {"parent", predicate.parent}});
    }
    if (design.decisions) {
        for (const GivenDecision& given : *design.decisions) json["decisions"].push_back(decision_json(given));
    }
    return json;
}

DesignOptions design_from_json(const Json& json, const std::function<fs::path(const std::string&)>& path_of) {
    DesignOptions design{.folder = path_of(json.at("folder")),
                         .top = json.at("top"),
                         .clocks = clocks_from(json),
                         .no_reset = json.at("no_reset"),
                         .reset_steps = json.at("reset_steps").get<std::size_t>(),
                         .power_up = named<PowerUp>(std::array{"zero", "unknown"}, json.at("power_up")),
                         .has_first_rules = json.value("rules", 1) == 1};
    if (design.reset_steps == 0U || design.reset_steps > 100'000U)
        throw std::out_of_range("reset_steps is out of range");
    if (json.value("infers_reset_steps", false)) design.reset_steps.reset();
    for (const auto& [key, list] : path_lists) {
        for (const Json& name : json.at(key)) (design.*list).push_back(path_of(name));
    }
    for (const Json& text : json.at("texts"))
        design.texts.push_back({text.at("name"), read_file(path_of(text.at("file")))});
    for (const auto& [key, list] : name_lists) json.at(key).get_to(design.*list);
    for (const auto& [key, list] : optional_lists) design.*list = json.value(key, std::vector<std::string>());
    if (!json.at("monitor").is_null()) design.monitor = path_of(json["monitor"]);
    if (!json.at("depth").is_null()) design.depth = json["depth"].get<std::uint64_t>();
    for (const Json& predicate : json.at("predicates")) {
        design.predicates.push_back({named<Predicate::Role>(role_names, predicate.at("role")), predicate.at("text"),
                                     place_from(predicate.at("place")), predicate.at("name"), predicate.at("parent")});
    }
    if (!json.at("decisions").is_null()) {
        std::vector<GivenDecision>& decisions = design.decisions.emplace();
        for (const Json& decision : json["decisions"]) decisions.push_back(decision_from(decision));
    }
    return design;
}

}  // namespace hilt
