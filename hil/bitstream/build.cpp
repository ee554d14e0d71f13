// The iCE40 flow: Yosys, nextpnr and icepack.

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "hil/bitstream/built_image.hpp"
#include "hil/bitstream/clock_placement.hpp"
#include "hil/bitstream/crossings.hpp"
#include "hil/bitstream/image.hpp"
#include "hil/bitstream/link_kind.hpp"
#include "hil/bitstream/nextpnr_report.hpp"
#include "hil/bitstream/sdf.hpp"
#include "hil/bitstream/sources.hpp"
#include "hil/bitstream/timing.hpp"
#include "hil/bitstream/toolchain.hpp"
#include "hil/core/cache.hpp"

namespace hilt {
namespace {

constexpr int placer_seeds = 6;
/// nextpnr's router never gives up on a netlist that it cannot route.
constexpr Deadline::Seconds routing_limit(900);

std::string how_to_shrink(const ImagePlan& plan) {
    return fmt::format("{}use a board with a larger FPGA, or test a part of the design with --top",
                       plan.probe_width > 0 ? "leave out --probes, " : "");
}

void synthesise(const ImagePlan& plan, const fs::path& folder) {
    const ProcessResult result = run_tool(Tool::yosys, {"-q", "-s", "synth.ys"}, folder);
    if (result.ok()) return;
    throw tool_error(
        "synthesis-failed"_name, fmt::format("Yosys could not synthesise '{}' for the {}", plan.top, plan.board.title),
        "run 'hilt doctor'; if the tools are in order, try a part of the design with --top", last_lines(result.output));
}

void check_fit(const ImagePlan& plan, const std::string& log, std::string_view kind, std::string_view noun) {
    const auto usage = usage_in(log, kind);
    if (!usage || usage->used <= usage->available) return;
    throw input_error("does-not-fit"_name, {},
                      fmt::format("'{}' does not fit the {}: with the harness it needs {} {}, and the FPGA has {}",
                                  plan.top, plan.board.title, usage->used, noun, usage->available),
                      how_to_shrink(plan));
}

[[noreturn]] void explain_failure(const ImagePlan& plan, const ProcessResult& result) {
    check_fit(plan, result.output, "ICESTORM_LC", "logic cells");
    check_fit(plan, result.output, "ICESTORM_RAM", "block RAMs");
    const auto says = [&](std::string_view text) { return result.output.find(text) != std::string::npos; };
    const auto cells = usage_in(result.output, "ICESTORM_LC");
    if (cells &&
        (result.expired || says("legal placement") || says("to place") || says("to route") || says("expand region"))) {
        throw input_error("does-not-fit"_name, {},
                          fmt::format("'{}' does not fit the {}: nextpnr cannot place and route its {} logic cells, "
                                      "harness included, in the FPGA's {}",
                                      plan.top, plan.board.title, cells->used, cells->available),
                          how_to_shrink(plan), last_lines(result.output));
    }
    if (plan.board.usb.kind != LinkKind::uart && says("global buffer")) {
        const bool is_fx2 = plan.board.usb.kind == LinkKind::fx2;
        throw input_error(
            "bad-clock-pin"_name, {},
            fmt::format("the FIFO's clock is on pin {} of the {}, which has no global buffer of its own",
                        is_fx2 ? plan.board.pins.clock : plan.board.pins.fifo.at("clkout_i"), plan.board.title),
            fmt::format("wire it to a GBIN pin, and give that as {} in [pins]", is_fx2 ? "clock" : "clkout"),
            last_lines(result.output));
    }
    if (says("package") || says("PLL")) {
        throw input_error("bad-pins"_name, {},
                          fmt::format("nextpnr refuses the package or the pins of the {}", plan.board.title),
                          "check package, [pins] and clock_is_pll_pad in the board's file", last_lines(result.output));
    }
    throw tool_error("tool-failed"_name, "nextpnr-ice40 failed",
                     "export the sources with 'hilt board build' to see its whole log", last_lines(result.output));
}

std::vector<std::string> router_arguments(const Board& board) {
    return {"--" + board.fpga.device,
            "--package",
            board.fpga.package,
            "--json",
            "netlist.json",
            "--pcf",
            "hilt.pcf",
            "--asc",
            "hilt.asc",
            "--report",
            "report.json",
            "--sdf",
            "delays.sdf",
            "--ignore-loops",
            "--timing-allow-fail"};
}

struct Placement {
    Timing timing;
    ClockCrossings crossings;
};

Placement placement_in(const ImagePlan& plan, const fs::path& folder) {
    const ClockCrossings crossings =
        check_crossings(delays_in(read_file(folder / "delays.sdf")), 1e9 / plan.board.link_hz);
    return {Timing(plan.board, paths_in(read_file(folder / "report.json")), read_count(folder / "asynchronous.txt") > 0,
                   crossings.lateness),
            crossings};
}

Placement place_and_route(const ImagePlan& plan, const fs::path& folder, int seed) {
    std::vector<std::string> arguments = router_arguments(plan.board);
    arguments.insert(arguments.end(), {"--seed", std::to_string(seed)});
    if (plan.clock_count > 1) arguments.insert(arguments.end(), {"--write", "placed.json"});
    const ProcessResult result = run_tool(Tool::nextpnr, arguments, folder, Deadline(routing_limit));
    if (!result.ok()) explain_failure(plan, result);
    write_file(folder / "nextpnr.log", result.output);
    return placement_in(plan, folder);
}

Error design_too_slow(const ImagePlan& plan, const Timing& timing) {
    // Another divider gives another placement, so the advice leaves a tenth to spare.
    const double divider = std::ceil(static_cast<double>(timing.least_divider()) * 1.1);
    // Rounded up, since the clock is the fastest one not above what is asked for.
    const double kilohertz = std::ceil(plan.board.link_hz / divider / 1e3);
    return input_error(
        "timing-not-met"_name, {},
        fmt::format("'{}' does not meet timing at {:.4g} MHz on the {}: its paths allow {:.3g} MHz", plan.top,
                    plan.frequency / 1e6, plan.board.title, timing.design_fmax(plan.divider) / 1e6),
        fmt::format("set --frequency to {:g}MHz or less{}", kilohertz / 1e3,
                    plan.probe_width > 0 ? ", or leave out --probes" : ""),
        timing.table(plan.divider));
}

Error harness_too_slow(const ImagePlan& plan, const Timing& best) {
    const Board& board = plan.board;
    const bool is_bus = best.bus_fmax() < bus_hz(board.usb.kind);
    const std::string slower = is_bus ? "give the board a UART link"
                                      : fmt::format("lower link_mhz{} in a copy of the board's file",
                                                    board.usb.kind == LinkKind::uart ? " and baud" : "");
    return input_error("harness-too-slow"_name, {},
                       fmt::format("the harness around '{}' does not meet timing on the {}: the {} needs {:g} MHz, "
                                   "and the best of {} placements allows {:.1f} MHz",
                                   plan.top, board.title, is_bus ? "FIFO's bus" : "link",
                                   (is_bus ? bus_hz(board.usb.kind) : board.link_hz) / 1e6, placer_seeds,
                                   (is_bus ? best.bus_fmax() : best.link_fmax()) / 1e6),
                       fmt::format("{}use a board with a faster FPGA, or {}",
                                   plan.probe_width > 0 ? "leave out --probes, " : "", slower),
                       best.table(plan.divider));
}

Error hold_not_met(const ImagePlan& plan, const HoldPath& best) {
    return input_error(
        "hold-not-met"_name, {},
        fmt::format("'{}' does not meet a hold time between two clocks on the {}: the best of {} "
                    "placements leaves {:.2f} ns, and it needs {:g} ns",
                    plan.top, plan.board.title, placer_seeds, best.slack, hold_margin),
        "no frequency cures this, but another --frequency gives other placements; or " + how_to_shrink(plan),
        fmt::format("from {}\nto   {}, which is clocked {:.2f} ns later", best.from, best.to, best.skew));
}

/// A design that is too slow stays so. But the harness is near enough to its limit for a seed to matter, and so is the
/// skew between clocks.
void close_timing(const ImagePlan& plan, const fs::path& folder) {
    std::optional<Timing> best;
    std::optional<HoldPath> best_hold;
    for (int seed = 1; seed <= placer_seeds; ++seed) {
        const auto [timing, crossings] = place_and_route(plan, folder, seed);
        if (timing.least_divider() > plan.divider) throw design_too_slow(plan, timing);
        if (!crossings.meets_hold()) {
            // Pinning lengthens paths of the link's clock, so it waits until it is needed.
            if (!best_hold && plan.clock_count > 1) {
                write_file(folder / "netlist.json",
                           with_clocks_pinned(read_file(folder / "netlist.json"), read_file(folder / "placed.json")));
            }
            if (!best_hold || crossings.worst->slack > best_hold->slack) best_hold = crossings.worst;
            continue;
        }
        if (timing.harness_share() >= 1) return;
        if (!best || timing.harness_share() > best->harness_share()) best = timing;
    }
    throw best ? harness_too_slow(plan, *best) : hold_not_met(plan, best_hold.value());
}

void build_into(const ImagePlan& plan, const fs::path& folder) {
    export_image(plan, folder);
    synthesise(plan, folder);
    close_timing(plan, folder);
    const ProcessResult packed = run_tool(Tool::icepack, {"hilt.asc", std::string(bitstream_name)}, folder);
    if (!packed.ok()) {
        throw tool_error("tool-failed"_name, "icepack failed",
                         "install fpga-icestorm and nextpnr-ice40 from the same release", last_lines(packed.output));
    }
    // These are megabytes, and nothing reads them again.
    for (const char* name : {"netlist.json", "placed.json", "hilt.asc"}) fs::remove(folder / name);
    write_manifest(plan, folder);
}

}  // namespace

Image build_image(const ImagePlan& plan) {
    if (!plan.board.is_ice40()) {
        throw input_error("no-toolchain"_name, {},
                          fmt::format("hilt builds bitstreams only for iCE40 FPGAs, and the {} has an FPGA of the "
                                      "{} family",
                                      plan.board.title, to_text(plan.board.fpga.family)),
                          "export the sources with 'hilt board build', run the script among them, and give the result "
                          "with --bitstream");
    }
    std::vector<std::string> key = router_arguments(plan.board);
    for (const Tool tool : {Tool::yosys, Tool::nextpnr, Tool::icepack}) key.push_back(tool_stamp(tool));
    key.insert(key.end(), {hilt_version(), SourceSet{plan.files}.digest(), SourceSet{flow_files(plan)}.digest()});
    const fs::path folder = cached_build(image_cache_kind, key, [&](const fs::path& into) { build_into(plan, into); });

    const std::string log = read_file(folder / "nextpnr.log");
    const Usage cells = usage_in(log, "ICESTORM_LC").value_or(Usage());
    const Usage rams = usage_in(log, "ICESTORM_RAM").value_or(Usage());
    const auto [timing, crossings] = placement_in(plan, folder);
    Image image{
        folder / bitstream_name,         cells.used, cells.available, rams.used, rams.available, timing.link_fmax(),
        timing.design_fmax(plan.divider)};
    image.bus_fmax = timing.bus_fmax();
    if (crossings.worst) image.hold_slack = crossings.worst->slack;
    if (const std::size_t latches = read_count(folder / "latches.txt"); latches > 0) {
        image.warnings.push_back(
            warning_of("untimed-latches"_name, {},
                       fmt::format("the {} latch bit{} of '{}' became LUT loops, and paths through those are not timed",
                                   latches, latches == 1 ? "" : "s", plan.top),
                       "if the board differs from simulation, suspect a glitch on a latch's enable, or try a lower "
                       "--frequency"));
    }
    return image;
}

}  // namespace hilt
