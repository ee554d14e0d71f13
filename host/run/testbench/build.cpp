#include "host/run/testbench/build.hpp"

#include <algorithm>
#include <cctype>
#include <sstream>

#include "embedded/testbench_fill_h_in.hpp"
#include "embedded/testbench_main_cpp_in.hpp"
#include "hil/core/template.hpp"
#include "sim/verilator/build.hpp"

namespace hilt::measure {
namespace {

bool is_word_letter(char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

std::vector<std::string> arguments_for(const Design& design) {
    // Arrays that are ports must be traced, and larger ones would only slow the run.
    std::size_t elements = 1;
    std::size_t width = 256;
    for (const TopPort& port : design.table.ports) {
        elements = std::max(elements, port.elements.size());
        width = std::max(width, port.width);
    }
    return {"--timing",
            "--assert",
            "--trace-vcd",
            "--trace-underscore",
            "--no-trace-params",
            "--no-skip-identical",
            "-Wno-TIMESCALEMOD",
            "--x-assign",
            "unique",
            "--x-initial",
            "unique",
            "--trace-max-array",
            std::to_string(elements),
            "--trace-max-width",
            std::to_string(width)};
}

/// Whether a line of Verilator's C++ may name one of these variables. It joins scopes with `__`, and spells other
/// characters and long names in ways of its own.
bool may_name(std::string_view line, const std::set<std::string>& names) {
    for (const std::string_view mark : {"__Vhsh", "__02", "__03", "__05F"}) {
        if (line.find(mark) != std::string_view::npos) return true;
    }
    for (const auto* start = line.begin(); start != line.end();) {
        const auto* const end = std::find_if_not(start, line.end(), is_word_letter);
        const std::string_view word(start, end);
        for (std::size_t at = 0; at < word.size(); ++at) {
            if ((at == 0 || word.substr(0, at).ends_with("__")) && names.contains(std::string(word.substr(at))))
                return true;
        }
        start = std::find_if(end, line.end(), is_word_letter);
    }
    return false;
}

/// Lets hilt choose what stands for each `x` in the text, and for the variables that are `unset`. All others start at
/// 0 in every run, so that a testbench which waits for one takes the same course. Returns whether there is any.
bool take_over_fills(std::string& text, const bench::Unset& unset) {
    constexpr std::string_view of_variable = "VL_SCOPED_RAND_RESET_";
    constexpr std::string_view of_literal = "VL_SCOPED_RAND_RESET_ASSIGN_";
    if (text.find(of_variable) == std::string::npos) return false;
    std::istringstream lines(text);
    text.clear();
    bool has_any = false;
    for (std::string line; std::getline(lines, line); text += line + '\n') {
        const std::size_t at = line.find(of_variable);
        if (at == std::string::npos) continue;
        const bool is_literal = std::string_view(line).substr(at).starts_with(of_literal);
        if (!is_literal && unset.names && !may_name(line, *unset.names)) continue;
        line.replace(at, (is_literal ? of_literal : of_variable).size(), "hilt_fill_");
        has_any = true;
    }
    return has_any;
}

}  // namespace

void disable_dumpvars(std::span<std::string> texts) {
    constexpr std::string_view opening = "::_traceDumpOpen() {";
    for (std::string& text : texts) {
        if (const std::size_t at = text.find(opening); at != std::string::npos) {
            text.insert(at + opening.size(), " return;");
            return;
        }
    }
    // However it opens a waveform, the name goes through these calls of the runtime's public interface.
    if (std::ranges::none_of(texts,
                             [](const std::string& text) { return text.find("->dumpfile") != std::string::npos; }))
        return;
    throw tool_error(
        "dumpvars-not-disabled"_name, "hilt cannot keep this Verilator from writing the testbench's own waveform",
        "use the Verilator that hilt was built with, or take $dumpfile and $dumpvars out of the testbench");
}

Testbench read_testbench(const DesignOptions& design, const Options& given) {
    Preprocessed sources = preprocess(design, given.testbench);
    Testbench testbench{.design = design, .files = std::move(sources.files), .controls = std::move(sources.controls)};
    testbench.design.defines = std::move(sources.defines);
    testbench.bench = bench::read_bench(std::move(sources.text), testbench.design, given.testbench_top, given.scope);
    testbench.design.parameters = testbench.bench.parameters;
    return testbench;
}

TestbenchProgram build_testbench(const Testbench& testbench, const Design& design, std::size_t jobs) {
    const ScratchFolder scratch;
    const fs::path folder = scratch.path() / "model";
    write_file(scratch.path() / "testbench.sv", testbench.bench.recording_text);
    std::vector<std::string> arguments = arguments_for(design);
    for (const fs::path& file : testbench.controls) arguments.push_back(fs::absolute(file));
    arguments.insert(arguments.end(), {"--Mdir", folder, "--top-module", testbench.bench.top, "testbench.sv"});
    bench::Dependence dependence = testbench.bench.dependence;
    try {
        run_verilator(arguments, scratch.path());
    } catch (const Error&) {
        // Either the testbench has a fault, which comes up again, or a read is where none can be recorded.
        write_file(scratch.path() / "testbench.sv", testbench.bench.text);
        fs::remove_all(folder);
        run_verilator(arguments, scratch.path());
        for (const bench::Dependence::Read& read : dependence.reads)
            dependence.unseen.insert(dependence.unseen.end(), read.effects.begin(), read.effects.end());
    }

    std::vector<fs::path> files;
    std::vector<std::string> texts;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        if (entry.path().extension() == ".cpp") texts.push_back(read_file(files.emplace_back(entry.path())));
    }
    disable_dumpvars(texts);
    bool has_fills = false;
    for (std::size_t i = 0; i < files.size(); ++i) {
        has_fills = take_over_fills(texts[i], testbench.bench.unset) || has_fills;
        write_file(files[i], "#include \"fill.h\"\n" + texts[i]);
    }
    write_file(folder / "fill.h", embedded::testbench_fill_h_in);
    write_file(folder / "main.cpp",
               render_template(embedded::testbench_main_cpp_in,
                               {{"out_of_events", out_of_events_status}, {"failed", failed_status}}));
    return {build_program(folder, jobs, {}), has_fills, std::move(dependence)};
}

}  // namespace hilt::measure
