#include "host/evidence/review/review.hpp"

#include <fmt/format.h>

#include "host/evidence/bundle/inputs.hpp"
#include "host/evidence/review/tracing.hpp"
#include "host/evidence/review/waiving.hpp"

namespace hilt {
namespace {

/// Leaves the report one input with this role, or none, and returns it if it came from the merged runs.
std::optional<InputFile> inherit(Report& report, const Provenance& named, const std::string& role) {
    std::vector<InputFile>& inputs = report.provenance.inputs;
    const auto own = std::ranges::find(named.inputs, role, &InputFile::role);
    std::optional<InputFile> inherited;
    for (const InputFile& input : inputs) {
        if (input.role != role || own != named.inputs.end()) continue;
        if (inherited && inherited->sha256 != input.sha256) {
            throw input_error("runs-differ"_name, {}, fmt::format("these results were made with different {}", role),
                              fmt::format("name the file that holds now with --{}", role));
        }
        if (!inherited || input.name < inherited->name) inherited = input;
    }
    std::erase_if(inputs, [&](const InputFile& input) { return input.role == role; });
    if (inherited) inputs.push_back(*inherited);
    if (own != named.inputs.end()) inputs.push_back(*own);
    return inherited;
}

}  // namespace

Review::Review(const fs::path& requirements, const fs::path& waivers) {
    if (!requirements.empty()) {
        keep_input(files_, "requirements", requirements);
        requirements_ = read_requirements(requirements);
    }
    if (!waivers.empty()) {
        keep_input(files_, "waivers", waivers);
        waivers_ = read_waivers(waivers);
    }
}

void Review::apply(Report& report) const {
    const std::optional<InputFile> requirements = inherit(report, files_, "requirements");
    trace_requirements(report, requirements ? read_requirements(requirements->path) : requirements_);

    std::optional<std::vector<Waiver>> waivers = waivers_;
    Unstamped unstamped = Unstamped::shown;
    if (const std::optional<InputFile> file = inherit(report, files_, "waivers")) {
        for (Waiver& waiver : waivers.emplace(read_waivers(file->path))) waiver.place.file = file->name;
        if (report.has_early_waivers) unstamped = Unstamped::as_recorded;
    }
    if (waivers) apply_waivers(report, *waivers, unstamped);
}

}  // namespace hilt
