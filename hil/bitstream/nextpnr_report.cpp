#include "hil/bitstream/nextpnr_report.hpp"

#include <sstream>

#include <nlohmann/json.hpp>

#include "hil/core/error.hpp"

namespace hilt {

std::optional<Usage> usage_in(std::string_view log, std::string_view kind) {
    const std::string label = " " + std::string(kind) + ":";
    const std::size_t start = log.find(label, log.find("Device utilisation"));
    if (start == std::string_view::npos) return std::nullopt;
    std::istringstream figures{std::string(log.substr(start + label.size(), 40))};
    Usage usage;
    char slash = 0;
    if (figures >> usage.used >> slash >> usage.available) return usage;
    return std::nullopt;
}

std::vector<TimedPath> paths_in(const std::string& report) {
    std::vector<TimedPath> paths;
    try {
        const nlohmann::json document = nlohmann::json::parse(report);
        for (const nlohmann::json& entry : document.at("critical_paths")) {
            TimedPath path{entry.at("from"), entry.at("to")};
            for (const nlohmann::json& leg : entry.at("path")) path.nanoseconds += leg.at("delay").get<double>();
            if (path.from != "<async>" && path.to != "<async>") paths.push_back(path);
        }
    } catch (const nlohmann::json::exception& error) {
        throw tool_error("bad-tool-output"_name, "cannot read nextpnr's timing report",
                         "use nextpnr-ice40 0.4 or later", error.what());
    }
    return paths;
}

}  // namespace hilt
