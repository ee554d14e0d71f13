#include "host/frontend/verilog/copy.hpp"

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

Copies make_copies(const DesignOptions& options, bool rising) {
    const bool selects = !options.only.empty() || !options.exclude.empty();
    if (selects && options.decisions)
        throw input_error({}, "a diagram has no instances or files to choose from", "leave out --only and --exclude");
    const Elaboration design(options);
    Copies copies{.top = std::string(design.top().getDefinition().name),
                  .top_code = instantiation_code(design, design.top(), options, ""),
                  .top_place = design.place(design.top().getDefinition().location),
                  .files = design.files()};

    Edits normal = normalise(design, copies);
    if (!options.has_first_rules) copies.first_values = first_values_in(design, normal);
    describe_ports(design, options, copies, normal);
    copies.plain = print_design(design, normal, {});
    Edits probes = options.decisions ? probe_given_decisions(design, options, copies)
                                     : instrument(design, copies, options.faults, normal);
    if (options.decisions) stamp_given_points(design, *options.decisions, copies.points);
    copies.omissions.assertions = find_assertions(design, options);
    if (selects) select_points(options, instance_paths(design), copies);
    probe_predicates(design, options, rising, copies, probes);
    copies.instrumented = print_design(design, normal, probes);
    return copies;
}

}  // namespace hilt
