#include <fmt/format.h>

#include "host/app/cli/commands.hpp"
#include "host/frontend/automata/drawing.hpp"
#include "host/model/text/console.hpp"
#include "host/model/text/names.hpp"

namespace hilt::cli {
namespace {

std::string text_for(const Project& project) {
    const std::string extension = lower_case(project.output.extension().string());
    if (project.output.empty() || extension == ".v" || extension == ".sv")
        return project.emitted->design.texts.front().text;
    if (extension != ".dot" && extension != ".gv" && extension != ".svg")
        throw input_error("unknown-format"_name, {project.output.string()}, "hilt cannot tell what to write here",
                          "end the name in .v, .dot or .svg");
    if (!project.automaton)
        throw input_error("not-an-automaton"_name, {project.output.string()}, "hilt draws only automata",
                          "end the name in .v");
    const std::string dot = to_dot(*project.automaton);
    return extension == ".svg" ? automata::to_svg(dot) : dot;
}

}  // namespace

ExitStatus emit_command(const Project& project) {
    if (!project.emitted) {
        throw input_error("nothing-to-emit"_name, {project.design.files.front().string()},
                          "this is no circuit or automaton",
                          "name a .json, .jff, .kiss2 or .dot file, or give --regex");
    }
    if (std::error_code ignored; fs::equivalent(project.output, project.emitted->source, ignored))
        throw input_error("would-overwrite"_name, {project.output.string()}, "this is the file that is being read",
                          "give -o another name");
    const std::string text = text_for(project);
    print_warnings(project.emitted->warnings);
    for (const std::string& note : project.emitted->notes) print_message("hilt: " + note);
    if (project.output.empty()) {
        fmt::print("{}", text);
    } else {
        write_file(project.output, text);
    }
    return ExitStatus::passed;
}

}  // namespace hilt::cli
