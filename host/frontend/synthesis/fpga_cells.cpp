#include "host/frontend/synthesis/fpga_cells.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace hilt {
namespace {

class CellAdapter {
public:
    CellAdapter(const Synthesised& copy, const Clocking& clocking, const ClockEnables& enables, ModuleEditor& editor)
        : wiring_(copy.wiring),
          clocking_(clocking),
          enables_(enables),
          editor_(editor),
          clocks_(editor.add_input("hilt_clocks", std::max<std::size_t>(clocking.clocks().size(), 1))) {
        for (const Wire& wire : copy.cells.wires) {
            for (std::size_t i = 0; i < std::min(wire.nets.size(), wire.initial.size()); ++i) {
                if (wire.initial[wire.initial.size() - 1 - i] == '1') starting_high_.insert(wire.nets[i]);
            }
        }
    }

    void clock_flip_flops(const Cell& cell, nlohmann::json& entry) {
        const auto [root, enable] = edge_of(cell);
        entry["connections"]["CLK"][0] = clocks_[root];
        entry["parameters"]["CLK_POLARITY"] = 1;
        if (enable == always && !cell.pins.contains("EN")) return;
        entry["type"] = "$dffe";
        entry["parameters"]["EN_POLARITY"] = 1;
        entry.erase("port_directions");
        entry["connections"]["EN"][0] = spelled(editor_.net_of(enable));
    }

    /// Each bit becomes a flip-flop with a set or a reset of its own.
    void replace_load(const Cell& cell) {
        const auto [root, enable] = edge_of(cell);
        const Lit load = control(cell, "ALOAD");
        const std::vector<Net>& outputs = cell.pins.at("Q");
        for (std::size_t i = 0; i < outputs.size(); ++i) {
            const auto [forces, value] = enables_.forcing_of(outputs[i]);
            editor_.add_gate(fmt::format("$_DFFE_PP{:d}P_", value),
                             {{"C", clocks_[root]},
                              {"E", editor_.net_of(forces == load ? enable : editor_.logic.both(enable, !load))},
                              {"R", editor_.net_of(forces)},
                              {"D", cell.pins.at("D")[i]},
                              {"Q", outputs[i]}});
        }
    }

    void clock_memory(const Cell& cell, nlohmann::json& entry) {
        const std::vector<Net>& pins = cell.pins.at("WR_CLK");
        if (pins.empty()) return;
        const std::size_t width = cell.number("WIDTH");
        std::optional<std::size_t> writer;
        for (std::size_t port = 0; port < pins.size(); ++port) {
            const auto [root, enable] = enables_.edge_of(pins[port], cell.flag("WR_CLK_POLARITY", port));
            if (enable != never && writer.value_or(root) != root) throw two_writers(cell, *writer, root);
            if (enable != never) writer = root;
            for (std::size_t i = port * width; i < (port + 1) * width; ++i) {
                const Lit writes = editor_.logic.both(enable, editor_.lit_of(cell.pins.at("WR_EN")[i]));
                entry["connections"]["WR_EN"][i] = spelled(editor_.net_of(writes));
            }
        }
        entry["connections"]["WR_CLK"] = std::vector(pins.size(), clocks_[writer.value_or(0)]);
        entry["parameters"]["WR_CLK_POLARITY"] = std::string(pins.size(), '1');
    }

    /// Only a tick can close the latch, so a flip-flop that takes its value in every tick has what it then holds. That
    /// of a pulsed clock is open whenever it is read.
    void replace_latch(const Cell& cell, std::size_t root) {
        const bool is_toggled = clocking_.clocks()[root].is_toggled;
        const Net open = is_toggled ? editor_.net_of(control(cell, "EN")) : 1;
        const std::vector<Net>& outputs = cell.pins.at("Q");
        for (std::size_t i = 0; i < outputs.size(); ++i) {
            const Net held =
                is_toggled ? editor_.add_flip_flop(clocks_[root], outputs[i], starting_high_.contains(outputs[i])) : 0;
            editor_.add_gate("$_MUX_", {{"A", held}, {"B", cell.pins.at("D")[i]}, {"S", open}, {"Y", outputs[i]}});
        }
    }

private:
    Lit control(const Cell& cell, const std::string& pin) {
        return editor_.lit_of(cell.pins.at(pin).front()).is(cell.flag(pin + "_POLARITY"));
    }

    /// With the flip-flop's own enable.
    ClockEnables::Edge edge_of(const Cell& cell) {
        ClockEnables::Edge edge = enables_.edge_of(cell.pins.at("CLK").front(), cell.flag("CLK_POLARITY"));
        if (cell.pins.contains("EN")) edge.enable = editor_.logic.both(edge.enable, control(cell, "EN"));
        return edge;
    }

    [[nodiscard]] Error two_writers(const Cell& memory, std::size_t first, std::size_t second) const {
        return input_error("board-memory-clocks"_name, wiring_.place(memory),
                           fmt::format("on a board one clock must write a memory, and '{}' and '{}' write this one",
                                       clocking_.clocks()[first].name, clocking_.clocks()[second].name),
                           "give each clock a memory of its own, or join the two clocks in a module around the design");
    }

    const Wiring& wiring_;
    const Clocking& clocking_;
    const ClockEnables& enables_;
    ModuleEditor& editor_;
    std::vector<Net> clocks_;
    std::set<Net> starting_high_;
};

/// An FPGA has no tri-state nets inside, and z is as unknown as x.
void make_multiplexer(nlohmann::json& buffer) {
    nlohmann::json& pins = buffer["connections"];
    pins = {
        {"A", std::vector<std::string>(pins["A"].size(), "x")}, {"B", pins["A"]}, {"S", pins["EN"]}, {"Y", pins["Y"]}};
    buffer["type"] = "$mux";
    buffer.erase("port_directions");
}

}  // namespace

void adapt_cells(const Synthesised& copy, const Clocking& clocking, const ClockEnables& enables, ModuleEditor& editor,
                 nlohmann::json& cells) {
    CellAdapter adapter(copy, clocking, enables, editor);
    for (const Cell& cell : copy.cells.cells) {
        nlohmann::json& entry = cells.at(cell.name);
        if (cell.type == "$tribuf") make_multiplexer(entry);
        if (cell.type == "$mem_v2") adapter.clock_memory(cell, entry);
        if (cell.type == "$dff" || cell.type == "$dffe") adapter.clock_flip_flops(cell, entry);
        const bool has_load = cell.pins.contains("AD");
        if (has_load) adapter.replace_load(cell);
        const std::optional<std::size_t> root = enables.root_of(cell);
        if (root) adapter.replace_latch(cell, *root);
        if (has_load || root || cell.type == "$print") cells.erase(cell.name);
    }
}

}  // namespace hilt
