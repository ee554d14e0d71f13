#pragma once

// A board's response to a step is the design's outputs, and then the bits of its probes.

#include <cstddef>
#include <cstdint>
#include <span>

#include "hil/bitstream/image.hpp"
#include "hil/core/probe_layout.hpp"
#include "hil/core/target.hpp"

namespace hilt {

/// Adds the outputs of a piece to `played`, which has those of the pieces before it. With a layout it adds the
/// evaluations too.
void unpack_responses(const Block::Piece& piece, std::span<const std::uint64_t> responses, const ImagePlan& plan,
                      const ProbeLayout& probes, const RecordLayout* layout, Played& played);

}  // namespace hilt
