#pragma once

#include <algorithm>
#include <cstddef>
#include <string>

#include <fmt/format.h>

#include "hil/bitstream/image.hpp"
#include "tests/support/workspace.hpp"

namespace hilt::testing {

/// A design named `sample` with these port widths around `body`.
inline DesignModule design_of(std::size_t inputs, std::size_t outputs, std::size_t probes, const std::string& body) {
    const auto top_bit = [](std::size_t width) { return std::max<std::size_t>(width, 1) - 1; };
    return {"sample",
            fmt::format("module hilt_design (input clock_i, ticks_i, input [{}:0] inputs_i, output [{}:0] outputs_o, "
                        "output [{}:0] probes_o);\n{}\nendmodule\n",
                        top_bit(inputs), top_bit(outputs), top_bit(probes), body),
            Bits(inputs), outputs, probes};
}

/// Adds up its inputs.
inline DesignModule accumulator(std::size_t width) {
    return design_of(width, width, 0,
                     fmt::format(R"(
        reg [{}:0] sum = 0;
        always @(posedge clock_i) sum <= sum + inputs_i;
        assign outputs_o = sum;)",
                                 width - 1));
}

/// A memory of bytes that takes `blocks` block RAMs.
inline DesignModule memory(std::size_t blocks) {
    return design_of(24, 8, 0,
                     fmt::format(R"(
        reg [7:0] bytes [0:{}];
        reg [7:0] read = 0;
        always @(posedge clock_i)
          if (inputs_i[23]) bytes[inputs_i[22:8]] <= inputs_i[7:0];
          else read <= bytes[inputs_i[22:8]];
        assign outputs_o = read;)",
                                 blocks * 512 - 1));
}

inline fs::path ft232h_board_file() {
    return source_folder() / "examples/boards/ft232h-fifo.toml";
}

/// The text of one of a plan's files.
inline std::string text_of(const ImagePlan& plan, const std::string& name) {
    const auto found = std::ranges::find(plan.files, name, &SourceFile::name);
    return found == plan.files.end() ? "" : found->text;
}

}  // namespace hilt::testing
