#include "host/run/targets/board_image.hpp"

#include <cstdio>
#include <utility>

#include <fmt/format.h>

#include "host/frontend/synthesis/fpga_design.hpp"
#include "host/model/text/terminal.hpp"

namespace hilt {

BoardImage plan_board_image(const Design& design, const Board& board, const BoardOptions& options) {
    FpgaDesign fpga = make_fpga_design(design, options.probes ? Variant::instrumented : Variant::plain);
    BoardImage image{plan_image(board, fpga.module, options.frequency)};
    if (options.probes) image.probes = std::move(fpga.probes);
    return image;
}

std::optional<Image> build_bitstream(const ImagePlan& plan, const BoardOptions& options) {
    if (!options.bitstream.empty() || (options.no_program && !plan.board.is_ice40())) return std::nullopt;
    return build_image(plan);
}

void announce_on_console(std::string_view text) {
    // A terminal may be showing a line of progress.
    fmt::print(stderr, "{}hilt: {}\n", is_terminal(stderr) ? "\r\x1b[K" : "", printable(text));
}

BoardSetup board_setup(const UsbDevice& device, const BoardImage& image, const BoardOptions& options,
                       std::function<void(std::string_view)> progress) {
    return {device,
            image.plan,
            image.built ? image.built->bitstream : options.bitstream,
            !options.no_program,
            std::move(progress),
            !options.bitstream.empty(),
            announce_on_console};
}

}  // namespace hilt
