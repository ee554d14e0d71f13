#pragma once

#include <string_view>

#include "hil/bitstream/image.hpp"

namespace hilt {

/// The cache's folder for bitstreams.
inline constexpr std::string_view image_cache_kind = "image";
/// The bitstream's name in a build's folder.
inline constexpr std::string_view bitstream_name = "hilt.bin";

/// Leaves in a build's folder what find_built_image needs to know of it.
void write_manifest(const ImagePlan& plan, const fs::path& folder);

}  // namespace hilt
