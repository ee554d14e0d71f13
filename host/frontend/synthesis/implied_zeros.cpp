#include "host/frontend/synthesis/implied_zeros.hpp"

#include <algorithm>
#include <istream>
#include <map>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "host/frontend/synthesis/rtlil.hpp"

namespace hilt {

// Yosys ties undriven bits with buffers, after all its other cells and in the order of the declarations. So the one for
// the wrapper's first variable tells them from the design's own constants.
void untie_undriven_bits(std::istream& from, std::ostream& to, const Copy& copy) {
    bool is_among_ties = false;
    for (std::string line; rtlil::read_line(from, line);) {
        to << line << '\n';
        if (!line.starts_with("cell $buf ")) continue;
        std::map<std::string, std::string> values;  // Of its parameter and its pins.
        std::vector<std::string> lines = rtlil::read_body(from);
        for (std::string_view own : lines) {
            rtlil::take_word(own);
            const std::string name(rtlil::take_word(own));
            values[name] = own;
        }
        std::string_view target = values["\\Y"];
        if (target.starts_with('{')) rtlil::take_word(target);
        const std::string name(rtlil::take_word(target).substr(1));
        is_among_ties = is_among_ties || name == "hilt_undriven";
        if (is_among_ties && copy.has_written_first_value(name) == false) {
            std::ranges::replace_if(
                lines, [](const std::string& own) { return own.starts_with("connect \\A "); },
                "connect \\A " + values["\\WIDTH"] + "'x");
        }
        for (const std::string& own : lines) to << own << '\n';
    }
}

Cells without_implied_zeros(Cells cells, const Copy& copy) {
    // A net may have several names, and Yosys puts its initial value on any of them.
    std::map<Net, bool> nets;
    for (const Wire& wire : cells.wires) {
        const std::optional<bool> written = copy.has_written_first_value(wire.name);
        for (const Net net : written ? wire.nets : std::vector<Net>()) nets[net] = nets[net] || *written;
    }
    for (Wire& wire : cells.wires) {
        for (std::size_t i = 0; i < std::min(wire.nets.size(), wire.initial.size()); ++i) {
            const auto found = nets.find(wire.nets[i]);
            if (found != nets.end() && !found->second) wire.initial[wire.initial.size() - 1 - i] = 'x';
        }
    }
    for (Cell& cell : cells.cells) {
        if (cell.type == "$mem_v2" && copy.has_written_first_value(cell.name) == false) cell.parameters["INIT"] = "";
    }
    return cells;
}

}  // namespace hilt
