#include "host/frontend/synthesis/fpga_design.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "embedded/fpga_design_v_in.hpp"
#include "hil/core/cache.hpp"
#include "hil/core/clocking.hpp"
#include "hil/core/template.hpp"
#include "hil/core/tools.hpp"
#include "host/frontend/synthesis/clock_enables.hpp"
#include "host/frontend/synthesis/fpga_cells.hpp"
#include "host/frontend/synthesis/module_editor.hpp"
#include "host/frontend/synthesis/print_sampler.hpp"
#include "host/frontend/synthesis/pulses.hpp"
#include "host/frontend/synthesis/synthesised.hpp"

namespace hilt {
namespace {

using nlohmann::json;

/// Turns the cells that probes left into a port. Their logic, as gates, shows which signals are constant or equal.
class ProbePort {
public:
    /// `ticks` says of each root whether it ticks in this step.
    ProbePort(const Design& design, ClockEnables& enables, ModuleEditor& editor, Word ticks)
        : design_(design), enables_(enables), editor_(editor), ticks_(std::move(ticks)) {
        for (const Probe& probe : design.netlist.probes) executable_.insert(probe.point);
    }

    void add(const Print& print, const Cell& cell) {
        if (enables_.anywhere()(print.enable) == never) return;
        const std::optional<ProbedPoint> point = probed_point(design_.table.keys, print.arguments, enables_.anywhere());
        if (!point || !executable_.contains(point->id)) return;
        Word signals{print.enable};
        Word values{value(print.enable, cell.pins.at("EN").front())};
        const auto shown = std::span(cell.pins.at("ARGS")).last(print.arguments.size());
        for (std::size_t i = 64; i <= 64 + point->conditions; ++i) {
            signals.push_back(print.arguments.at(i));
            values.push_back(value(signals.back(), shown[i]));
        }
        if (print.trigger) {
            const auto [root, enable] = enables_.edge_of(cell.pins.at("TRG").front(), cell.flag("TRG_POLARITY"));
            add_wires(point->id, editor_.logic.both(ticks_[root], enable), values);
            return;
        }
        add_wires(point->id, always, values);
        const std::uint64_t key = probe_key(print.arguments, enables_.anywhere());
        for (std::size_t root = 0; root < design_.interface.clocks.size(); ++root) {
            if (std::ranges::binary_search(design_.interface.clocks[root].gate_keys, key))
                add_wires(point->id, ticks_[root], enables_.after_edge(root, signals));
        }
    }

    ProbeLayout layout;
    std::vector<Net> nets;

private:
    Lit value(Lit wire, Net net) {
        const Lit logic = enables_.anywhere()(wire);
        return logic.is_constant() ? logic : editor_.lit_of(first_nets_.try_emplace(logic, net).first->second);
    }

    /// The values are the enable, the outcome, and then the conditions.
    void add_wires(PointId point, Lit when, const Word& values) {
        const Lit enable = editor_.logic.both(when, values.front());
        if (enable == never) return;
        ProbeWires wires{point, signal(enable), signal(values[1])};
        for (std::size_t i = 2; i < values.size(); ++i) wires.conditions.push_back(signal(values[i]));
        layout.push_back(std::move(wires));
    }

    std::uint32_t signal(Lit lit) {
        if (lit.is_constant()) return lit == always ? ProbeWires::always_true : ProbeWires::always_false;
        const auto [entry, is_new] = bits_.try_emplace(lit, static_cast<std::uint32_t>(nets.size()));
        if (is_new) nets.push_back(editor_.net_of(lit));
        return ProbeWires::first_bit + entry->second;
    }

