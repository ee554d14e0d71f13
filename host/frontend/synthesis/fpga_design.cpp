#include "host/frontend/synthesis/fpga_design.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "embedded/fpga_design_v_in.hpp"
#include "hil/core/cache.hpp"
#include "hil/core/clocking.hpp"
#include "hil/core/template.hpp"
#include "hil/core/tools.hpp"
#include "host/frontend/synthesis/stepping.hpp"
#include "host/frontend/synthesis/synthesised.hpp"

namespace hilt {
namespace {

using nlohmann::json;

/// Turns the cells that probes left into a port. Their logic, as gates, shows which signals are constant or equal.
class ProbePort {
public:
    ProbePort(const Design& design, const Wiring& wiring) : keys_(design.table.keys), connect_(wiring, gates_) {
        for (const Probe& probe : design.netlist.probes) executable_.insert(probe.point);
    }

    void add(const Print& print, const json& pins) {
        if (connect_(print.enable) == never) return;
        const std::optional<ProbedPoint> point = probed_point(keys_, print.arguments, connect_);
        if (!point || !executable_.contains(point->id)) return;
        const auto argument = [&](std::size_t i) { return signal(print.arguments.at(i), pins.at("ARGS").at(i)); };
        ProbeWires wires{point->id, signal(print.enable, pins.at("EN").at(0)), argument(64)};
        for (std::size_t i = 0; i < point->conditions; ++i) wires.conditions.push_back(argument(65 + i));
        layout.push_back(std::move(wires));
    }

    ProbeLayout layout;
    json nets = json::array();

private:
    std::uint32_t signal(Lit wire, const json& net) {
        const Lit logic = connect_(wire);
        if (logic.is_constant()) return logic == always ? ProbeWires::always_true : ProbeWires::always_false;
        const auto [entry, is_new] = bits_.try_emplace(logic, static_cast<std::uint32_t>(nets.size()));
        if (is_new) nets.push_back(net);
        return ProbeWires::first_bit + entry->second;
    }

    const ProbeKeys& keys_;
    Aig gates_;
    Connector connect_;
    std::set<PointId> executable_;
    std::map<Lit, std::uint32_t> bits_;
};

/// An FPGA has no tri-state nets inside, and z is as unknown as x.
void make_multiplexer(json& buffer) {
    json& pins = buffer["connections"];
    pins = {
        {"A", std::vector<std::string>(pins["A"].size(), "x")}, {"B", pins["A"]}, {"S", pins["EN"]}, {"Y", pins["Y"]}};
    buffer["type"] = "$mux";
    buffer.erase("port_directions");
}

std::string to_verilog(const json& document) {
    // Synthesis may do as it likes with a register that has no initial value, so each gets the 0 that tests assume.
    constexpr std::string_view script =
        "read_json cells.json; setundef -zero -undriven -params -init; opt_clean -purge; write_verilog -noattr "
        "design.v";
    const std::string cells = document.dump();
    const auto build = [&](const fs::path& folder) {
        write_file(folder / "cells.json", cells);
        const ProcessResult result = run_process(tool_command(Tool::yosys, {"-q", "-p", std::string(script)}, folder));
        if (!result.ok() || !read_file(folder / "design.v").ends_with("endmodule\n"))
            throw tool_error("synthesis-failed"_name, "Yosys failed to write the design for the board",
                             "run 'hilt doctor'", result.output);
        fs::remove(folder / "cells.json");
    };
    const std::string text =
        read_file(cached_build("netlist", {tool_stamp(Tool::yosys), std::string(script), cells}, build) / "design.v");
    // The first line names the build of Yosys, which must not change the image's hash.
    return text.substr(text.find("\nmodule ") + 1);
}

/// The design's inputs with its clock in its place among them.
std::string input_code(const Design& design) {
    const Interface& interface = design.interface;
    const Clocking clocking(interface);
    if (!clocking.clock()) return "inputs_i";
    const std::vector<Port> ports = design.table.packed(true);
    const std::size_t below = std::ranges::find(ports, clocking.clock()->name, &Port::name)->offset;
    std::string code = clocking.level(StepPhase::Kind::edge) ? "clock_i" : "~clock_i";
    if (below > 0) code += fmt::format(", inputs_i[{}:0]", below - 1);
    if (below < interface.input_width())
        code.insert(0, fmt::format("inputs_i[{}:{}], ", interface.input_width() - 1, below));
    return code;
}

}  // namespace

FpgaDesign make_fpga_design(const Design& design, Variant variant) {
    const Synthesised copy(design, variant);
    ProbePort probes(design, copy.wiring);
    auto print = copy.wiring.prints.begin();  // They are in the order of the cells.

    json top = json::parse(read_file(synthesise_to_file(copy.sources))).at("modules").at("hilt__top");
    json& cells = top.at("cells");
    for (auto cell = cells.begin(); cell != cells.end();) {
        if (cell->at("type") == "$tribuf") make_multiplexer(*cell);
        const bool is_probe = cell->at("type") == "$print";
        if (is_probe) probes.add(*print++, cell->at("connections"));
        cell = is_probe ? cells.erase(cell) : std::next(cell);
    }
    top["ports"]["hilt_probes"] = {{"direction", "output"},
                                   {"bits", probes.nets.empty() ? json::array({"0"}) : probes.nets}};

    const Interface& interface = design.interface;
    const auto at_least_one = [](std::size_t width) { return std::max<std::size_t>(width, 1); };
    const std::string verilog =
        render_template(embedded::fpga_design_v_in, {{"netlist", to_verilog({{"modules", {{"hilt__top", top}}}})},
                                                     {"inputs", input_code(design)},
                                                     {"input_width", at_least_one(interface.input_width())},
                                                     {"output_width", at_least_one(interface.output_width())},
                                                     {"probe_width", at_least_one(probes.nets.size())}});
    return {{interface.top, verilog, interface.with_reset(Bits(interface.input_width()), false),
             interface.output_width(), probes.nets.size()},
            std::move(probes.layout)};
}

}  // namespace hilt
