#include "host/model/design/races.hpp"

#include <array>
#include <map>
#include <set>
#include <string_view>

#include <fmt/format.h>

namespace hilt {

std::vector<Diagnostic> race_warnings(const Netlist& netlist) {
    struct Words {
        std::string_view cause;
        std::string_view hint;
    };
    constexpr std::array<Words, 4> words{
        {{"its data can change together with its clock",
          "use a clock enable in place of a derived clock, or change the data on another edge"},
         {"its clock or its asynchronous control can glitch", "drive it from one register, or through a latched gate"},
         {"its data can change as it stops loading", "hold the data until the enable has fallen, or use a flip-flop"},
         {"clocks and asynchronous controls may keep each other changing",
          "break the loop with a synchronous control"}}};
    std::map<std::pair<Place, Race::Kind>, std::set<std::string>> names;
    for (const Race& race : netlist.races) names[{race.place, race.kind}].insert(race.name);
    std::vector<Diagnostic> warnings;
    for (const auto& [where, variables] : names) {
        const auto& [cause, hint] = words.at(static_cast<std::size_t>(where.second));
        const std::size_t others = variables.size() - 1;
        warnings.push_back(
            warning_of("race"_name, where.first,
                       fmt::format("'{}'{} is unknown after a race: {}", *variables.begin(),
                                   others == 0 ? "" : fmt::format(", like {} more here,", others), cause),
                       std::string(hint)));
    }
    return warnings;
}

}  // namespace hilt
