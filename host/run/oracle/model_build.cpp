// A model's cache key is its preprocessed text, which holds every header that it includes, wherever that lies. That
// same text is what gets compiled, so a file that is saved during the build cannot end up under the wrong key.

#include "host/run/oracle/model_build.hpp"

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "embedded/model_link_hpp_in.hpp"
#include "embedded/model_mailbox_hpp.hpp"
#include "embedded/model_runner_cpp_in.hpp"
#include "hil/core/cache.hpp"
#include "hil/core/error.hpp"
#include "hil/core/template.hpp"
#include "hil/core/tools.hpp"
#include "host/model/text/names.hpp"
#include "host/run/oracle/model.hpp"
#include "host/run/oracle/model_errors.hpp"
#include "host/run/oracle/model_isolation.hpp"

namespace hilt {
namespace {

using Arguments = std::vector<std::string>;

constexpr Deadline::Seconds compile_timeout{600};
constexpr const char* symbols_name = "symbols.txt";

/// A model decides what is right, so the common kinds of undefined behaviour are defined, or made to fail loudly.
/// Distributions build SystemC as C++17, and its headers must be told so to link with it.
Arguments common_flags() {
    return {"-std=c++20",
            "-O2",
            "-fwrapv",
            "-D_GLIBCXX_ASSERTIONS",
            "-Werror=return-type",
            "-fdiagnostics-color=never",
            "-DSC_CPLUSPLUS=201703L"};
}

ProcessResult run_compiler(const Arguments& arguments) {
    Arguments all = common_flags();
    all.insert(all.end(), arguments.begin(), arguments.end());
    Command command = tool_command(Tool::compiler, std::move(all));
    command.environment.emplace_back("LC_ALL", "C");  // Its messages are searched for a place.
    return run_process(command, Deadline(compile_timeout));
}

Arguments key_with(Arguments sources) {
    sources.push_back(tool_stamp(Tool::compiler));
    sources.push_back(fmt::format("{}", fmt::join(common_flags(), " ")));
    return sources;
}

/// The part of the program that is the same for every model, as an object file.
fs::path build_runner() {
    const std::string mailbox(embedded::model_mailbox_hpp);
    const std::string source =
        render_template(embedded::model_runner_cpp_in, {{"link", std::string(embedded::model_link_hpp_in)}});
    const auto build = [&](const fs::path& folder) {
        write_file(folder / "model_mailbox.hpp", mailbox);
        write_file(folder / "runner.cpp", source);
        const ProcessResult result = run_compiler({"-c", folder / "runner.cpp", "-o", folder / "runner.o"});
        if (!result.ok()) {
            throw tool_error("compiler-failed"_name, "the C++ compiler cannot build the program that runs models",
                             "run 'hilt doctor'; models need a compiler for C++20", result.output);
        }
    };
    return cached_build("model-runner", key_with({mailbox, source}), build) / "runner.o";
}

fs::path write_header(const Interface& interface) {
    const std::string text = model_header(interface);
    const std::string systemc = systemc_header(interface);
    const auto build = [&](const fs::path& folder) {
        write_file(folder / model_header_name, text);
        write_file(folder / systemc_header_name, systemc);
    };
    return cached_build("model-header", {text, systemc}, build) / model_header_name;
}

/// The table of symbols, from the `nm` that goes with the compiler.
std::string list_symbols(const fs::path& object) {
    const std::string nm(trimmed(run_compiler({"-print-prog-name=nm"}).output));
    const ProcessResult result = run_process({{nm, "--demangle", "--format=sysv", object}}, Deadline(compile_timeout));
    if (result.ok()) return result.output;
    throw tool_error("tool-failed"_name, "nm cannot read the compiled model", "install binutils", result.output);
}

}  // namespace

ModelProgram build_model(const fs::path& file, const Interface& interface) {
    read_file(file);  // An unreadable file is bad input, not a failure of the compiler.
    const fs::path header = write_header(interface);
    // The compiler would take these for an option and for a file of options.
    const fs::path source = file.string().starts_with('-') || file.string().starts_with('@') ? "." / file : file;
    const auto run_on_source = [&](Arguments arguments) {
        arguments.insert(arguments.end(), {"-include", header, "-I", header.parent_path(), "-x", "c++", source});
        return run_compiler(arguments);
    };

    const fs::path runner = build_runner();
    const ScratchFolder scratch;
    const fs::path preprocessed = scratch.path() / "model.ii";
    if (const ProcessResult result = run_on_source({"-E", "-o", preprocessed}); !result.ok())
        throw model_compile_error(source, result);

    const auto build = [&](const fs::path& folder) {
        const fs::path object = folder / "model.o";
        if (const ProcessResult result = run_compiler({"-c", preprocessed, "-o", object}); !result.ok()) {
            // Only the source as written gives true columns, and errors that see through macros.
            const ProcessResult as_written = result.expired ? result : run_on_source({"-fsyntax-only"});
            throw model_compile_error(source, as_written.ok() ? result : as_written);
        }
        const std::string symbols = list_symbols(object);
        write_file(folder / symbols_name, symbols);
        // Symbols are bound once, before the first fork, instead of again in every test.
        Arguments link{object, runner, "-Wl,-z,now", "-o", folder / "model"};
        if (symbols.find("sc_core::") != std::string::npos) link.emplace_back("-lsystemc");
        if (const ProcessResult result = run_compiler(link); !result.ok()) throw model_compile_error(source, result);
    };
    const fs::path entry = cached_build("model", key_with({read_file(preprocessed), runner, symbols_name}), build);
    const std::string symbols = read_file(entry / symbols_name);
    return {.path = entry / "model",
            .fork_each_test = !is_self_contained(symbols),
            .has_rules = symbols.find("hilt_rule_table") != std::string::npos,
            .is_clocked = symbols.find("hilt::detail::mark_as_clocked") != std::string::npos};
}

}  // namespace hilt
