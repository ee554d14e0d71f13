#include "host/evidence/bundle/inputs.hpp"

#include <algorithm>
#include <sstream>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "hil/core/cache.hpp"
#include "host/evidence/bundle/bundle.hpp"

namespace hilt {
namespace {

/// What `#include "NAME"` names, where that lies beside the file.
std::vector<fs::path> local_headers(const fs::path& file, const std::string& text) {
    std::vector<fs::path> headers;
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
        std::erase_if(line, [in_name = false](char c) mutable {
            in_name = in_name || c == '"';
            return !in_name && (c == ' ' || c == '\t');
        });
        constexpr std::string_view opening = "#include\"";
        if (!line.starts_with(opening)) continue;
        const fs::path header =
            file.parent_path() / line.substr(opening.size(), line.find('"', opening.size()) - opening.size());
        if (std::error_code ignored; fs::is_regular_file(header, ignored)) headers.push_back(header);
    }
    return headers;
}

/// The sources by the names that the front end gave them, without a monitor that nothing assumed can read.
std::vector<std::string> hashed_sources(const Design& design, const DesignOptions& options) {
    std::vector<std::string> files = design.table.files;
    std::erase_if(files, [&](const std::string& file) {
        std::error_code ignored;
        return fs::equivalent(file, options.monitor, ignored);
    });
    if (!design.assumptions.empty() && !options.monitor.empty()) files.push_back(options.monitor.string());
    return files;
}

}  // namespace

std::string design_hash(const Design& design, const DesignOptions& options) {
    std::vector<std::string> parts = hashed_sources(design, options);
    for (std::string& part : parts) part = sha256_of_file(part);
    for (const SourceText& source : options.texts) parts.push_back(sha256(source.text));
    std::vector<std::string> settings;
    settings.reserve(design.table.points.size());
    for (const std::string& define : options.defines) settings.push_back("define " + define);
    for (const std::string& parameter : options.parameters) settings.push_back("parameter " + parameter);
    for (const Assumption& assumption : design.assumptions) settings.push_back("assume " + design.text_of(assumption));
    for (const std::string& module : options.black_boxes) settings.push_back("black box " + module);
    for (const std::string& pattern : options.zero_patterns) settings.push_back("zero " + pattern);
    if (design.power_up == PowerUp::unknown && design.sources.instrumented->implies_first_values())
        settings.emplace_back("two-state variables start unknown");
    const Interface& interface = design.interface;
    for (const Clock& clock : interface.clocks) {
        settings.push_back("clock " + clock.name);
        if (clock.is_toggled) settings.push_back("toggled " + clock.name);
        if (clock.period != 0)
            settings.push_back(fmt::format("period {} {} {}", clock.period, clock.phase, clock.name));
    }
    // Coverage that was counted without regard to races must not be merged with that which was.
    if (!design.has_first_rules && !design.netlist.races.empty()) settings.emplace_back("races are unknown");
    for (const Reset& reset : interface.resets)
        settings.push_back(fmt::format("reset {} {}", reset.active_high, reset.name));
    // The order of the points follows the paths of the files, which are others in a bundle.
    for (const Point& point : design.table.points) settings.push_back("point " + point.id);
    std::ranges::sort(settings);
    for (const std::string& setting : settings) parts.push_back(sha256(setting));
    return sha256(fmt::format("{} {} {} {}", interface.top, interface.opening_steps(),
                              static_cast<int>(design.power_up), fmt::join(parts, " ")));
}

Provenance provenance_of(const Design& design, const DesignOptions& options) {
    Provenance provenance{options, design_hash(design, options)};
    if (options.folder.empty()) provenance.design.folder = fs::current_path();
    for (const std::string& file : design.table.files) keep_input(provenance, "source", file);
    if (!options.monitor.empty()) keep_input(provenance, "source", options.monitor);
    return provenance;
}

void keep_input(Provenance& provenance, const std::string& role, const fs::path& file) {
    for (std::vector<fs::path> pending{file}; !pending.empty();) {
        const fs::path name = pending.back();
        pending.pop_back();
        const fs::path path = place_among_inputs(name);
        const auto is_same = [&](const InputFile& input) { return input.role == role && input.path == path; };
        if (std::ranges::any_of(provenance.inputs, is_same)) continue;
        std::string bytes = read_file(name);
        if (role == "model") std::ranges::copy(local_headers(name, bytes), std::back_inserter(pending));
        provenance.inputs.push_back({role, name.string(), path, sha256(bytes), std::move(bytes)});
    }
}

void note_input(Provenance& provenance, const std::string& role, const fs::path& file) {
    provenance.inputs.push_back({role, file.string(), place_among_inputs(file), sha256_of_file(file)});
}

fs::path place_among_inputs(const fs::path& path) {
    std::error_code ignored;
    if (fs::is_directory(path, ignored)) return fs::canonical(path);
    // A link to a file keeps its own name, since that is what an include or a library folder finds it by.
    return fs::weakly_canonical(fs::absolute(path).parent_path(), ignored) / path.filename();
}

}  // namespace hilt
