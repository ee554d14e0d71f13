#include "host/frontend/testbench/bench.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <slang/ast/symbols/CompilationUnitSymbols.h>
#include <slang/ast/symbols/InstanceSymbols.h>
#include <slang/diagnostics/LookupDiags.h>

#include "host/frontend/testbench/four_states.hpp"
#include "host/frontend/testbench/parameters.hpp"
#include "host/frontend/testbench/same_logic.hpp"
#include "host/frontend/verilog/elaborate/members.hpp"

namespace hilt::bench {
namespace {

std::string design_top(const Simulation& simulation, const DesignOptions& design) {
    if (!design.top.empty()) return design.top;
    try {
        return std::string(Elaboration(design).top().getDefinition().name);
    } catch (const Error&) {
        // It may need the testbench's parameters. Any other fault comes up again with those.
        const std::vector<std::string> tops = simulation.tops(0, simulation.text().testbench_start);
        if (tops.size() != 1) throw;
        return tops.front();
    }
}

std::string testbench_top(const Simulation& simulation) {
    const Text& text = simulation.text();
    std::vector<std::string> tops = simulation.tops(text.testbench_start, text.library_start);
    if (tops.empty()) tops = simulation.tops(0, text.library_start);
    if (tops.size() == 1) return tops.front();
    if (tops.empty())
        throw input_error("no-top"_name, {}, "the testbench has no top module", "name it with --testbench-top");
    throw input_error("several-tops"_name, {}, "the testbench has several top modules",
                      fmt::format("give --testbench-top one of: {}", fmt::join(tops, ", ")));
}

std::string without_escapes(std::string path) {
    std::erase_if(path, [](char letter) { return letter == '\\' || letter == ' '; });
    return path;
}

const ast::InstanceSymbol& find_instance(const Simulation& simulation, const ast::InstanceSymbol& top,
                                         const std::string& module, const std::string& scope) {
    std::vector<std::string> paths;
    std::vector<const ast::InstanceSymbol*> fitting;
    for_each_member(top.body, [&](const ast::Symbol& symbol) {
        const auto* instance = symbol.as_if<ast::InstanceSymbol>();
        if (instance == nullptr || instance->getDefinition().name != module) return;
        const std::string& path = paths.emplace_back(without_escapes(instance->getHierarchicalPath()));
        if (scope.empty() || without_escapes(scope) == path || scope == "TOP." + path) fitting.push_back(instance);
    });
    if (fitting.size() == 1) return *fitting.front();
    const slang::SourceLocation at = top.getDefinition().location;
    if (paths.empty()) {
        throw simulation.error("no-instance"_name, at,
                               fmt::format("testbench '{}' has no instance of '{}'", top.name, module),
                               "check --top and --testbench-top");
    }
    paths.resize(std::min<std::size_t>(paths.size(), 8));
    throw simulation.error("unclear-instance"_name, at,
                           scope.empty() ? fmt::format("the testbench has several instances of '{}'", module)
                                         : fmt::format("'{}' is no instance of '{}' in the testbench", scope, module),
                           fmt::format("give --scope one of: {}", fmt::join(paths, ", ")));
}

bool leaves_code_unread(const slang::Diagnostic& diagnostic) {
    return diagnostic.isError() || diagnostic.code == slang::diag::UnknownSystemName;
}

/// Whether a name leads into the instance, anywhere in the text.
bool is_entered(const Simulation& simulation, const ast::InstanceSymbol& instance) {
    std::string_view last;
    for (auto token = simulation.root().tokens_begin(); token != simulation.root().tokens_end(); ++token) {
        const std::string_view text = (*token).valueText();
        if (last == instance.getArrayName() && (text == "." || text == "[")) return true;
        last = text;
    }
    return false;
}

std::set<std::pair<std::string, std::size_t>> lines_of_checks(const Simulation& simulation) {
    std::set<std::pair<std::string, std::size_t>> lines;
    // A check's place is that of its label, if it has one.
    std::array<slang::parsing::Token, 2> last{simulation.root().getFirstToken(), simulation.root().getFirstToken()};
    for (auto token = simulation.root().tokens_begin(); token != simulation.root().tokens_end();
         last = {last[1], *token}, ++token) {
        const std::string_view text = (*token).rawText();
        // Nothing shows for how long, or in which scopes, these have had an effect.
        for (const char* control : {"$assertoff", "$assertkill", "$assertcontrol", "$assertfailoff"}) {
            if (text == control) return {};
        }
        if (text != "assert" && text != "assume" && text != "$error" && text != "$fatal") continue;
        for (const slang::parsing::Token start : {*token, last[1].rawText() == ":" ? last[0] : *token}) {
            const Place place = simulation.place(start.location());
            lines.emplace(place.file, place.line);
        }
    }
    return lines;
}

}  // namespace

Bench read_bench(Text text, const DesignOptions& design, const std::string& top, const std::string& scope) {
    const Simulation simulation(std::move(text));
    DesignOptions measured = design;
    measured.predicates.clear();
    measured.top = design_top(simulation, measured);
    const std::string top_name = top.empty() ? testbench_top(simulation) : top;
    const std::unique_ptr<ast::Compilation> compilation = simulation.compile(top_name);
    const slang::Diagnostics& diagnostics = compilation->getAllDiagnostics();
    const auto* const fault = std::ranges::find_if(diagnostics, leaves_code_unread);
    const auto tops = compilation->getRoot().topInstances;
    if (tops.empty()) {
        throw input_error("unknown-module"_name, {},
                          fmt::format("the testbench has no module '{}' that can be its top", top_name),
                          "check --testbench-top");
    }
    const ast::InstanceSymbol& instance = find_instance(simulation, *tops.front(), measured.top, scope);
    // Verilator takes some code that slang does not. It cannot be looked into, so it must keep out of the design.
    const bool is_open = fault != diagnostics.end() && is_entered(simulation, instance);
    for (const slang::Diagnostic& each : diagnostics) {
        const std::size_t at = each.location.offset();
        if (leaves_code_unread(each) &&
            (is_open || at < simulation.text().testbench_start || at >= simulation.text().library_start))
            throw simulation.error(each);
    }

    measured.parameters = adopt_parameters(simulation, instance, design.parameters);
    const Elaboration hardware(measured);
    require_same_logic(simulation, instance, hardware);
    Bench bench{top_name, without_escapes(instance.getHierarchicalPath()), measured.parameters};
    prepare_text(simulation, instance, hardware, design.power_up == PowerUp::unknown && design.zero_patterns.empty(),
                 bench);
    if (fault != diagnostics.end()) bench.unset = {};
    bench.checks_run = lines_of_checks(simulation);
    return bench;
}

}  // namespace hilt::bench
