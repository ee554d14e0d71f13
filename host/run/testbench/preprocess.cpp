#include "host/run/testbench/preprocess.hpp"

#include <algorithm>
#include <charconv>
#include <map>
#include <set>
#include <sstream>
#include <utility>

#include <fmt/format.h>

#include "host/evidence/bundle/inputs.hpp"
#include "host/model/text/terminal.hpp"
#include "sim/verilator/build.hpp"

namespace hilt::measure {
namespace {

using Paths = std::vector<fs::path>;
using Words = std::vector<std::string>;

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
        return input_error("cannot-simulate"_name, place,
                           "Verilator cannot simulate this: " + printable(line.substr(end + 2)), "mend it, " + hint);
    }
    return input_error("cannot-simulate"_name, {}, "Verilator cannot simulate the testbench",
                       "check its files, " + hint, printable_lines(output.substr(0, 3000)));
}

/// Verilator would look for a relative name in the include folders first, and might take it for an option.
std::string as_argument(const fs::path& path) {
    return fs::absolute(path).string();
}

/// Gives files the names that they have from the current folder.
std::string with_given_names(std::string text) {
    const std::string prefix = " \"" + (fs::current_path() / "").string();
    std::istringstream lines(std::exchange(text, ""));
    for (std::string line; std::getline(lines, line); text += line + '\n') {
        const std::size_t at = line.starts_with("`line ") ? line.find(prefix) : std::string::npos;
        if (at != std::string::npos) line.erase(at + 2, prefix.size() - 2);
    }
    return text;
}

std::string macro_name(const std::string& define) {
    return define.substr(0, define.find_first_of("(= "));
}

/// What follows `define as -D has it: `NAME=BODY`, or `NAME(ARGUMENTS)=BODY`.
std::string as_define(std::string text) {
    for (std::size_t at = text.find('\n'); at != std::string::npos; at = text.find('\n'))
        text.replace(text[at - 1] == '\\' ? at - 1 : at, text[at - 1] == '\\' ? 2 : 1, " ");
    text.erase(text.find_last_not_of(' ') + 1);
    std::size_t end = macro_name(text).size();
    for (int depth = 0; end < text.size() && (depth > 0 || text[end] == '('); ++end)
        depth += text[end] == '(' ? 1 : text[end] == ')' ? -1 : 0;
    return text.substr(0, end) + "=" + text.substr(std::min(end + 1, text.size()));
}

class Preprocessor {
public:
    Preprocessor(const DesignOptions& design, const Paths& testbench) : design_(design) {
        result_.defines = design.defines;
        for (const fs::path& file : design.files) add(file, own_);
        for (const fs::path& file : testbench) add(file, file.extension() == ".vlt" ? result_.controls : testbench_);
        for (const fs::path& file : design.library_files) add(file, libraries_);
        for (const char* mark : {"testbench", "libraries"}) write_file(scratch_.path() / mark, "\n");
    }

    Preprocessed run() {
        find_libraries();
        if (adopt_macros()) find_libraries();
        const std::string& text = result_.text.text = with_given_names(std::move(result_.text.text));
        const std::string own_folder = scratch_.path().filename().string() + "/";
        result_.text.testbench_start = text.find(own_folder + "testbench");
        result_.text.library_start = text.find(own_folder + "libraries");
        std::istringstream lines(text);
        for (std::string line; std::getline(lines, line);) {
            const std::size_t start = line.find('"') + 1;
            if (line.starts_with("`line 1 \"") && line.ends_with("\" 1") && line.find(own_folder) == std::string::npos)
                result_.files.emplace_back(line.substr(start, line.rfind('"') - start));
        }
        // Generated sources name their own origins in the same way.
        std::erase_if(result_.files, [](const fs::path& file) { return !fs::is_regular_file(file); });
        return std::move(result_);
    }

private:
    bool add(const fs::path& file, Paths& list) {
        if (!named_.insert(place_among_inputs(file)).second) return false;
        list.push_back(file);
        return true;
    }

