#include "host/frontend/verilog/probes/given_decisions.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <slang/ast/symbols/CompilationUnitSymbols.h>
#include <slang/ast/symbols/InstanceSymbols.h>
#include <slang/syntax/AllSyntax.h>

#include "hil/core/cache.hpp"
#include "host/engine/graph/random.hpp"
#include "host/frontend/verilog/probes/fault_hooks.hpp"
#include "host/frontend/verilog/probes/hierarchy.hpp"
#include "host/frontend/verilog/probes/probes.hpp"

namespace hilt {
namespace {

/// It changes with the names and the logic, and not with the layout of the file.
std::string signature_of(const Point& point) {
    std::string signature = point.instance + '\n' + point.text;
    for (const Condition& condition : point.conditions) signature += '\n' + condition.text;
    for (const auto [op, left, right] : point.tree.nodes())
        signature += fmt::format("\n{} {} {}", static_cast<int>(op), left, right);
    return signature;
}

/// Counts the steps since the reset, as far as any decision waits.
std::string age_counter(const DesignOptions& options, std::uint64_t latest) {
    const std::string reset = options.resets_high.empty() ? "1'b0" : identifier(options.resets_high.front());
    return fmt::format(
        "logic [{0}:0] hilt__age = '0; always @(posedge {1}) if ({2}) hilt__age <= '0; "
        "else if (hilt__age != 64'd{3}) hilt__age <= hilt__age + 1'b1;",
        std::bit_width(latest) - 1, identifier(options.clocks.front().name), reset, latest);
}

/// What drives the net that a decision's outcome is, if that is one plain assignment.
const syntax::ExpressionSyntax* driver_of(const syntax::ModuleDeclarationSyntax& module, std::string_view net) {
    for (const syntax::MemberSyntax* member : module.members) {
        if (const auto* nets = member->as_if<syntax::NetDeclarationSyntax>()) {
            const syntax::DeclaratorSyntax& first = *nets->declarators[0];
            if (first.initializer != nullptr && first.name.valueText() == net) return first.initializer->expr;
        } else if (const auto* assign = member->as_if<syntax::ContinuousAssignSyntax>()) {
            const auto& first = assign->assignments[0]->as<syntax::BinaryExpressionSyntax>();
            if (print_code(*first.left) == fmt::format(" {}", net)) return first.right;
        }
    }
    return nullptr;
}

}  // namespace

Edits probe_given_decisions(const Elaboration& design, const DesignOptions& options, DecisionTable& table) {
    const auto& module = design.top().getDefinition().getSyntax()->as<syntax::ModuleDeclarationSyntax>();
    Edits edits;
    add_probe_ports(*module.header, edits);
    std::map<std::string, int> occurrences;
    std::uint64_t latest = 0;
    std::string code;
    FaultHooks hooks;
    for (const GivenDecision& given : options.decisions.value()) {
        const auto id = static_cast<PointId>(table.points.size());
        Point& point = table.points.emplace_back(given.point);
        const std::string signature = signature_of(point);
        point.id = sha256(fmt::format("{}\n{}", signature, occurrences[signature]++)).substr(0, 16);
        if (point.instance.empty()) point.instance = table.top;
        const std::uint64_t key = scrambled(id + 1);
        table.keys[key] = ProbedPoint{id, given.nets.size()};

        std::string bits = fmt::format("1'({} )", given.outcome);
        for (const std::string& net : given.nets) bits.insert(0, fmt::format("1'({} ), ", net));
        const bool takes_fault =
            options.faults != DesignOptions::Faults::none && std::ranges::count(given.nets, given.outcome) == 0;
        if (const auto* driver = takes_fault ? driver_of(module, given.outcome) : nullptr) {
            const std::size_t count = given.nets.size();
            edits.wrap(*driver, "((",
                       fmt::format(") ^ {})", hooks.flip({.fault = fault_in_module},
                                                         {key, fmt::format("64'h{:x}", key)}, point.tree, given.nets,
                                                         {count, "1'b0"}, std::vector<std::string>(count))));
        }
        // Without state, every step is like the first.
        const std::uint64_t start = options.clocks.empty() ? 0 : given.start;
        latest = std::max(latest, start);
        code += fmt::format(" `HILT__COMB if (hilt__sample{}) {}",
                            start == 0 ? "" : fmt::format(" && hilt__age >= 64'd{}", start),
                            probe_statement(design, "64'd0", fmt::format("64'h{:x}", key), given.nets.size(), bits));
    }
    edits[module.endmodule].before = (latest == 0 ? "" : age_counter(options, latest)) + code;
    if (options.faults != DesignOptions::Faults::none) hooks.finish(table, {}, edits);
    return edits;
}

}  // namespace hilt
