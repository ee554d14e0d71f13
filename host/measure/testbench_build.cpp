#include "host/measure/testbench_build.hpp"

#include <algorithm>
#include <charconv>
#include <set>
#include <sstream>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "embedded/testbench_main_cpp_in.hpp"
#include "hil/core/template.hpp"
#include "hil/core/tools.hpp"
#include "host/bundle/inputs.hpp"
#include "host/evidence/terminal.hpp"
#include "sim/verilator/build.hpp"

namespace hilt::measure {
namespace {

using Arguments = std::vector<std::string>;

/// Verilator would take a name that starts with `-` or `+` for an option.
std::string as_argument(const fs::path& path) {
    const std::string name = path.string();
    return name.starts_with('-') || name.starts_with('+') ? "./" + name : name;
}

Arguments arguments_for(const Design& design, const DesignOptions& options, const Options& given) {
    // Arrays that are ports must be traced, and larger ones would only slow the run.
    std::size_t elements = 1;
    std::size_t width = 256;
    for (const TopPort& port : design.copies.ports) {
        elements = std::max(elements, port.elements.size());
        width = std::max(width, port.width);
    }
    Arguments arguments{"--timing",
                        "--assert",
                        "--trace-vcd",
                        "--trace-underscore",
                        "--no-trace-params",
                        "--no-skip-identical",
                        "--relative-includes",
                        "-Wno-TIMESCALEMOD",
                        "--trace-max-array",
                        std::to_string(elements),
                        "--trace-max-width",
                        std::to_string(width)};
    for (const std::string& define : options.defines) arguments.push_back("-D" + define);
    for (const fs::path& folder : options.include_folders) arguments.push_back("-I" + folder.string());
    for (const fs::path& folder : options.library_folders) arguments.insert(arguments.end(), {"-y", folder});
    for (const fs::path& file : options.library_files) arguments.insert(arguments.end(), {"-v", as_argument(file)});
    std::set<fs::path> named;
    for (const std::vector<fs::path>* files : {&options.files, &given.testbench}) {
        for (const fs::path& file : *files) {
            if (named.insert(place_among_inputs(file)).second) arguments.push_back(as_argument(file));
        }
    }
    return arguments;
}

/// From a line like `%Error-CODE: FILE:LINE:COLUMN: message`.
Error diagnose(const std::string& output) {
    const std::string hint = "or run the testbench in your own simulator, and give its waveform to --vcd";
    std::istringstream lines(output);
    for (std::string line; std::getline(lines, line);) {
        const std::size_t start = line.find(": ");
        const std::size_t end = line.find(": ", start + 1);
        if (!line.starts_with("%Error") || start == std::string::npos || end == std::string::npos) continue;
        Place place{line.substr(start + 2, end - start - 2)};
        for (std::size_t* number : {&place.column, &place.line}) {
            const std::size_t colon = place.file.rfind(':');
            if (colon == std::string::npos) break;
            std::from_chars(&place.file[colon + 1], std::to_address(place.file.end()), *number);
            place.file.resize(colon);
        }
        if (place.line == 0) continue;
        return input_error(place, "Verilator cannot simulate this: " + printable(line.substr(end + 2)),
                           "mend it, " + hint);
    }
    return input_error({}, "Verilator cannot simulate the testbench", "check --testbench-top, " + hint,
                       printable_lines(output.substr(0, 3000)));
}

/// Of the top modules that Verilator warns of, the one that the testbench's files declare. The design's files may hold
/// modules that nothing uses.
std::string choose_top(const std::string& output, const std::vector<fs::path>& files) {
    std::set<std::string> declared;
    for (const fs::path& file : files) {
        std::string text = read_text(file);
        std::ranges::replace_if(text, [](char letter) { return letter == ';' || letter == '(' || letter == '#'; }, ' ');
        std::istringstream words(text);
        for (std::string last, word; words >> word; last = word) {
            if (last == "module" || last == "program" || last == "automatic") declared.insert(word);
        }
    }
    constexpr std::string_view opening = "Top module '";
    Arguments all;
    for (std::size_t at = output.find(opening); at != std::string::npos; at = output.find(opening, at)) {
        at += opening.size();
        all.push_back(output.substr(at, output.find('\'', at) - at));
    }
    Arguments own = all;
    std::erase_if(own, [&](const std::string& name) { return !declared.contains(name); });
    if (own.size() == 1) return own.front();
    throw input_error(
        {files.front().string()}, "the testbench has several top modules",
        printable(fmt::format("give --testbench-top one of: {}", fmt::join(own.empty() ? all : own, ", "))));
}

/// What the testbench includes is a part of it.
void keep_included(const fs::path& folder, Provenance& provenance) {
    std::istringstream lines(read_file(folder / "Vtop__verFiles.dat"));
    for (std::string line; std::getline(lines, line);) {
        if (!line.starts_with("S ") || !line.ends_with('"')) continue;
        line.pop_back();
        const fs::path file = line.substr(line.rfind('"') + 1);
        std::error_code ignored;
        const auto is_it = [&](const fs::path& other) { return fs::equivalent(file, other, ignored); };
        if (!fs::is_regular_file(file, ignored) || is_it(tool_path(Tool::verilator)) ||
            is_it(verilator_root() / "include" / file.filename()) ||
            std::ranges::any_of(provenance.inputs, is_it, &InputFile::path))
            continue;
        keep_input(provenance, "testbench", file);
    }
}

/// The testbench's own `$dumpvars` would replace a file of the user's, perhaps the waveform of another simulator.
void disable_dumpvars(const fs::path& folder) {
    constexpr std::string_view opening = "::_traceDumpOpen() {";
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        if (!entry.path().filename().string().starts_with("Vtop__Syms")) continue;
        std::string text = read_file(entry.path());
        if (const std::size_t at = text.find(opening); at != std::string::npos)
            write_file(entry.path(), text.insert(at + opening.size(), " return;"));
    }
}

}  // namespace

fs::path build_testbench(TestRun& run, const SessionOptions& options, const Options& given) {
    const ScratchFolder scratch;
    const Arguments common = arguments_for(run.design(), options.design, given);
    const auto verilate = [&](const fs::path& folder, const std::string& top) {
        Arguments arguments = common;
        arguments.insert(arguments.end(), {"--Mdir", folder});
        if (!top.empty()) arguments.insert(arguments.end(), {"--top-module", top});
        return run_process(verilator_command(arguments, options.design.folder));
    };
    fs::path folder = fs::absolute(scratch.path()) / "first";
    ProcessResult result = verilate(folder, given.testbench_top);
    if (result.output.find("%Warning-MULTITOP") != std::string::npos)
        result = verilate(folder.replace_filename("second"), choose_top(result.output, given.testbench));
    if (!result.ok()) throw diagnose(result.output);

    keep_included(folder, run.report().provenance);
    disable_dumpvars(folder);
    write_file(folder / "main.cpp",
               render_template(embedded::testbench_main_cpp_in,
                               {{"out_of_events", out_of_events_status}, {"failed", failed_status}}));
    return build_program(folder, options.jobs, {});
}

}  // namespace hilt::measure
