#include "sim/virtual_board/bitstream/load.hpp"

#include <cstdio>

#include <fmt/format.h>

#include "embedded/bitstream_fpga_cpp_in.hpp"
#include "embedded/bitstream_fpga_sv_in.hpp"
#include "embedded/ice40_cells_sv_in.hpp"
#include "embedded/idle_skipper_hpp.hpp"
#include "hil/bitstream/link_kind.hpp"
#include "hil/bitstream/pll.hpp"
#include "hil/core/error.hpp"
#include "hil/core/template.hpp"
#include "sim/virtual_board/bitstream/decompile.hpp"
#include "sim/virtual_board/model/gateware.hpp"

namespace hilt::emulator {
namespace {

/// Nothing published says how far the filter may be from the one that suits the phase detector.
void check_filter(const PllFields& pll, double oscillator_hz) {
    const double detector_hz = oscillator_hz / (pll.divr + 1);
    const unsigned expected = ice40_filter_range(detector_hz);
    if (pll.filter_range == expected) return;
    throw input_error("pll-may-not-lock"_name, {},
                      fmt::format("the bitstream's PLL has FILTER_RANGE {}, so it may not lock with {:g} MHz at its "
                                  "phase detector",
                                  pll.filter_range, detector_hz / 1e6),
                      fmt::format("set FILTER_RANGE to {}, or check the board's oscillator_mhz", expected));
}

VerilatedRecipe recipe_for(const Decompiled& chip, LinkKind link) {
    const PllFields pll = chip.pll.value_or(PllFields());
    const TemplateData facts{{"link", to_text(link)},
                             {"has_pll", chip.pll.has_value()},
                             {"divr", pll.divr},
                             {"divf", pll.divf},
                             {"divq", pll.divq}};
    // -O3 brings back the two passes that hilt turns off, which doubles the speed. A netlist has no `case`, and no loop
    // with `<=`, for them to get wrong. GCC would take many minutes over a full chip in one function.
    VerilatedRecipe recipe{
        .files = clocking_files(link),
        .verilator_arguments = {"--top-module", "hilt_virtual_fpga", "-O3", "-Wno-UNOPTFLAT", "--output-split-cfuncs",
                                "500", "bitstream_fpga.sv", "ice40_cells.sv", "chip.sv"}};
    // The clocking is included in another file, and so must not be compiled by itself.
    for (SourceFile& file : recipe.files) {
        if (file.name.ends_with(".cpp")) file.name += ".inc";
    }
    recipe.files.insert(recipe.files.end(),
                        {{"bitstream_fpga.cpp", render_template(embedded::bitstream_fpga_cpp_in, facts)},
                         {"idle_skipper.hpp", std::string(embedded::idle_skipper_hpp)},
                         {"bitstream_fpga.sv", render_template(embedded::bitstream_fpga_sv_in, facts)},
                         {"ice40_cells.sv", std::string(embedded::ice40_cells_sv_in)},
                         {"chip.sv", chip.verilog}});
    return recipe;
}

}  // namespace

std::unique_ptr<Logic> load_bitstream(const Bytes& bitstream, const Board& board, const Deadline& deadline) {
    const Decompiled chip = decompile(bitstream, board, deadline);
    if (chip.pll) check_filter(*chip.pll, board.clock_hz);
    for (const std::string& warning : chip.warnings) fmt::println(stderr, "hilt virtual-board: {}", warning);
    return load_verilated(recipe_for(chip, board.usb.kind), board.usb.kind, board.clock_hz, {}, deadline);
}

}  // namespace hilt::emulator
