#pragma once

// From a design to an image, and from an image to what a connection needs.

#include <optional>
#include <string>

#include "hil/board/connection.hpp"
#include "hil/core/probe_layout.hpp"
#include "host/model/design/design.hpp"
#include "host/run/targets/board_options.hpp"

namespace hilt {

struct BoardImage {
    ImagePlan plan;
    std::optional<ProbeLayout> probes;
    std::optional<Image> built;  ///< Absent if the user brings the bitstream.
};

/// Plans the image, and leaves `built` empty.
BoardImage plan_board_image(const Design& design, const Board& board, const BoardOptions& options);

/// Builds the bitstream, unless the user brings one or the board is only ever to be asked what it holds.
std::optional<Image> build_bitstream(const ImagePlan& plan, const BoardOptions& options);

/// Prints a line on standard error, even for the library and with --quiet.
void announce_on_console(std::string_view text);

BoardSetup board_setup(const UsbDevice& device, const BoardImage& image, const BoardOptions& options,
                       std::function<void(std::string_view)> progress);

}  // namespace hilt
