#include "host/evidence/bundle/bundle.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "host/evidence/bundle/design_json.hpp"
#include "host/evidence/bundle/replacement.hpp"
#include "host/frontend/load.hpp"
#include "host/model/text/names.hpp"

namespace hilt {
namespace {

/// A bundle comes from someone else, so none of its names may lead out of it.
std::string inner_name(const std::string& name) {
    const fs::path path(name);
    if (name.empty() || path.is_absolute() || std::ranges::find(path, "..") != path.end())
        throw std::out_of_range(fmt::format("{} is not within the folder", excerpt(name)));
    return name;
}

Section section_from(const Json& json) {
    Section section{.key = json.at("key"),
                    .lines = json.at("lines"),
                    .passed = json.at("passed"),
                    .failed = json.at("failed"),
                    .incomplete = json.at("incomplete"),
                    .caveat = json.at("caveat")};
    for (const Json& note : json.at("notes")) section.notes.push_back({note.at(0), note.at(1), note.at(2)});
    return section;
}

Bundle bundle_from(const Json& json, const fs::path& folder) {
    Bundle bundle{folder, json.at("run"), json.at("design_hash")};
    if (bundle.run.empty() || bundle.run.find_first_not_of("0123456789abcdef") != std::string::npos)
        throw std::out_of_range("the run's name is not a hash");
    for (const Json& file : json.at("files")) {
        bundle.files.push_back({file.at("role"), file.value("given", ""),
                                file.contains("name") ? inner_name(file["name"]) : "", file.at("sha256")});
    }
    for (const Json& name : json.at("runs")) bundle.runs.push_back(inner_name(name));
    for (const Json& section : json.at("sections")) bundle.sections.push_back(section_from(section));
    bundle.design =
        design_from_json(json.at("design"), [&](const std::string& name) { return folder / inner_name(name); });
    for (const BundledFile& file : bundle.files) {
        if (file.role == "source" && !file.name.empty())
            bundle.design.given_names.emplace_back(folder / file.name, file.given);
    }
    return bundle;
}

/// Some bundles of the second rules were made while a lone clock was always pulsed, and no race was unknown. Their hash
/// tells: it is that of the first rules.
Design load_as_recorded(const Bundle& bundle) {
    DesignOptions options = bundle.design;
    Design design = load_design(options);
    const bool is_clocked_anew = !design.interface.has_plain_clock() || !design.netlist.races.empty();
    if (!is_clocked_anew || design.interface.clocks.size() > 1 || options.has_first_rules ||
        options.faults != DesignOptions::Faults::none || design_hash(design, options) == bundle.design_hash)
        return design;
    options.has_first_rules = true;
    Design earlier = load_design(options);
    return design_hash(earlier, options) == bundle.design_hash ? std::move(earlier) : std::move(design);
}

}  // namespace

std::optional<fs::path> Bundle::find(std::string_view role) const {
    for (const BundledFile& file : files) {
        if (file.role == role && !file.name.empty()) return folder / file.name;
    }
    return std::nullopt;
}

Bundle read_bundle(const fs::path& folder) {
    std::error_code ignored;
    if (folder.filename() == "report.json" && fs::is_regular_file(folder, ignored))
        throw input_error("not-a-folder"_name, {folder.string()}, "this is a report, not its folder",
                          "name the folder that holds it");
    finish_replacement(folder);
    const fs::path file = folder / manifest_name;
    if (!fs::is_regular_file(file, ignored)) {
        throw input_error(
            "no-bundle"_name, {folder.string()},
            fs::is_directory(folder, ignored) ? "this folder has no bundle.json" : "there is no such folder",
            "name a folder that hilt wrote its results to, such as hilt-out");
    }
    const auto damaged = [&](const std::exception& error) {
        return input_error("damaged"_name, {file.string()}, fmt::format("this file is damaged: {}", error.what()),
                           "copy the whole folder again, or repeat the run");
    };
    try {
        const Json json = parse_json(read_text(file));
        if (json.at("format") != "hilt-bundle") throw std::out_of_range("its format is not hilt-bundle");
        if (json.at("version") != 1) {
            throw input_error("later-format"_name, {file.string()},
                              fmt::format("this is version {} of the format", json_line(json["version"])),
                              "use a later hilt");
        }
        return bundle_from(json, fs::canonical(folder));
    } catch (const Json::exception& error) {
        throw damaged(error);
    } catch (const std::out_of_range& error) {
        throw damaged(error);
    }
}

Design load_bundled_design(const Bundle& bundle) {
    Design design = load_as_recorded(bundle);
    const std::map<fs::path, std::string> given(bundle.design.given_names.begin(), bundle.design.given_names.end());
    std::map<std::string, std::string> names;
    for (const std::string& file : design.table.files) {
        const auto found = given.find(fs::weakly_canonical(file));
        if (found == given.end()) {
            throw input_error("unbundled-source"_name, {file},
                              "the design reads this file, which is not among the bundle's sources",
                              "name includes and memory images by relative paths, and repeat the run");
        }
        names.emplace(file, found->second);
    }
    const auto rename = [&](Place& place) {
        if (const auto found = names.find(place.file); found != names.end()) place.file = found->second;
    };
    for (Point& point : design.table.points) {
        rename(point.place);
        for (Condition& condition : point.conditions) rename(condition.place);
    }
    for (Skipped& skipped : design.table.skipped) rename(skipped.place);
    for (BlackBox& box : design.table.omissions.black_boxes) rename(box.place);
    for (UnrunAssertion& assertion : design.table.omissions.assertions) rename(assertion.place);
    for (Diagnostic& warning : design.table.warnings) rename(warning.place);
    return design;
}

}  // namespace hilt
