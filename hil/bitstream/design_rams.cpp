#include "hil/bitstream/design_rams.hpp"

#include <string>
#include <string_view>

#include <fmt/format.h>

#include "hil/bitstream/toolchain.hpp"
#include "hil/core/cache.hpp"
#include "hil/core/error.hpp"

namespace hilt {
namespace {

/// Whether a `reg` has a range after its name, or a case statement could become a ROM. A wrong yes only costs time.
bool may_have_memories(std::string_view text) {
    constexpr std::size_t none = std::string_view::npos;
    for (std::size_t at = text.find("reg"); at != none; at = text.find("reg", at + 1)) {
        std::string_view rest = text.substr(at + 3, text.find_first_of(";=", at) - at - 3);
        if (rest.empty() || std::string_view(" \t\n[").find(rest[0]) == none) continue;
        const std::size_t first = rest.find_first_not_of(" \t\n");
        if (first != none && rest[first] == '[') rest.remove_prefix(first + 1);
        if (rest.find(':', rest.find('[')) != none) return true;
    }
    return text.find("case (") != none || text.find("case(") != none;
}

}  // namespace

std::size_t count_design_rams(const DesignModule& design) {
    if (!may_have_memories(design.verilog)) return 0;
    const std::string script =
        "read_verilog hilt_design.v; synth_ice40 -top hilt_design -latches info -run :map_ffram; "
        "tee -q -o count.txt select -count t:SB_RAM40_4K*";
    const auto count = [&](const fs::path& folder) {
        write_file(folder / "hilt_design.v", design.verilog);
        const ProcessResult result = run_tool(Tool::yosys, {"-q", "-p", script}, folder);
        if (result.ok()) return;
        throw tool_error("synthesis-failed"_name, fmt::format("Yosys could not map the memories of '{}'", design.top),
                         "run 'hilt doctor'; if the tools are in order, try a part of the design with --top",
                         last_lines(result.output));
    };
    return read_count(cached_build("rams", {tool_stamp(Tool::yosys), script, design.verilog}, count) / "count.txt");
}

}  // namespace hilt
