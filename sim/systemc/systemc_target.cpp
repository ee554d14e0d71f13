#include "sim/systemc/systemc_target.hpp"

#include <system_error>
#include <utility>

#include <fmt/format.h>

#include "embedded/systemc_bench_hpp_in.hpp"
#include "hil/core/tools.hpp"
#include "sim/verilator/harness.hpp"
#include "sim/verilator/loaded_target.hpp"

namespace hilt {
namespace {

InstalledLibrary systemc_library() {
    const fs::path file = find_systemc();
    // Verilator's runtime comes first and without VM_SC, so both targets share it and $time is 0 on both.
    return {.header = "#include \"verilated_sc.h\"\n",
            .linker_arguments = {file, "-Xlinker", "-rpath", "-Xlinker", file.parent_path()},
            .stamp = fmt::format("{} {}", fs::file_size(file), fs::last_write_time(file).time_since_epoch().count())};
}

}  // namespace

fs::path find_systemc() {
    // The compiler repeats the bare name if it has no such file.
    const std::string output = run_process(tool_command(Tool::compiler, {"-print-file-name=libsystemc.so"})).output;
    const fs::path named = output.substr(0, output.find('\n'));
    std::error_code code;
    fs::path file = fs::canonical(named, code);
    if (code || !named.has_parent_path()) {
        throw tool_error(
            "missing-tool"_name, "SystemC is not installed: the compiler finds no libsystemc.so",
            "install the package libsystemc-dev, or add your SystemC to LIBRARY_PATH and CPLUS_INCLUDE_PATH");
    }
    return file;
}

std::unique_ptr<Target> open_systemc(const SourceSet& sources, const Interface& interface,
                                     std::optional<ProbeKeys> keys, std::size_t jobs) {
    static std::mutex turns;
    VerilatedRecipe recipe = harness_recipe(sources, interface, embedded::systemc_bench_hpp_in);
    recipe.verilator_arguments.insert(recipe.verilator_arguments.end(), {"--sc", "--pins-bv", "65"});
    recipe.library = systemc_library();
    return load_target(recipe, jobs, {.kind = "systemc", .name = "SystemC", .turns = &turns}, interface.output_width(),
                       std::move(keys));
}

}  // namespace hilt
