#include "host/evidence/views/clock_notes.hpp"

#include <cstdint>
#include <numeric>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/model/design/design.hpp"
#include "host/model/text/terminal.hpp"

namespace hilt {
namespace {

/// As "the periods of fast, slow are as 1 : 2". Empty unless several clocks have one.
std::string ratio_of(const Interface& interface) {
    std::vector<std::string> names;
    std::vector<std::uint64_t> periods;
    std::uint64_t unit = 0;
    for (const Clock& clock : interface.clocks) {
        if (clock.period == 0) continue;
        names.push_back(clock.name);
        periods.push_back(clock.period);
        unit = std::gcd(unit, clock.period);
    }
    if (names.size() < 2) return "";
    for (std::uint64_t& period : periods) period /= unit;
    return fmt::format("the periods of {} are as {}", fmt::join(names, ", "), fmt::join(periods, " : "));
}

}  // namespace

std::string describe(const Clock& clock, const Interface& interface) {
    std::string text = clock.name;
    if (!interface.has_plain_clock()) text += clock.is_toggled ? ", toggled" : ", pulsed";
    text += clock.is_toggled ? ", both edges" : clock.rising ? ", rising edge" : ", falling edge";
    if (clock.period != 0) return fmt::format("{}, period {}, phase {}", text, clock.period, clock.phase);
    return interface.clocks.size() > 1 ? text + ", at any ratio to the others" : text;
}

std::string describe_opening(const Interface& interface) {
    return counted(interface.reset_steps, interface.has_plain_clock() ? "step" : "round");
}

std::vector<std::string> outside_proofs(const Interface& interface) {
    if (interface.clocks.size() < 2) return {};
    return {"metastability", "skew between the bits of a crossing bus"};
}

std::vector<Note> clock_notes(const Report& report) {
    std::vector<Note> notes;
    if (const std::string ratio = ratio_of(report.interface); !ratio.empty())
        notes.push_back({"assumed", ratio + ", with the stated phases, and each is high for half of its period"});
    if (const std::vector<std::string> outside = outside_proofs(report.interface); !outside.empty())
        notes.push_back({"clocks", fmt::format("proofs exclude {}", fmt::join(outside, ", and "))});
    std::set<std::string> names;
    if (report.design) {
        for (const Race& race : report.design->netlist.races) names.insert(race.name);
    }
    if (!names.empty()) {
        notes.push_back({"races",
                         fmt::format("{} may become unknown, such as '{}'; see the warnings",
                                     counted(names.size(), "variable"), *names.begin()),
                         true});
    }
    return notes;
}

}  // namespace hilt
