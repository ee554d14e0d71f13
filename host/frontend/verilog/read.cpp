#include "host/frontend/verilog/read.hpp"

#include <slang/ast/symbols/CompilationUnitSymbols.h>
#include <slang/ast/symbols/InstanceSymbols.h>

#include "host/frontend/verilog/elaborate/assertions.hpp"
#include "host/frontend/verilog/elaborate/members.hpp"
#include "host/frontend/verilog/probes/given_decisions.hpp"
#include "host/frontend/verilog/probes/hierarchy.hpp"
#include "host/frontend/verilog/probes/predicates.hpp"
#include "host/frontend/verilog/rewrite/first_values.hpp"
#include "host/frontend/verilog/rewrite/normalise.hpp"
#include "host/frontend/verilog/rewrite/ports.hpp"
#include "host/frontend/verilog/stamps/stamps.hpp"
#include "host/frontend/verilog/wrapper.hpp"
#include "host/model/design/selection.hpp"

namespace hilt {
namespace {

std::set<std::string> instance_paths(const Elaboration& design) {
    std::set<std::string> paths{design.path(design.top())};
    for_each_member(design.top().body, [&](const ast::Symbol& symbol) {
        if (symbol.kind == ast::SymbolKind::Instance) paths.insert(design.path(symbol));
    });
    return paths;
}

}  // namespace

ProbedDesign read_verilog(const DesignOptions& options, std::span<const Clock> clocks) {
    const bool selects = !options.only.empty() || !options.exclude.empty();
    if (selects && options.decisions)
        throw input_error("stray-option"_name, {}, "a diagram has no instances or files to choose from",
                          "leave out --only and --exclude");
    const Elaboration design(options);
    DecisionTable table{.top = std::string(design.top().getDefinition().name),
                        .top_place = design.place(design.top().getDefinition().location),
                        .files = design.files()};
    VerilogCopy copy;
    copy.top_code = instantiation_code(design, design.top(), options, "");

    Edits normal = normalise(design, table);
    if (!options.has_first_rules) copy.first_values = first_values_in(design, normal);
    copy.boundary = std::make_shared<Boundary>(describe_ports(design, options, table, normal));
    copy.printed = print_design(design, normal, {});
    Sources sources{.plain = std::make_shared<VerilogCopy>(copy), .boundary = copy.boundary};

    Edits probes =
        options.decisions ? probe_given_decisions(design, options, table) : instrument(design, table, options);
    if (options.decisions) stamp_given_points(design, *options.decisions, table.points);
    for (const Point& point : table.points) copy.probe_words.insert(words_for(point.conditions.size() + 1));
    table.omissions.assertions = find_assertions(design, options);
    const std::set<std::string> libraries = options.has_first_rules ? std::set<std::string>() : design.library_files();
    if (selects || !libraries.empty()) select_points(options, instance_paths(design), table, libraries);
    probe_predicates(design, options, clocks, table, probes);
    if (table.predicate_count > 0) copy.probe_words.insert(words_for(table.predicate_count + 1));
    copy.variant = Variant::instrumented;
    copy.printed = print_design(design, normal, probes);
    copy.fault_package = probes.fault_package;
    sources.instrumented = std::make_shared<VerilogCopy>(std::move(copy));
    return {std::move(table), std::move(sources)};
}

}  // namespace hilt