    [[nodiscard]] std::string expand(const Words& defines, bool with_testbench, const Words& more = {}) const {
        std::string macros;
        for (std::string define : defines) {
            const std::size_t equals = define.find('=');
            macros += fmt::format("`define {}\n",
                                  equals == std::string::npos ? define + " 1" : define.replace(equals, 1, " "));
        }
        write_file(scratch_.path() / "macros", macros);
        // A warning would be mixed into the text.
        Words arguments{
            "-E",           "--timing",         "--relative-includes", "-Wno-REDEFMACRO",         "-Wno-DEFOVERRIDE",
            "-Wno-BSSPACE", "-Wno-PREPROCZERO", "-Wno-BADSTDPRAGMA",   scratch_.path() / "macros"};
        arguments.insert(arguments.end(), more.begin(), more.end());
        for (const fs::path& folder : design_.include_folders) arguments.push_back("-I" + folder.string());
        for (const fs::path& file : own_) arguments.push_back("-I" + fs::absolute(file).parent_path().string());
        for (const fs::path& folder : design_.library_folders) arguments.push_back("-I" + folder.string());
        for (const Paths& files : {own_, Paths{scratch_.path() / "testbench"}, with_testbench ? testbench_ : Paths(),
                                   Paths{scratch_.path() / "libraries"}, libraries_})
            std::ranges::transform(files, std::back_inserter(arguments), as_argument);
        return run_verilator(arguments, design_.folder);
    }

    bool add_library(const std::string& module) {
        for (const Paths& folders : {design_.library_folders, design_.include_folders, Paths{design_.folder}}) {
            for (const fs::path& folder : folders) {
                for (const char* extension : {".sv", ".v"}) {
                    const fs::path file = folder / (module + extension);
                    if (std::error_code ignored; fs::is_regular_file(file, ignored)) return add(file, libraries_);
                }
            }
        }
        return false;
    }

    void find_libraries() {
        for (bool has_grown = true; has_grown;) {
            result_.text.text = expand(result_.defines, true);
            has_grown = false;
            for (const std::string& module : bench::missing_modules(result_.text.text))
                has_grown = add_library(module) || has_grown;
        }
    }

    [[nodiscard]] std::set<std::string> macros(bool with_testbench) const {
        constexpr std::string_view opening = "\n`define ";
        const std::string text = "\n" + expand(design_.defines, with_testbench, {"--dump-defines"});
        std::set<std::string> found;
        for (std::size_t at = text.find(opening); at != std::string::npos;) {
            const std::size_t start = at + opening.size();
            at = text.find(opening, start);
            found.insert(as_define(text.substr(start, at - start)));
        }
        return found;
    }

    /// The design's text with further macros.
    [[nodiscard]] std::string design_with(const Words& further) const {
        Words defines = design_.defines;
        defines.insert(defines.end(), further.begin(), further.end());
        return expand(defines, false, {"-P"});
    }

    /// Drops the macros in a range that `text` does not need. Most of a testbench's mean nothing to the design.
    void drop_idle(Words& kept, std::size_t start, std::size_t count, const std::string& text) const {
        Words fewer = kept;
        const auto first = fewer.begin() + static_cast<std::ptrdiff_t>(start);
        fewer.erase(first, first + static_cast<std::ptrdiff_t>(count));
        if (design_with(fewer) == text) {
            kept = std::move(fewer);
        } else if (count > 1) {
            drop_idle(kept, start + (count / 2), count - (count / 2), text);
            drop_idle(kept, start, count / 2, text);
        }
    }

    bool adopt_macros() {
        Words kept;
        std::ranges::set_difference(macros(true), macros(false), std::back_inserter(kept));
        if (kept.empty()) return false;
        const std::string text = design_with(kept);
        drop_idle(kept, 0, kept.size(), text);
        for (std::string& define : kept) {
            // `-D NAME` is how a user would write it, but stands for 1.
            if (define.ends_with('=')) define.pop_back();
            if (define.find('=') == std::string::npos && design_with(kept) != text) define += '=';
            const auto given = std::ranges::find(design_.defines, macro_name(define), macro_name);
            if (given == design_.defines.end()) continue;
            throw input_error(
                "macro-conflict"_name, {testbench_.front().string()},
                printable(fmt::format("-D {} contradicts the testbench, which defines {}", *given, define)),
                "leave out that -D: hilt takes the macro from the testbench");
        }
        result_.defines.insert(result_.defines.end(), kept.begin(), kept.end());
        return !kept.empty();
    }

    const DesignOptions& design_;
    ScratchFolder scratch_;
    std::set<fs::path> named_;
    Paths own_;
    Paths testbench_;
    Paths libraries_;
    Preprocessed result_;
};

}  // namespace

std::string run_verilator(const Words& arguments, const fs::path& folder) {
    ProcessResult result = run_process(verilator_command(arguments, folder));
    if (!result.ok()) throw diagnose(result.output);
    return std::move(result.output);
}

Preprocessed preprocess(const DesignOptions& design, const Paths& testbench) {
    for (const Paths* files : {&design.files, &testbench}) {
        // Verilator would look for a missing file in every folder, and would not name the cause.
        for (const fs::path& file : *files) read_text(file);
    }
    return Preprocessor(design, testbench).run();
}

}  // namespace hilt::measure
