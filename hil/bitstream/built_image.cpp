#include "hil/bitstream/built_image.hpp"

#include <fstream>
#include <sstream>
#include <system_error>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "hil/bitstream/link_kind.hpp"
#include "hil/bitstream/sources.hpp"
#include "hil/core/cache.hpp"
#include "hil/core/seal.hpp"

namespace hilt {
namespace {

constexpr std::string_view manifest_name = "manifest.txt";

/// Whether the folder has an undamaged build whose bitstream `bytes` begin with.
bool is_build_of(const fs::path& folder, std::string_view bytes) {
    std::ostringstream bitstream;
    bitstream << std::ifstream(folder / bitstream_name, std::ios::binary).rdbuf();
    return !bitstream.view().empty() && bytes.starts_with(bitstream.view()) && is_intact(folder);
}

}  // namespace

void write_manifest(const ImagePlan& plan, const fs::path& folder) {
    write_file(folder / manifest_name,
               fmt::format("{} {} {} {} {}\n{}\n", plan.input_width, plan.output_width, plan.probe_width,
                           plan.clock_count, to_text(plan.board.usb.kind), fmt::join(verilog_names(plan), "\n")));
}

std::optional<BuiltImage> find_built_image(std::span<const std::uint8_t> programmed) {
    const std::string_view bytes(reinterpret_cast<const char*>(programmed.data()), programmed.size());
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(cache_folder() / image_cache_kind, ignored)) {
        const fs::path& folder = entry.path();
        if (!is_build_of(folder, bytes)) continue;
        BuiltImage image{.folder = folder};
        std::istringstream manifest(read_file(folder / manifest_name));
        std::string link;
        manifest >> image.input_width >> image.output_width >> image.probe_width >> image.clock_count >> link;
        const std::optional<LinkKind> kind = link_kind_named(link);
        if (!kind) continue;  // Another version of hilt built it.
        image.link = *kind;
        for (std::string name; manifest >> name;) image.verilog.push_back(name);
        return image;
    }
    return std::nullopt;
}

}  // namespace hilt
