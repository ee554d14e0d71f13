#include "hil/bitstream/crossings.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

namespace hilt {
namespace {

/// When a change first reaches a pin, counted from the link's edge, and where it began.
struct Arrival {
    double time = 0;
    std::string_view origin;
    double origin_clocked = 0;
};

using Arrivals = std::map<std::string_view, Arrival>;

/// Dijkstra's search, from all the starts at once.
Arrivals earliest_arrivals(const std::vector<Arc>& arcs, Arrivals known) {
    std::multimap<std::string_view, const Arc*> leaving;
    for (const Arc& arc : arcs) leaving.emplace(arc.from, &arc);
    std::set<std::pair<double, std::string_view>> pending;
    for (const auto& [pin, arrival] : known) pending.emplace(arrival.time, pin);
    while (!pending.empty()) {
        const std::string_view pin = pending.extract(pending.begin()).value().second;
        for (auto [entry, end] = leaving.equal_range(pin); entry != end; ++entry) {
            Arrival next = known.at(pin);
            next.time += entry->second->nanoseconds;
            const auto [found, is_new] = known.try_emplace(entry->second->to, next);
            if (!is_new && found->second.time <= next.time) continue;
            found->second = next;
            pending.emplace(next.time, found->first);
        }
    }
    return known;
}

/// The pins that the buffers with this prefix clock. A flip-flop on the link's clock feeds each buffer, and nextpnr
/// has that clock reach all of them at once.
Arrivals clocked_through(const Delays& delays, std::string_view prefix) {
    Arrivals buffers;
    for (const Arc& wire : delays.paths) {
        if (!wire.to.starts_with(prefix) || !wire.to.ends_with("_buffer_u/USER_SIGNAL_TO_GLOBAL_BUFFER")) continue;
        const auto launch = std::ranges::find(delays.launches, wire.from, &Arc::to);
        if (launch != delays.launches.end()) buffers[wire.to].time = launch->nanoseconds + wire.nanoseconds;
    }
    return earliest_arrivals(delays.paths, std::move(buffers));
}

void add_outputs(const Delays& delays, const Arrivals& clocks, double later, Arrivals& starts) {
    for (const Arc& launch : delays.launches) {
        const auto clock = clocks.find(launch.from);
        if (clock == clocks.end()) continue;
        const double clocked = clock->second.time + later;
        starts[launch.to] = {clocked + launch.nanoseconds, launch.to, clocked};
    }
}

/// The delays do not say which set or reset is asynchronous, so each is taken to act at once.
std::vector<Arc> with_resets(const Delays& delays, const Arrivals& clocks) {
    std::vector<Arc> arcs = delays.paths;
    for (const Arc& hold : delays.holds) {
        if (hold.to.ends_with("/SR") && clocks.contains(hold.from))
            arcs.push_back({hold.to, hold.to.substr(0, hold.to.size() - 2) + "O"});
    }
    return arcs;
}

}  // namespace

ClockCrossings check_crossings(const Delays& delays, double link_ns) {
    const Arrivals launch = clocked_through(delays, "launch");
    const Arrivals design = clocked_through(delays, "design");
    ClockCrossings crossings;
    for (const Arrivals* clocks : {&launch, &design}) {
        for (const auto& [pin, arrival] : *clocks) crossings.lateness = std::max(crossings.lateness, arrival.time);
    }

    Arrivals starts;
    add_outputs(delays, design, 0, starts);
    add_outputs(delays, launch, link_ns, starts);
    const std::vector<Arc> arcs = with_resets(delays, design);
    const Arrivals data = earliest_arrivals(arcs, std::move(starts));
    for (const Arc& hold : delays.holds) {
        const auto clock = design.find(hold.from);
        const auto change = data.find(hold.to);
        if (clock == design.end() || change == data.end()) continue;
        const auto& [time, origin, origin_clocked] = change->second;
        const double slack = time - clock->second.time - hold.nanoseconds;
        if (!crossings.worst || slack < crossings.worst->slack)
            crossings.worst = {std::string(origin), hold.to, clock->second.time - origin_clocked, slack};
    }
    return crossings;
}

}  // namespace hilt
