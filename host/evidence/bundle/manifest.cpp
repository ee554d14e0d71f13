#include "host/evidence/bundle/manifest.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "hil/core/cache.hpp"
#include "host/evidence/bundle/design_json.hpp"
#include "host/evidence/bundle/inputs.hpp"
#include "host/evidence/bundle/machine.hpp"

namespace hilt {
namespace {

fs::path common_folder(const fs::path& left, const fs::path& right) {
    fs::path common;
    for (auto a = left.begin(), b = right.begin(); a != left.end() && b != right.end() && *a == *b; ++a, ++b)
        common /= *a;
    return common;
}

std::string name_under(const fs::path& folder, const fs::path& root, const fs::path& path) {
    return (path == root ? folder : folder / path.lexically_relative(root)).string();
}

/// The options without the search folders that do not exist, and with those that links to sources lead into.
DesignOptions portable(DesignOptions design) {
    std::error_code ignored;
    const auto is_missing = [&](const fs::path& folder) { return !fs::is_directory(folder, ignored); };
    std::erase_if(design.include_folders, is_missing);
    std::erase_if(design.library_folders, is_missing);
    for (const fs::path& file : design.files) {
        if (fs::is_symlink(file, ignored))
            design.include_folders.insert(design.include_folders.begin(), fs::weakly_canonical(file).parent_path());
    }
    return design;
}

Json facts_json(const Facts& facts) {
    Json json = Json::object();
    for (const auto& [name, value] : facts) json[name] = value;
    return json;
}

Json words_json(const Section& section) {
    Json notes = Json::array();
    for (const Note& note : section.notes) notes.push_back(Json::array({note.label, note.text, note.needs_attention}));
    return {{"key", section.key},       {"lines", section.lines},   {"notes", notes},
            {"passed", section.passed}, {"failed", section.failed}, {"incomplete", section.incomplete},
            {"caveat", section.caveat}};
}

Json board_json(const Report& report) {
    if (!report.board) return nullptr;
    return {{"name", report.board->name},
            {"serial", report.board->serial},
            {"virtual", report.target.is_virtual},
            {"bitstream", or_null(report.board->bitstream)}};
}

}  // namespace

Manifest::Manifest(const Report& report) : report_(report), design_(portable(report.provenance.design)) {
    std::vector<fs::path> folders{place_among_inputs(design_.folder.empty() ? "." : design_.folder)};
    for (const auto* list : {&design_.include_folders, &design_.library_folders}) {
        for (const fs::path& folder : *list) folders.push_back(place_among_inputs(folder));
    }
    design_.folder = folders.front();
    lay_out("source", folders);
    for (const SourceText& source : design_.texts) {
        text_names_.push_back(fmt::format("emitted/{}.v", text_names_.size() + 1));
        inputs_.push_back({text_names_.back(), "", source.text});
        listed_inputs_.push_back({"emitted", source.name, text_names_.back(), sha256(source.text)});
    }
    std::set<std::string> roles{"source"};
    for (const InputFile& input : report.provenance.inputs) {
        if (roles.insert(input.role).second) lay_out(input.role, {});
    }
}

void Manifest::lay_out(const std::string& role, const std::vector<fs::path>& folders) {
    std::vector<const InputFile*> files;
    std::vector<fs::path> places = folders;
    for (const InputFile& input : report_.provenance.inputs) {
        if (input.role != role) continue;
        files.push_back(&input);
        places.push_back(input.path.parent_path());
    }
    fs::path root = places.front();
    for (const fs::path& place : places) root = common_folder(root, place);
    if (role == "source") source_root_ = root;
    for (const InputFile* file : files) {
        const std::string name = file->bytes ? name_under(role, root, file->path) : "";
        listed_inputs_.push_back({role, file->name, name, file->sha256});
        if (file->bytes) inputs_.push_back({name, "", *file->bytes});
    }
    // A name such as `../common.vh` is found only from a folder that is there.
    for (const fs::path& folder : std::set(folders.begin(), folders.end())) {
        const auto is_within = [&](const InputFile* file) { return common_folder(folder, file->path) == folder; };
        if (!files.empty() && std::ranges::none_of(files, is_within))
            inputs_.push_back({name_under(role, root, folder / ".keep")});
    }
}

void Manifest::add(std::string role, std::string name, std::string sha256) {
    outputs_.push_back({std::move(role), "", std::move(name), std::move(sha256)});
}

std::string Manifest::text(const std::string& inputs_folder) const {
    Json options = Json::object();
    for (const auto& [name, value] : report_.provenance.options) options[name].push_back(value);
    Json assumptions = Json::array();
    for (const Assumed& assumed : report_.assumptions) assumptions.push_back(assumed.text);
    Json files = Json::array();
    const auto list = [&](const BundledFile& file, const std::string& prefix) {
        Json& json = files.emplace_back(Json{{"role", file.role}});
        if (!file.given.empty()) json["given"] = file.given;
        if (!file.name.empty()) json["name"] = prefix + file.name;
        json["sha256"] = file.sha256;
    };
    for (const BundledFile& file : listed_inputs_) list(file, inputs_folder + "/");
    for (const BundledFile& file : outputs_) list(file, "");
    Json sections = Json::array();
    for (const Section& section : report_.sections) sections.push_back(words_json(section));
    std::vector<std::string> text_names = text_names_;
    for (std::string& name : text_names) name.insert(0, inputs_folder + "/");
    const auto name_of = [&](const fs::path& path) {
        return name_under(fs::path(inputs_folder) / "source", source_root_, place_among_inputs(path));
    };
    return json_text({{"format", "hilt-bundle"},
                      {"version", 1},
                      {"run", report_.run},
                      {"command", report_.command},
                      {"options", options},
                      {"seed", report_.provenance.seed},
                      {"assumptions", assumptions},
                      {"host", facts_json(describe_host())},
                      {"tools", facts_json(tool_versions(report_.board.has_value()))},
                      {"board", board_json(report_)},
                      {"runs", runs_},
                      {"files", files},
                      {"design_hash", report_.provenance.design_hash},
                      {"design", design_to_json(design_, name_of, text_names)},
                      {"sections", sections}}) +
           '\n';
}

}  // namespace hilt
