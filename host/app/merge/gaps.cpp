#include "host/app/merge/gaps.hpp"

#include <algorithm>
#include <map>

#include "host/evidence/report/gaps.hpp"
#include "host/model/vectors/value.hpp"

namespace hilt {
namespace {

Bits outputs_checked_in(const Json& unchecked, const Interface& interface) {
    std::map<std::string, std::string> listed;
    for (const Json& entry : unchecked) listed.emplace(entry.at("port"), entry.at("bits"));
    Bits checked = Bits::ones(interface.output_width());
    for (const Port& port : interface.outputs) {
        if (const auto found = listed.find(port.name); found != listed.end())
            checked.assign(port.offset, ~vectors::parse_value(found->second, {port.name, port.width}, {}).value);
    }
    return checked;
}

}  // namespace

void unite_gaps(std::span<const StoredRun> runs, Report& report) {
    std::map<Place, std::string> unrun;
    for (const StoredRun& run : runs) {
        const Json& json = run.report;
        if (json.contains("unchecked_outputs"))
            add_checked_outputs(report, outputs_checked_in(json["unchecked_outputs"], report.interface));
        if (json.contains("assertions")) {
            for (const Json& entry : json["assertions"]) unrun.emplace(place_in(entry), entry.at("text"));
        } else {
            for (const auto& [place, text] : report.omissions.assertions) unrun.emplace(place, text);
        }
        report.cut_short.merge(json.value("cut_short", std::set<std::string>()));
        if (const Json& search = json.at("search"); !search.is_null() && search.at("end") != "finished")
            report.cut_short.insert(search["end"] == "time-out" ? cuts::tests : cuts::tests_by_user);
    }
    // A merge makes certificates of its own.
    report.cut_short.erase(cuts::certificates);
    report.omissions.assertions.clear();
    for (const auto& [place, text] : unrun) report.omissions.assertions.push_back({place, text});
}

bool has_early_waivers(const Bundle& bundle) {
    if (!bundle.find("waivers")) return false;
    const Json listed = parse_json(read_text(bundle.folder / "report.json")).value("waivers", Json::array());
    return std::ranges::any_of(listed, [](const Json& entry) { return !entry.contains("stamp"); });
}

}  // namespace hilt