    const Design& design_;
    ClockEnables& enables_;
    ModuleEditor& editor_;
    Word ticks_;
    std::set<PointId> executable_;
    std::map<Lit, Net> first_nets_;
    std::map<Lit, std::uint32_t> bits_;
};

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

/// The top module's inputs, with the level of each clock in its place among them.
std::string input_code(const Design& design) {
    const Interface& interface = design.interface;
    std::vector<std::string> parts;
    auto packed = interface.inputs.begin();
    for (const Port& port : design.table.packed(true)) {
        const auto clock = std::ranges::find(interface.clocks, port.name, &Clock::name);
        if (clock == interface.clocks.end()) {
            parts.push_back(fmt::format("inputs_i[{}+:{}]", (packed++)->offset, port.width));
        } else if (clock->is_toggled) {
            parts.push_back(fmt::format("level{}_q", clock - interface.clocks.begin()));
        } else {
            parts.emplace_back(clock->rising ? "1'b0" : "1'b1");
        }
    }
    return parts.empty() ? "1'b0" : fmt::format("{}", fmt::join(parts.rbegin(), parts.rend(), ", "));
}

std::vector<TemplateData> toggled_levels(const Clocking& clocking) {
    std::vector<TemplateData> levels;
    for (std::size_t root = 0; root < clocking.clocks().size(); ++root) {
        if (clocking.clocks()[root].is_toggled)
            levels.push_back({{"root", root}, {"first", (clocking.first_levels() >> root) & 1U}});
    }
    return levels;
}

/// All but the Verilog and the probes.
DesignModule module_around(const Interface& interface, const Clocking& clocking, ClockEnables& enables) {
    DesignModule module{.top = interface.top,
                        .output_width = interface.output_width(),
                        .rewinds = clocking.toggled() != 0 || clocking.table().size() > 1};
    const Bits zeros(interface.input_width() + (module.rewinds ? 1 : 0));
    module.idle_inputs = enables.quiet_inputs(interface.with_reset(zeros, false));
    module.clocks.resize(std::max<std::size_t>(interface.clocks.size(), 1));
    for (std::size_t root = 0; root < interface.clocks.size(); ++root) {
        const Clock& clock = interface.clocks[root];
        ClockNet& net = module.clocks[root] = {clock.name, enables.place_of(root), clock.rest};
        if (clock.period == 0) continue;
        for (const ClockSet entry : clocking.table()) net.turns.push_back((entry & clock_bit(root)) != 0);
    }
    return module;
}

}  // namespace

FpgaDesign make_fpga_design(const Design& design, Variant variant) {
    const Synthesised copy(design, variant, false);
    const Clocking clocking(design.interface);
    const fs::path file = synthesise_to_file(copy.sources, usual_branches, copy.amendments);
    json top = json::parse(read_file(file)).at("modules").at("hilt__top");
    ModuleEditor editor(top);
    ClockEnables enables(copy, design.table, clocking, editor);
    DesignModule module = module_around(design.interface, clocking, enables);

    Word ticks;
    for (const Net net : editor.add_input("hilt_ticks", module.clocks.size()))
        ticks.push_back(module.clocks[ticks.size()].rest ? editor.lit_of(net) : always);
    ProbePort probes(design, enables, editor, std::move(ticks));
    auto print = copy.wiring.prints.begin();  // They are in the order of the cells.
    for (const Cell& cell : copy.cells.cells) {
        if (cell.type == "$print") probes.add(*print++, cell);
    }
    module.probe_width = probes.nets.size();
    editor.add_output("hilt_probes", probes.nets.empty() ? std::vector<Net>(1) : probes.nets);
    adapt_cells(copy, clocking, enables, editor, top.at("cells"));

    const auto at_least_one = [](std::size_t width) { return std::max<std::size_t>(width, 1); };
    module.verilog =
        render_template(embedded::fpga_design_v_in, {{"netlist", to_verilog({{"modules", {{"hilt__top", top}}}})},
                                                     {"inputs", input_code(design)},
                                                     {"levels", toggled_levels(clocking)},
                                                     {"clock_count", module.clocks.size()},
                                                     {"input_width", at_least_one(module.idle_inputs.width())},
                                                     {"output_width", at_least_one(module.output_width)},
                                                     {"probe_width", at_least_one(module.probe_width)}});
    return {std::move(module), std::move(probes.layout)};
}

}  // namespace hilt
