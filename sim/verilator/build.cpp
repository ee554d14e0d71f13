// Verilator only translates here. hilt calls the compiler itself, since Verilator's makefiles cannot take a path with a
// space in it and would compile the runtime again for every design.

#include "sim/verilator/build.hpp"

#include <algorithm>
#include <fstream>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "hil/core/cache.hpp"
#include "hil/core/cache_entry.hpp"
#include "hil/core/parallel.hpp"
#include "hil/core/seal.hpp"
#include "hil/core/tools.hpp"
#include "sim/verilator/model_code.hpp"

namespace hilt {
namespace {

using Arguments = std::vector<std::string>;

Arguments operator+(Arguments first, const Arguments& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

/// A unit must have those of its precompiled header: GCC accepts one with other optimisations, and then crashes.
/// -Og compiles almost as soon as -O0, and its code runs four times as fast, since it inlines Verilator's accessors.
Arguments compiler_flags(Optimisation level) {
    const fs::path include = verilator_root() / "include";
    return {"-std=gnu++17",
            level == Optimisation::full ? "-O2" : "-Og",
            "-fPIC",
            "-fvisibility=hidden",
            "-w",
            "-DVL_USER_FATAL",
            "-DVL_TIME_CONTEXT",
            "-I" + include.string(),
            "-I" + (include / "vltstd").string()};
}

Arguments verilator_flags() {
    return {"--cc", "--prefix", "Vtop", "--Mdir", ".", "--no-timing", "--no-assert",
            // Without this, a loop that is not unrolled reads what its last round assigned with `<=`.
            "-fno-life-post",
            // Verilator 5.052's data-flow optimiser loses a `case` without `default` that sets some bits of a vector,
            // if the same block sets others.
            "-fno-dfg", "--x-assign", "0", "--x-initial", "0", "--no-decoration", "--quiet", "-Wno-fatal", "-Wno-lint",
            "-Wno-style", "-Wno-ENUMVALUE", "-Wno-BLKANDNBLK", "-Wno-PROCASSWIRE", "-Wno-CONTASSREG", "--unroll-count",
            "1024"};
}

void compile(const Arguments& arguments, const fs::path& folder, const Deadline& deadline) {
    const ProcessResult result = run_process(tool_command(Tool::compiler, arguments, folder), deadline);
    if (result.ok()) return;
    throw tool_error("compiler-failed"_name, "the C++ compiler failed on the Verilated design",
                     "run 'hilt doctor', and check the free disk space", result.output.substr(0, 3000));
}

/// Verilator's runtime, and its header precompiled for light optimisation. All designs share them. Little time is
/// spent in the runtime.
fs::path build_runtime(std::size_t jobs, const Deadline& deadline) {
    const Arguments flags = compiler_flags(Optimisation::light);
    const Arguments key = flags + Arguments{tool_stamp(Tool::verilator), tool_stamp(Tool::compiler)};
    return cached_build("runtime", key, [&](const fs::path& folder) {
        write_file(folder / "runtime.cpp",
                   "#include \"verilated.cpp\"\n#include \"verilated_dpi.cpp\"\n#include \"verilated_threads.cpp\"\n");
        write_file(folder / "runtime.hpp", "#include \"verilated.h\"\n#include \"verilated_dpi.h\"\n");
        const std::vector<Arguments> steps{{"-O1", "-c", "runtime.cpp"}, {"-x", "c++-header", "runtime.hpp"}};
        parallel_for(steps.size(), jobs, [&](std::size_t i) { compile(flags + steps[i], folder, deadline); });
    });
}

/// The header that every unit begins with, precompiled.
fs::path build_header(const InstalledLibrary& library, Optimisation level, const fs::path& runtime,
                      const Deadline& deadline) {
    if (library.header.empty() && level == Optimisation::light) return runtime / "runtime.hpp";
    const std::string text = read_file(runtime / "runtime.hpp") + library.header;
    const Arguments flags = compiler_flags(level);
    const auto build = [&](const fs::path& folder) {
        write_file(folder / "header.hpp", text);
        compile(flags + Arguments{"-x", "c++-header", "header.hpp"}, folder, deadline);
    };
    return cached_build("header", flags + Arguments{runtime.filename(), text, library.stamp}, build) / "header.hpp";
}

void verilate(const VerilatedRecipe& recipe, const fs::path& folder, const Deadline& deadline) {
    Command command = verilator_command(recipe.verilator_arguments, folder);
    // --sc insists on these, though only the makefiles use them.
    for (const char* name : {"SYSTEMC_INCLUDE", "SYSTEMC_LIBDIR"}) command.environment.emplace_back(name, ".");
    const ProcessResult result = run_process(command, deadline);
    if (result.ok()) return;
    if (recipe.diagnose) recipe.diagnose(result.output);
    throw tool_error("verilator-failed"_name, "Verilator failed on this design", "run 'hilt doctor' to check the tools",
                     result.output.substr(0, 3000));
}

/// Verilator splits long functions, but not the tree of tests that it makes of one `case`. The time to optimise that
/// grows much faster than the tree.
bool has_giant_function(const fs::path& file) {
    constexpr std::size_t most_lines = 10'000;
    std::ifstream text(file);
    std::size_t lines = 0;
    for (std::string line; lines <= most_lines && std::getline(text, line); ++lines) {
        if (line.starts_with("void ") || line.starts_with("VL_ATTR_COLD ")) lines = 0;
    }
    return lines > most_lines;
}

/// The C++ files of a folder with their sizes, the largest first.
std::vector<std::pair<std::uintmax_t, fs::path>> sources_in(const fs::path& folder) {
    std::vector<std::pair<std::uintmax_t, fs::path>> files;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        if (entry.path().extension() == ".cpp") files.emplace_back(entry.file_size(), entry.path());
    }
    std::ranges::sort(files, std::greater{});
    return files;
}

std::string digest_of_code(const fs::path& folder) {
    Arguments files;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        const fs::path name = entry.path().filename();
        if (name.extension() == ".cpp" || name.extension() == ".h")
            files.push_back(name.string() + sha256_of_file(entry.path()));
    }
    std::ranges::sort(files);
    return sha256(fmt::format("{}", fmt::join(files, "\n")));
}

/// Gathers the C++ files into a few units of about equal size, since each unit pays for the headers again.
Arguments gather_units(const fs::path& folder, std::size_t jobs) {
    const auto files = sources_in(folder);
    std::uintmax_t total = 0;
    for (const auto& [size, file] : files) total += size;
    std::vector<std::pair<std::uintmax_t, std::string>> units(std::clamp<std::uintmax_t>(total / 150'000, 1, jobs));
    for (const auto& [size, file] : files) {
        auto& smallest = *std::ranges::min_element(units);
        smallest.first += size;
        const std::string include = fmt::format("#include \"{}\"\n", file.filename().string());
        smallest.second += has_giant_function(file) ? "#pragma GCC push_options\n#pragma GCC optimize(\"O0\")\n" +
                                                          include + "#pragma GCC pop_options\n"
                                                    : include;
    }
    Arguments texts;
    for (auto& unit : units) texts.push_back(std::move(unit.second));
    return texts;
}

/// Compiles the C++ in `folder`, and gives the names of the objects that it leaves in `work`.
Arguments compile_units(const fs::path& folder, const Arguments& flags, const fs::path& work, std::size_t jobs,
                        const Deadline& deadline) {
    const Arguments units = gather_units(folder, jobs);
    Arguments objects(units.size());
    parallel_for(units.size(), jobs, [&](std::size_t i) {
        const std::string name = fmt::format("unit{}", i);
        write_file(work / (name + ".cc"), units[i]);
        compile(flags + Arguments{"-iquote", fs::absolute(folder), "-c", name + ".cc"}, work, deadline);
        objects[i] = name + ".o";
    });
    return objects;
}

/// As build_runtime(), with timing and tracing.
fs::path build_timed_runtime(const Arguments& flags, std::size_t jobs, const Deadline& deadline) {
    const Arguments key = flags + Arguments{tool_stamp(Tool::verilator), tool_stamp(Tool::compiler)};
    return cached_build("timed-runtime", key, [&](const fs::path& folder) {
        const auto includes = [](const Arguments& names, std::string_view extension) {
            std::string text;
            for (const std::string& name : names) text += fmt::format("#include \"verilated{}{}\"\n", name, extension);
            return text;
        };
        write_file(folder / "runtime.cpp", includes({"", "_dpi", "_threads", "_timing", "_random", "_vcd_c"}, ".cpp"));
        write_file(folder / "runtime.hpp", includes({"", "_timing", "_vcd_c"}, ".h"));
        const std::vector<Arguments> steps{{"-c", "runtime.cpp"}, {"-x", "c++-header", "runtime.hpp"}};
        parallel_for(steps.size(), jobs, [&](std::size_t i) { compile(flags + steps[i], folder, deadline); });
    });
}

}  // namespace

Command verilator_command(const Arguments& arguments, const fs::path& folder) {
    return tool_command(Tool::verilator, verilator_flags() + arguments, folder);
}

fs::path build_program(const fs::path& folder, std::size_t jobs, const Deadline& deadline) {
    const Arguments flags = compiler_flags(Optimisation::full) + Arguments{"-std=gnu++20", "-O1"};
    const Arguments key =
        flags + Arguments{tool_stamp(Tool::verilator), tool_stamp(Tool::compiler), digest_of_code(folder)};
    const auto build = [&](const fs::path& entry) {
        // Only here, since finding it in the cache means reading all of a precompiled header.
        const fs::path runtime = build_timed_runtime(flags, jobs, deadline);
        const Arguments header{"-include", runtime / "runtime.hpp"};
        compile(compile_units(folder, flags + header, folder, jobs, deadline) +
                    Arguments{runtime / "runtime.o", "-pthread", "-o", entry / "program"},
                folder, deadline);
    };
    return cached_build("program", key, build) / "program";
}

ModelCode::ModelCode(const VerilatedRecipe& recipe, const Deadline& deadline) : installed_(recipe.library) {
    Arguments key = verilator_flags() + recipe.verilator_arguments + Arguments{tool_stamp(Tool::verilator)};
    for (const SourceFile& file : recipe.files) key.insert(key.end(), {file.name, file.text});
    folder_ = cached_build("verilator", key, [&](const fs::path& folder) {
        for (const SourceFile& file : recipe.files) write_file(folder / file.name, file.text);
        verilate(recipe, folder, deadline);
        if (recipe.inspect) recipe.inspect(folder);
    });
    // Two libraries share their objects, so they must be of the very same text, even if that was written twice.
    digest_ = folder_.filename().string() + digest_of_code(folder_);
    for (const auto& [size, file] : sources_in(folder_)) bytes_ += size;
}

Arguments ModelCode::key(Optimisation level) const {
    return compiler_flags(level) + installed_.linker_arguments +
           Arguments{tool_stamp(Tool::compiler), installed_.header, installed_.stamp, digest_};
}

fs::path ModelCode::library(Optimisation level, std::size_t jobs, const Deadline& deadline) const {
    const auto build = [&](const fs::path& entry) {
        const ScratchFolder work(entry);
        const fs::path runtime = build_runtime(jobs, deadline);
        const Arguments header{"-include", build_header(installed_, level, runtime, deadline)};
        compile(compile_units(folder_, compiler_flags(level) + header, work.path(), jobs, deadline) +
                    Arguments{runtime / "runtime.o", "-shared", "-pthread", "-o", entry / "design.so"} +
                    installed_.linker_arguments,
                work.path(), deadline);
    };
    return cached_build("simulator", key(level), build) / "design.so";
}

std::optional<fs::path> ModelCode::cached_library(Optimisation level) const {
    const fs::path entry = cache_entry("simulator", key(level));
    return is_intact(entry) ? std::optional(entry / "design.so") : std::nullopt;
}

fs::path build_library(const VerilatedRecipe& recipe, std::size_t jobs, const Deadline& deadline) {
    return ModelCode(recipe, deadline).library(Optimisation::full, jobs, deadline);
}

}  // namespace hilt
