#include "hil/bitstream/clock_placement.hpp"

#include <sstream>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "hil/core/error.hpp"

namespace hilt {
namespace {

/// A logic cell whose output reaches a buffer's tile, such as `X16/Y0/gb`, by no wire but a neighbour's.
std::string cell_beside(const std::string& buffer) {
    int x = 0;
    int y = 0;
    (std::istringstream(buffer).ignore(1) >> x).ignore(2) >> y;
    if (x == 0) return fmt::format("X1/Y{}/lc0", y);
    if (y != 0 && x > y) return fmt::format("X{}/Y{}/lc0", x - 1, y);
    // At the top and the bottom it lies aslant, since an UltraPlus has block RAM straight inwards.
    return fmt::format("X{}/Y{}/lc0", x + 1, y == 0 ? 1 : y - 1);
}

void pin_buffers(nlohmann::json& cells, const nlohmann::json& placed) {
    for (const auto& [name, buffer] : cells.items()) {
        if (!name.starts_with("design") || buffer.at("type") != "SB_GB") continue;
        const std::string place = placed.at(name).at("attributes").at("NEXTPNR_BEL");
        buffer["attributes"]["BEL"] = place;
        const nlohmann::json& net = buffer.at("connections").at("USER_SIGNAL_TO_GLOBAL_BUFFER");
        for (nlohmann::json& cell : cells) {
            if (cell.at("connections").value("Q", nlohmann::json()) == net)
                cell["attributes"]["BEL"] = cell_beside(place);
        }
    }
}

}  // namespace

std::string with_clocks_pinned(const std::string& netlist, const std::string& placed) {
    try {
        nlohmann::json document = nlohmann::json::parse(netlist);
        pin_buffers(document.at("modules").at("hilt_top").at("cells"),
                    nlohmann::json::parse(placed).at("modules").front().at("cells"));
        return document.dump();
    } catch (const nlohmann::json::exception& error) {
        throw tool_error("bad-tool-output"_name, "cannot read nextpnr's placement", "use nextpnr-ice40 0.4",
                         error.what());
    }
}

}  // namespace hilt
