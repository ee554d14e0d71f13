#include "host/app/project/invocation.hpp"

#include <algorithm>
#include <array>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/app/project/file_list.hpp"
#include "host/app/project/project_file.hpp"
#include "host/app/project/sources.hpp"
#include "host/model/text/names.hpp"

namespace hilt::cli {
namespace {

using Settings = std::vector<Setting>;

bool reads_design(Verb command) {
    return find_option("design")->is_for(command);
}

/// Options that answer one question together, so that a flag for one replaces the keys of all.
std::string_view group_of(Verb command, const Option& option) {
    if (option.name == "regex") return command == Verb::conform ? "specification" : "design";
    if (option.name.ends_with("file-list")) return "design";
    if (option.name == "word" || option.name == "words") return "vectors";
    if (option.name == "testbench") return "vcd";
    if (option.name == "reset-low" || option.name == "no-reset") return "reset";
    return option.name;
}

std::set<fs::path> sources_in(Verb command, const Settings& settings) {
    std::set<fs::path> sources;
    std::error_code ignored;
    for (const Setting& setting : settings) {
        if (group_of(command, *setting.option) == "design")
            sources.insert(fs::weakly_canonical(fs::absolute(setting.path()), ignored));
    }
    return sources;
}

/// The keys of the project file that hold for this command line.
Settings project_keys(Verb command, Invocation& invocation) {
    const Settings& flags = invocation.arguments.settings;
    const bool is_named = !invocation.arguments.project_file.empty();
    const fs::path file = is_named ? invocation.arguments.project_file : project_file_name;
    if (std::error_code ignored; !is_named && !fs::exists(file, ignored)) return {};
    Settings keys = read_project_file(file);
    invocation.note = fmt::format("using {}", file.string());

    if (board_verbs.has(command) && !reads_design(command))
        std::erase_if(keys, [](const Setting& key) { return key.option->of_design; });

    // Another design must not be judged by this project's model, or be built with its parameters.
    const std::set<fs::path> named = sources_in(command, flags);
    const std::set<fs::path> own = sources_in(command, keys);
    if (!is_named && !named.empty() && !own.empty() && named != own) {
        std::set<std::string_view> dropped;
        for (const Setting& key : keys) {
            if (key.option->of_design && group_of(command, *key.option) != "design") dropped.insert(key.option->name);
        }
        // A key that a flag would have replaced is not missed.
        for (const Setting& flag : flags) {
            if (flag.option->name == "model") dropped.erase(flag.option->name);
        }
        std::erase_if(keys, [](const Setting& key) { return key.option->of_design; });
        if (!dropped.empty()) {
            invocation.note +=
                fmt::format(" without {}, as it is for other design files (--project {} applies all of it)",
                            fmt::join(dropped, ", "), file.string());
        }
    }

    std::erase_if(keys, [&](const Setting& key) {
        const Option::Count count = key.option->count;
        if (count == Option::Count::named || count == Option::Count::search) return false;
        // The project's logs and verdicts are those of its own waveforms.
        const bool judges = key.option->name == "log" || key.option->name == "verdicts";
        return std::ranges::any_of(flags, [&](const Setting& flag) {
            const std::string_view group = group_of(command, *flag.option);
            return group == group_of(command, *key.option) || (judges && group == "vcd");
        });
    });
    // Unless it says otherwise, a project keeps its results beside its file.
    const Option* out = find_option("out");
    if (std::ranges::find(keys, out, &Setting::option) == keys.end()) {
        keys.push_back({out, Project().out.string(), {file.string()}, file.parent_path()});
    }
    return keys;
}

std::string hint_for_missing(const Setting& setting) {
    std::error_code ignored;
    if (!setting.place.file.empty() && fs::exists(fs::path(setting.place.file).parent_path() / setting.text, ignored)) {
        return "it is beside the list: read the list with -F in place of -f";
    }
    const fs::path path = setting.path();
    std::vector<std::string> names;
    for (const auto& entry : fs::directory_iterator(path.has_parent_path() ? path.parent_path() : ".", ignored)) {
        names.push_back(entry.path().filename().string());
    }
    std::ranges::sort(names);
    return did_you_mean(path.filename().string(), names, "check the path");
}

void check_path(Verb command, const Setting& setting, std::vector<Diagnostic>& warnings) {
    const Option& option = *setting.option;
    if (option.type != Option::Type::path || !option.of_design || !option.is_for(command)) return;
    if (command == Verb::init && (option.name == "model" || option.name == "vectors")) return;
    const fs::path path = setting.path();
    std::error_code ignored;
    if (option.value == "DIR") {
        if (fs::is_directory(path, ignored)) return;
        warnings.push_back(warning_of("no-folder"_name, setting.place,
                                      fmt::format("there is no folder '{}'", path.string()),
                                      hint_for_missing(setting)));
    } else if (fs::is_directory(path, ignored)) {
        throw input_error("not-a-file"_name, setting.place, fmt::format("'{}' is a folder, not a file", path.string()),
                          "name the files in it");
    } else if (!fs::exists(path, ignored)) {
        throw input_error("no-file"_name, setting.place, fmt::format("there is no file '{}'", path.string()),
                          hint_for_missing(setting));
    } else if (option.name == "design") {
        const fs::path extension = path.extension();
        const char* flag = extension == ".cpp"     ? "--model"
                           : extension == ".csv"   ? "--vectors"
                           : extension == ".f"     ? "-f"
                           : extension == ".toml"  ? "--project"
                           : extension == ".mrdsl" ? "'hilt relations'"
                                                   : nullptr;
        if (flag == nullptr) return;
        throw input_error("not-verilog"_name, setting.place, fmt::format("'{}' is not a Verilog file", path.string()),
                          fmt::format("name it with {}", flag));
    }
}

void check_board(Verb command, const Project& project, const Settings& flags) {
    if (command == Verb::init) return;
    if (project.on_board || board_verbs.has(command)) {
        if (!project.board.name.empty()) return;
        throw input_error("no-board-named"_name, {}, "no board is named",
                          "add --board, with a name from 'hilt board list'");
    }
    // A project may keep its board's keys while it simulates, but a flag shows what this run was meant to do.
    constexpr std::array<std::string_view, 6> of_boards{"board",  "serial",    "frequency",
                                                        "probes", "bitstream", "no-program"};
    for (const Setting& flag : flags) {
        if (std::ranges::find(of_boards, flag.option->name) == of_boards.end()) continue;
        throw input_error("stray-option"_name, {},
                          fmt::format("--{} is for boards, but the target is a simulator", flag.option->name),
                          "add --target board");
    }
}

void check_project(Verb command, const Project& project) {
    if (command == Verb::merge) {
        if (!project.results.empty()) return;
        throw input_error("no-results"_name, {}, "there are no results to merge",
                          "name their folders, as in 'hilt merge a b --out all'");
    }
    const DesignOptions& design = project.design;
    if (design.files.empty() && reads_design(command) && (!project.reading.regex || command == Verb::conform)) {
        throw input_error("no-design"_name, {}, "there are no design files",
                          fmt::format("name them, as in 'hilt {} top.sv'{}", command,
                                      command == Verb::init ? "" : ", or list them under 'design' in hilt.toml"));
    }
    if (command == Verb::relations && project.relations.file.empty())
        throw input_error("no-relations"_name, {}, "there are no relations to check",
                          "name a .mrdsl file before the design");
    if (command == Verb::conform && project.conform.specification.empty() == !project.reading.regex)
        throw input_error("no-specification"_name, {}, "'hilt conform' needs one specification",
                          "name a .dot, .jff or .kiss2 file before the design, or give --regex");
    if (!project.vectors.empty() && !project.words.empty() && command == Verb::run)
        throw input_error("conflict"_name, {}, "there are both vectors and words to run", "run one kind at a time");
    if ((command == Verb::run || command == Verb::explain) && project.vectors.empty() && project.words.empty()) {
        throw input_error("no-tests"_name, {}, "there are no tests to run",
                          "name a vector file with --vectors, or generate tests with 'hilt mcdc'");
    }
    if (design.no_reset && !(design.resets_high.empty() && design.resets_low.empty())) {
        throw input_error("conflict"_name, {}, "a reset is named, but no-reset says that there is none",
                          "leave out one of them");
    }
    for (const std::string& name : design.resets_high) {
        if (std::ranges::find(design.resets_low, name) == design.resets_low.end()) continue;
        throw input_error("conflict"_name, {},
                          fmt::format("the reset '{}' is named as both active high and active low", name),
                          "leave out one of them");
    }
}

}  // namespace

Invocation load_invocation(Verb command, const std::vector<std::string>& words) {
    Invocation invocation{.arguments = parse_arguments(command, words)};
    const Settings keys =
        expand_file_lists(command == Verb::init ? Settings() : project_keys(command, invocation), invocation.warnings);
    const Settings flags = expand_file_lists(invocation.arguments.settings, invocation.warnings);

    const auto apply = [&](const Setting& setting) {
        // These keys would change the results of commands that have no use for them.
        const std::string_view name = setting.option->name;
        const bool is_used = setting.option->is_for(command);
        if (!is_used && (name == "proposition" || name == "state" || name == "format" || name == "shard")) return;
        setting.option->apply(invocation.project, setting);
        auto& recorded = invocation.project.settings;
        if (setting.option->count == Option::Count::one)
            std::erase_if(recorded, [&](const auto& earlier) { return earlier.first == name; });
        if (is_used) recorded.emplace_back(name, setting.text);
        check_path(command, setting, invocation.warnings);
    };
    for (const Setting& key : keys) {
        if (key.option->count != Option::Count::search) apply(key);
    }
    for (const Setting& flag : flags) apply(flag);
    for (const Setting& key : keys) {
        if (key.option->count == Option::Count::search) apply(key);
    }
    check_project(command, invocation.project);
    check_board(command, invocation.project, flags);
    if (reads_design(command)) resolve_sources(invocation.project, command);
    return invocation;
}

}  // namespace hilt::cli
