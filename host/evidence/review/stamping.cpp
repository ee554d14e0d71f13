#include "host/evidence/review/stamping.hpp"

#include <map>

#include <fmt/format.h>

#include "host/evidence/review/waiver_points.hpp"
#include "host/frontend/verilog/read.hpp"
#include "host/model/design/decision_table.hpp"
#include "host/model/text/names.hpp"

namespace hilt {

Stamping stamp_waivers(const fs::path& file, DesignOptions design, const std::set<std::string>& renewals) {
    // None of these has a say in a stamp.
    design.predicates.clear();
    design.only.clear();
    design.exclude.clear();
    const DecisionTable table = read_verilog(design).table;
    const WaiverPoints points(table.points, table.omissions);
    const std::vector<Waiver> waivers = read_waivers(file);

    Stamping done;
    std::map<std::size_t, std::string> stamps;
    std::set<std::string> unused = renewals;
    for (std::size_t i = 0; i < waivers.size(); ++i) {
        const Waiver& waiver = waivers[i];
        const auto [id, missing] = points.locate(waiver);
        const std::string stamp = id ? table.points[*id].stamp : "";
        unused.erase(stamp);
        if (points.is_left_out(waiver)) {
            ++done.left_out;
        } else if (id && waiver.stamp == stamp) {
            ++done.kept;
        } else if (id && (waiver.stamp.empty() || renewals.contains(stamp))) {
            ++(waiver.stamp.empty() ? done.stamped : done.renewed);
            stamps.emplace(i, stamp);
            done.lines.push_back(headline(waiver, waiver.stamp.empty() ? "stamped" : "renewed"));
        } else {
            ++done.stale;
            done.lines.push_back(headline(waiver, "stale waiver"));
            done.lines.push_back("  reason: " + (id ? changed_logic(table.points[*id]) : missing));
        }
    }
    if (!unused.empty()) {
        throw input_error("unknown-stamp"_name, {file.string()},
                          fmt::format("no waiver's decision has the stamp {} now", excerpt(*unused.begin())),
                          "the logic may have changed again; 'hilt waive' without --renew lists what is stale");
    }
    if (!stamps.empty()) write_stamps(file, waivers, stamps);
    return done;
}

}  // namespace hilt
