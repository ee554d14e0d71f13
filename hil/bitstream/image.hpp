#pragma once

// An image is a design with the harness around it, for one board.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "hil/bitstream/board.hpp"
#include "hil/bitstream/design_module.hpp"
#include "hil/core/error.hpp"
#include "hil/core/files.hpp"
#include "hil/core/source_set.hpp"
#include "hil/player/mark.hpp"

namespace hilt {

/// All that is known of an image before any place and route. Its top module is `hilt_top`.
struct ImagePlan {
    Board board;
    std::uint64_t id = 0;         ///< A hash of design, harness and parameters, which the image reports.
    double frequency = 0;         ///< Of the design's clock, in Hz.
    std::size_t divider = 0;      ///< Link clocks in a step.
    std::size_t burst_steps = 0;  ///< As in PlayerLayout.
    std::size_t input_width = 0;
    std::size_t output_width = 0;
    std::size_t probe_width = 0;
    std::vector<SourceFile> files;  ///< Every Verilog file, header and constraint.
    std::string top;                ///< The user's name for the design, for messages.
    std::size_t buffer_bytes = 0;   ///< The size of each of the link's two buffers.
    std::size_t clock_count = 1;
    Mark mark = Mark::none;
};

/// Chooses the design's clock and shares out the block RAMs. The clock is the fastest one not above `frequency`, in
/// Hz; without one it is 12 MHz or what the design's width allows. Throws an input error that says what is possible.
ImagePlan plan_image(const Board& board, const DesignModule& design, std::optional<double> frequency);

/// A bitstream that fits and meets timing.
struct Image {
    fs::path bitstream;
    std::size_t logic_cells = 0;
    std::size_t logic_cells_available = 0;
    std::size_t block_rams = 0;
    std::size_t block_rams_available = 0;
    double link_fmax = 0;    ///< In Hz.
    double design_fmax = 0;  ///< In Hz: what the paths into, within and out of the design allow, margins included.
    std::vector<Diagnostic> warnings;
    double bus_fmax = 0;               ///< In Hz, for the clock of a FIFO link's bus. 0 with a UART.
    std::optional<double> hold_slack;  ///< In ns: the least of any path into the design's registers, if there is one.
};

/// Builds for an iCE40, or finds the result in the cache. Not fitting and missing timing are input errors.
Image build_image(const ImagePlan& plan);

/// Writes sources, constraints and a script for the board's toolchain, and returns their paths.
std::vector<fs::path> export_image(const ImagePlan& plan, const fs::path& folder);

/// The sources of a bitstream in the cache.
struct BuiltImage {
    fs::path folder;                   ///< Also holds the headers that they include.
    std::vector<std::string> verilog;  ///< Names in that folder. The design is in `hilt_design.v`.
    std::size_t input_width = 0;
    std::size_t output_width = 0;
    std::size_t probe_width = 0;
    LinkKind link = LinkKind::uart;
    std::size_t clock_count = 1;
};

/// The cached build whose bitstream `programmed` begins with.
std::optional<BuiltImage> find_built_image(std::span<const std::uint8_t> programmed);

}  // namespace hilt
