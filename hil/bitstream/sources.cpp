#include "hil/bitstream/sources.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "hil/bitstream/built_in.hpp"
#include "hil/bitstream/link_kind.hpp"
#include "hil/bitstream/pll.hpp"
#include "hil/core/template.hpp"

namespace hilt {
namespace {

std::string megahertz(double hz) {
    return fmt::format("{:g}", hz / 1e6);
}

std::string nanoseconds(std::size_t periods, double hz) {
    return fmt::format("{:.3f}", static_cast<double>(periods) * 1e9 / hz);
}

std::vector<TemplateData> named(const std::vector<std::string>& names) {
    std::vector<TemplateData> rows;
    rows.reserve(names.size());
    for (const std::string& name : names) rows.push_back({{"name", name}});
    return rows;
}

TemplateData link_facts(const Board& board) {
    const LinkKind kind = board.usb.kind;
    if (kind == LinkKind::uart) {
        return {{"rx_pin", board.pins.rx},
                {"tx_pin", board.pins.tx},
                {"baud", board.usb.baud},
                {"clocks_per_bit", std::lround(board.link_hz / board.usb.baud)}};
    }
    std::vector<TemplateData> pins;
    pins.reserve(board.pins.fifo.size());
    for (const auto& [port, pin] : board.pins.fifo) {
        pins.push_back({{"port", port}, {"pin", pin}, {"is_driven", !port.ends_with("_i")}});
    }
    // CLKOUT shows a sign of life every 8 cycles, and has stopped if it misses one.
    const double silence = std::ceil(std::log2(18 * board.link_hz / bus_hz(kind)));
    const bool is_fx2 = kind == LinkKind::fx2;
    return {{"fifo_pins", pins},
            {"flags", is_fx2 ? named({"flaga", "flagc", "flagd"}) : named({"rxf", "txe"})},
            {"strobes", is_fx2 ? named({"sloe", "slrd", "slwr", "pktend"}) : named({"oe", "rd", "wr", "siwu"})},
            {"bus_mhz", megahertz(bus_hz(kind))},
            {"bus_ns", nanoseconds(1, bus_hz(kind))},
            {"silence_log2", std::lround(silence)}};
}

/// The ports for the pins that stay in one state. A floating one has no level.
std::vector<TemplateData> held_ports(const Pins& pins) {
    std::vector<TemplateData> rows;
    const auto add = [&](std::string_view state, const std::vector<std::string>& list, const std::string& level) {
        for (std::size_t i = 0; i < list.size(); ++i) {
            rows.push_back({{"port", fmt::format("{}{}_{}", state, i, level.empty() ? "i" : "o")},
                            {"pin", list[i]},
                            {"is_driven", !level.empty()},
                            {"level", level}});
        }
    };
    add("low", pins.low, "0");
    add("high", pins.high, "1");
    add("floating", pins.floating, "");
    return rows;
}

/// The start of the names of each clock's net and buffer.
std::vector<std::string> clock_names(const ImagePlan& plan) {
    std::vector<std::string> names{"design"};
    while (names.size() < plan.clock_count) names.push_back(fmt::format("design{}", names.size()));
    return names;
}

/// The parameters and the pins of hilt_ticker, and the nets of the clocks, all with the last clock first.
TemplateData ticker_facts(const ImagePlan& plan, const DesignModule& design) {
    const auto input = [](std::optional<std::size_t> bit) { return bit ? fmt::format("inputs[{}]", *bit) : "1'b0"; };
    const ClockNet& related =
        *std::ranges::max_element(design.clocks, {}, [](const ClockNet& net) { return net.turns.size(); });
    const std::size_t entries = std::max<std::size_t>(related.turns.size(), 1);
    Bits turns = Bits::ones(entries * design.clocks.size());
    std::vector<std::string> rests;
    for (const ClockNet& net : design.clocks) {
        for (std::size_t i = 0; i < net.turns.size(); ++i) turns.set((entries * rests.size()) + i, net.turns[i]);
        rests.push_back(input(net.rest));
    }
    const std::vector<std::string> names = clock_names(plan);
    return {{"entries", entries},
            {"turns", fmt::format("{}'h{}", turns.width(), turns.hex())},
            {"rewind", input(design.rewinds ? std::optional(plan.input_width - 1) : std::nullopt)},
            {"advance", entries > 1 ? "!" + input(related.rest) : "1'b0"},
            {"rests", fmt::format("{}", fmt::join(rests.rbegin(), rests.rend(), ", "))},
            {"design_clocks", fmt::format("{}_clk", fmt::join(names.rbegin(), names.rend(), "_clk, "))}};
}

/// What every template may refer to. Its only text from a user are the plain words of the board's description.
TemplateData facts_of(const ImagePlan& plan) {
    const Board& board = plan.board;
    const PllSettings pll = find_pll_settings(board.fpga.family, board.clock_hz, board.link_hz).value();
    TemplateData facts{{"family", to_text(board.fpga.family)},
                       {"link", to_text(board.usb.kind)},
                       {"device", board.fpga.device},
                       {"package", board.fpga.package},
                       {"clock_pin", board.pins.clock},
                       {"held_pins", held_ports(board.pins)},
                       {"clock_is_pll_pad", board.pins.clock_is_pll_pad},
                       {"clock_mhz", megahertz(board.clock_hz)},
                       {"link_mhz", megahertz(board.link_hz)},
                       {"design_mhz", megahertz(plan.frequency)},
                       {"clock_ns", nanoseconds(1, board.clock_hz)},
                       {"link_ns", nanoseconds(1, board.link_hz)},
                       {"inputs_ns", nanoseconds(plan.divider - 1, board.link_hz)},
                       {"step_ns", nanoseconds(plan.divider, board.link_hz)},
                       {"divider", plan.divider},
                       {"clock_count", plan.clock_count},
                       {"clock_nets", named(clock_names(plan))},
                       {"pll_reference", pll.reference},
                       {"pll_feedback", pll.feedback},
                       {"pll_output", pll.output},
                       {"pll_output_log2", std::countr_zero(pll.output)},
                       {"pll_filter", ice40_filter_range(board.clock_hz / pll.reference)},
                       {"input_bits", std::max<std::size_t>(plan.input_width, 1)},
                       {"output_bits", std::max<std::size_t>(plan.output_width, 1)},
                       {"probe_bits", std::max<std::size_t>(plan.probe_width, 1)}};
    for (TemplateField& field : link_facts(board)) facts.push_back(std::move(field));
    return facts;
}

std::string family_folder(const ImagePlan& plan) {
    return fmt::format("firmware/boards/{}/", to_text(plan.board.fpga.family));
}

/// Renders each template whose path begins with `prefix`.
std::vector<SourceFile> render_all(const std::string& prefix, const TemplateData& facts) {
    std::vector<SourceFile> files;
    for (const BuiltInFile& file : built_in_files()) {
        if (!file.path.starts_with(prefix)) continue;
        files.push_back({fs::path(file.path).stem().string(), render_template(file.text, facts)});
    }
    return files;
}

/// An image holds no file of another link, so that a change there leaves its id alone.
bool is_needed(const std::string& name, LinkKind link) {
    if (name.starts_with("hilt_fifo_")) return link != LinkKind::uart;
    return std::ranges::none_of(
        link_kinds, [&](LinkKind kind) { return kind != link && name.starts_with("hilt_" + to_text(kind)); });
}

std::string sampled_bits(const ImagePlan& plan) {
    if (plan.probe_width == 0) return plan.output_width == 0 ? "1'b0" : "outputs";
    return plan.output_width == 0 ? "probes" : "{probes, outputs}";
}

}  // namespace

std::vector<SourceFile> image_files(const ImagePlan& plan, const DesignModule& design,
                                    const std::vector<HarnessParameter>& parameters) {
    // The design comes first, out of reach of the harness's `default_nettype.
    std::vector<SourceFile> files{{"hilt_design.v", design.verilog}};
    for (const BuiltInFile& file : built_in_files()) {
        const fs::path path = file.path;
        if (path.parent_path() != "rtl" || !is_needed(path.filename().string(), plan.board.usb.kind)) continue;
        files.push_back({path.filename().string(), std::string(file.text)});
    }

    TemplateData facts = facts_of(plan);
    std::vector<TemplateData> rows;
    rows.reserve(parameters.size());
    for (const auto& [name, value] : parameters) rows.push_back({{"name", name}, {"value", value}});
    facts.emplace_back("parameters", rows);
    for (TemplateField& field : ticker_facts(plan, design)) facts.push_back(std::move(field));
    facts.emplace_back("sampled", sampled_bits(plan));
    facts.emplace_back("clocks", render_template(built_in_text(family_folder(plan) + "clocks.v.in"), facts));
    if (plan.board.usb.kind != LinkKind::uart) {
        const std::string folder = plan.board.is_ice40() ? family_folder(plan) : "firmware/boards/";
        facts.emplace_back("pads", render_template(built_in_text(folder + "pads.v.in"), facts));
    }
    files.push_back({"hilt_top.v", render_template(built_in_text("firmware/boards/hilt_top.v.in"), facts)});

    for (SourceFile& file : render_all(family_folder(plan) + "hilt.", facts)) files.push_back(std::move(file));
    return files;
}

std::vector<SourceFile> flow_files(const ImagePlan& plan) {
    TemplateData facts = facts_of(plan);
    facts.emplace_back("verilog", fmt::format("{}", fmt::join(verilog_names(plan), " ")));
    return render_all(family_folder(plan) + "flow/", facts);
}

std::vector<std::string> verilog_names(const ImagePlan& plan) {
    std::vector<std::string> names;
    for (const SourceFile& file : plan.files) {
        if (file.name.ends_with(".v")) names.push_back(file.name);
    }
    return names;
}

std::vector<fs::path> export_image(const ImagePlan& plan, const fs::path& folder) {
    std::vector<fs::path> written;
    for (const std::vector<SourceFile>& files : {plan.files, flow_files(plan)}) {
        for (const SourceFile& file : files) {
            const fs::path& path = written.emplace_back(folder / file.name);
            write_file(path, file.text);
            std::error_code ignored;
            if (path.extension() == ".sh") fs::permissions(path, fs::perms::owner_exec, fs::perm_options::add, ignored);
        }
    }
    return written;
}

}  // namespace hilt
