#include <algorithm>
#include <cctype>

#include <fmt/format.h>

#include "host/app/cli/commands.hpp"
#include "host/app/project/project_file.hpp"
#include "host/app/project/values.hpp"
#include "host/evidence/bundle/publication.hpp"
#include "host/frontend/load.hpp"
#include "host/model/design/design.hpp"
#include "host/model/text/terminal.hpp"
#include "host/run/oracle/model.hpp"

namespace hilt::cli {
namespace {

std::string model_name(std::string top) {
    std::ranges::replace_if(top, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
    return top + "_model.cpp";
}

/// The settings that were given, with what was inferred.
std::vector<Setting> pinned(std::vector<Setting> settings, const std::vector<GivenClock>& given_clocks,
                            const Design& design, const fs::path& model) {
    const Interface& interface = design.interface;
    const Option* high = find_option("reset");
    const Option* low = find_option("reset-low");
    std::erase_if(settings, [&](const Setting& setting) { return setting.option == high || setting.option == low; });
    settings.push_back({find_option("top"), interface.top});
    const Option* clock_option = find_option("clock");
    // A diagram or an automaton gives its own clock, which no setting names.
    const bool names_clocks = std::ranges::count(settings, clock_option, &Setting::option) != 0;
    for (const Clock& clock : interface.clocks) {
        if (!names_clocks || std::ranges::count(given_clocks, clock.name, &GivenClock::name) == 0)
            settings.push_back({clock_option, clock_setting(clock.name)});
    }
    // Naming a reset lets proofs rest on it, which is for the user to do where hilt would not.
    if (granted_premises(design) == all_premises(design)) {
        for (const Reset& reset : interface.resets) settings.push_back({reset.active_high ? high : low, reset.name});
    }
    const Option* power_up = find_option("power-up");
    if (std::ranges::count(settings, power_up, &Setting::option) == 0) settings.push_back({power_up, "unknown"});
    settings.push_back({find_option("model"), model.string()});
    return settings;
}

}  // namespace

ExitStatus init_command(const Invocation& invocation) {
    const Arguments& arguments = invocation.arguments;
    const fs::path file = arguments.project_file.empty() ? project_file_name : arguments.project_file;
    if (is_taken(file)) {
        throw input_error("would-overwrite"_name, {file.string()},
                          "this file exists, and 'hilt init' overwrites nothing",
                          "edit it, delete it, or name another with --project");
    }
    const Design design = load_design(invocation.project.design);
    const Interface& interface = design.interface;
    const fs::path model =
        invocation.project.model.empty() ? file.parent_path() / model_name(interface.top) : invocation.project.model;
    const std::string text = write_project_file(
        pinned(arguments.settings, invocation.project.design.clocks, design, model), file.parent_path());
    const bool has_model = is_taken(model);
    if (!has_model) write_file(model, model_skeleton(interface));
    write_file(file, text);

    const std::string file_name = printable(file.string());
    const std::string model_file = printable(model.string());
    fmt::print("wrote {} for the module {}; check its clock{} and resets\n", file_name, printable(interface.top),
               interface.clocks.size() > 1 ? "s" : "");
    if (design.power_up == PowerUp::unknown && !design.registers_without_reset.empty()) {
        fmt::print("{} unknown, such as '{}'; see power-up in {}\n",
                   counted(design.registers_without_reset.size(), "register without reset starts",
                           "registers without reset start"),
                   printable(design.registers_without_reset.front()), file_name);
    }
    fmt::print("{} {}\n", has_model ? "kept" : "wrote", model_file);
    fmt::print("next: {}run 'hilt mcdc{}'\n",
               has_model ? "" : fmt::format("give the outputs their expected values in {}, then ", model_file),
               file == project_file_name ? "" : fmt::format(" --project \"{}\"", file_name));
    return ExitStatus::passed;
}

}  // namespace hilt::cli
