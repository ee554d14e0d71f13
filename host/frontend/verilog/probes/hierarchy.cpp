#include "host/frontend/verilog/probes/hierarchy.hpp"

#include <algorithm>
#include <bit>
#include <memory>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <slang/ast/symbols/BlockSymbols.h>
#include <slang/ast/symbols/CompilationUnitSymbols.h>
#include <slang/ast/symbols/InstanceSymbols.h>
#include <slang/ast/symbols/MemberSymbols.h>
#include <slang/ast/symbols/PortSymbols.h>
#include <slang/ast/symbols/VariableSymbols.h>
#include <slang/ast/types/NetType.h>
#include <slang/syntax/AllSyntax.h>

#include "host/frontend/verilog/elaborate/members.hpp"
#include "host/frontend/verilog/elaborate/queries.hpp"
#include "host/frontend/verilog/probes/behaviour.hpp"
#include "host/frontend/verilog/stamps/stamps.hpp"
#include "host/model/design/boundary.hpp"

namespace hilt {
namespace {

using ast::SymbolKind;
using syntax::SyntaxKind;

constexpr std::uint64_t loop_multiplier = 0xd6e8'feb8'6659'fd93;

const syntax::SyntaxNode& item_around(const syntax::SyntaxNode& node) {
    return syntax::MemberSyntax::isKind(node.kind) ? node : item_around(*node.parent);
}

std::string size_code(const syntax::VariableDimensionSyntax& dimension) {
    const syntax::SelectorSyntax& selector = *dimension.specifier->as<syntax::RangeDimensionSpecifierSyntax>().selector;
    const auto* range = selector.as_if<syntax::RangeSelectSyntax>();
    if (range == nullptr) return fmt::format("({})", print_code(selector));
    return fmt::format("((({0}) > ({1}) ? ({0}) - ({1}) : ({1}) - ({0})) + 1)", print_code(*range->left),
                       print_code(*range->right));
}

class Hierarchy {
public:
    Hierarchy(const Elaboration& design, DecisionTable& table, LiveSubroutines& live, const DesignOptions& options)
        : design_(design), table_(table), probes_(design), behaviour_(design, probes_, edits_, live) {
        if (options.faults != DesignOptions::Faults::none)
            behaviour_.hook_with(hooks_.emplace(options.faultless_keys),
                                 options.faults == DesignOptions::Faults::assignments_too);
    }

    Edits run() {
        const Region& top = body(design_.top(), 0, nullptr);
        for (std::size_t i = 0; i < design_.interfaces().size(); ++i)
            body(*design_.interfaces()[i], interface_key(i), top.scope);
        // Only now, since a call may reach into any scope, and a subroutine's keys depend on its region.
        for (const auto& [symbol, region] : members_) member(*symbol, *region);
        behaviour_.finish();
        const std::vector<PointId> renumbered = probes_.finish(table_, edits_);
        for (const auto& [id, origin] : behaviour_.origins()) origins.emplace(renumbered[id], origin);
        if (hooks_) hooks_->finish(table_, renumbered, edits_);
        for (const auto& [written, instantiation] : instantiations_) connect(*written, instantiation);
        for (const auto& [written, declaration] : loops_) declare_loop_key(*written, declaration);
        return std::move(edits_);
    }

    std::map<PointId, PointOrigin> origins;

private:
    struct Instantiation {
        std::string loop_code;
        std::vector<std::uint64_t> salts;  ///< By element of the largest array that it makes.
    };

    const Region& body(const ast::InstanceSymbol& instance, std::uint64_t key,
                       std::shared_ptr<const DesignScope> parent) {
        add_probe_ports(*instance.getDefinition().getSyntax()->as<syntax::ModuleDeclarationSyntax>().header, edits_);
        const ast::DefinitionSymbol& definition = instance.getDefinition();
        Region& region = probes_.add_region({design_.path(instance), true, key});
        region.scope = std::make_shared<DesignScope>(region.instance, std::string(definition.name),
                                                     design_.place(definition.location), std::move(parent));
        scope(instance.body, region);
        return region;
    }

    void scope(const ast::Scope& members, const Region& region) {
        behaviour_.enter(members, region);
        for (const ast::Symbol& symbol : members.members()) {
            if (design_.is_added(symbol.location)) continue;
            if (const auto* generated = symbol.as_if<ast::GenerateBlockSymbol>()) {
                if (!generated->isUninstantiated) scope(*generated, inner_region(*generated, region));
            } else if (const auto* array = symbol.as_if<ast::GenerateBlockArraySymbol>()) {
                generate_loop(*array, region);
            } else {
                element(symbol, region, 0);
            }
        }
    }

    void member(const ast::Symbol& symbol, const Region& region) {
        if (const auto* block = symbol.as_if<ast::ProceduralBlockSymbol>()) {
            if (block->procedureKind == ast::ProceduralBlockKind::Initial ||
                probes_.skip_debug({.region = &region}, block->getSyntax()))
                return;
            check_sensitivity(*block);
            behaviour_.process(*block, region);
        } else if (const auto* assign = symbol.as_if<ast::ContinuousAssignSymbol>()) {
            continuous(assign->getAssignment(), symbol, region);
        } else if (const auto* net = symbol.as_if<ast::NetSymbol>()) {
            check_net_type(*net);
            if (net->getInitializer() != nullptr) continuous(*net->getInitializer(), symbol, region);
        } else if (const auto* instance = symbol.as_if<ast::InstanceSymbol>()) {
            connections(*instance, region);
        } else if (const auto* gate = symbol.as_if<ast::PrimitiveInstanceSymbol>()) {
            primitive(*gate, region);
        }
    }

    void connections(const ast::InstanceSymbol& instance, const Region& region) {
        if (is_bound(instance)) {
            probes_.skip({.region = &region}, *instance.getSyntax()->parent,
                         "it is added by 'bind', which synthesis ignores");
            return;
        }
        for (const ast::PortConnection* connection : instance.getPortConnections()) {
            if (connection->port.kind == SymbolKind::InterfacePort) continue;
            const ast::Expression* value = connection->getExpression();
            // An output's connection is an assignment to a fixed target.
            if (value != nullptr && value->kind != ast::ExpressionKind::Assignment)
                continuous(*value, instance, region);
        }
    }

    void continuous(const ast::Expression& expression, const ast::Symbol& symbol, const Region& region) {
        const syntax::SyntaxNode& item = item_around(*symbol.getSyntax());
        // A value in the list of ports is a constant default.
        if (item.kind == SyntaxKind::ImplicitAnsiPort ||
            probes_.skip_debug({.region = &region}, bare(expression).syntax))
            return;
        const Context context{
            .region = &region, .armed = "hilt__sample", .fault = behaviour_.fault_input(), .construct = &item};
        probes_.place(context, {&item, Anchor::Kind::beside_item}, behaviour_.root(expression, context));
        if (const auto* net = symbol.as_if<ast::NetSymbol>())
            behaviour_.hook_assignment(*net->getSyntax(), identifier(net->name), expression, net->getType(), context);
    }

    void primitive(const ast::PrimitiveInstanceSymbol& gate, const Region& region) {
        const Context context{.region = &region, .construct = &item_around(*gate.getSyntax())};
        const std::string reason = "it is a gate primitive";
        probes_.skip(context, *context.construct, reason);
        for (const ast::Expression* connection : gate.getPortConnections())
            behaviour_.skip(*connection, context, reason);
    }

    void check_net_type(const ast::NetSymbol& net) const {
        const ast::NetType::NetKind kind = net.netType.netKind;
        if (kind != ast::NetType::Tri0 && kind != ast::NetType::Tri1 && kind != ast::NetType::TriReg) return;
        throw design_.error(
            "drive-strength"_name, net.location,
            fmt::format("'{}' is a {} net, and hilt has no model of drive strengths", net.name, net.netType.name),
            "declare it as a wire, and assign the value that it has when nothing drives it");
    }

    void check_sensitivity(const ast::ProceduralBlockSymbol& block) {
        const ast::Symbol* missing = missing_from_sensitivity(block);
        if (missing == nullptr || !warned_.insert(block.getSyntax()).second) return;
        table_.warnings.push_back(
            warning_of("incomplete-event-list"_name, design_.place(block.location),
                       fmt::format("this block reads '{}', which its event list leaves out", missing->name),
                       "hilt treats it as 'always @*', as synthesis does; your simulator may not"));
    }

    Region& inner_region(const ast::Symbol& block, Region outer) {
        outer.instance = design_.path(block);
        outer.scope = std::make_shared<DesignScope>(outer.instance, outer.scope->module, design_.place(block.location),
                                                    outer.scope);
        return probes_.add_region(std::move(outer));
    }

    void generate_loop(const ast::GenerateBlockArraySymbol& array, const Region& outer) {
        const auto& written = array.getSyntax()->as<syntax::LoopGenerateSyntax>();
        const std::uint64_t salt = probes_.salt(written, "");
        const std::string name = fmt::format("hilt__loop{:016x}", salt);
        loops_[&written] = fmt::format(
            "localparam [63:0] {0} = (({1} ^ ({1} >> 29)) + 64'h{2:016x} + {{32'd0, 32'({3})}}) * 64'h{4:016x};", name,
            outer.loop_code, salt, identifier(written.identifier.valueText()), loop_multiplier);
        for (const ast::GenerateBlockSymbol* entry : array.entries) {
            const auto index = static_cast<std::uint32_t>(entry->getArrayIndex()->as<std::int64_t>().value_or(0));
            Region& region = inner_region(*entry, outer);
            region.loop_key = ((outer.loop_key ^ (outer.loop_key >> 29U)) + salt + index) * loop_multiplier;
            region.loop_code = name;
            scope(*entry, region);
        }
    }

    void declare_loop_key(const syntax::LoopGenerateSyntax& loop, const std::string& declaration) {
        if (const auto* block = loop.block->as_if<syntax::GenerateBlockSyntax>()) {
            edits_[block->beginName != nullptr ? block->beginName->name : block->begin].after = declaration;
        } else {
            edits_.wrap(*loop.block, declaration, "");
            edits_.enclose(*loop.block);
        }
    }

    /// `position` counts the elements of an array of instances from the right, as a connection is sliced.
    void element(const ast::Symbol& symbol, const Region& outer, std::size_t position) {
        if (const auto* array = symbol.as_if<ast::InstanceArraySymbol>()) {
            const std::size_t count = array->elements.size();
            for (std::size_t i = 0; i < count; ++i) {
                const std::size_t from_right = array->range.left >= array->range.right ? i : count - 1 - i;
                element(*array->elements[i], outer, (position * count) + from_right);
            }
            return;
        }
        const auto* instance = symbol.as_if<ast::InstanceSymbol>();
        members_.emplace_back(&symbol, &outer);
        if (instance == nullptr || is_bound(*instance)) return;
        const auto& written = instance->getSyntax()->as<syntax::HierarchicalInstanceSyntax>();

        Instantiation& instantiation = instantiations_[&written];
        instantiation.loop_code = outer.loop_code;
        while (instantiation.salts.size() <= position) {
            instantiation.salts.push_back(probes_.salt(written, std::to_string(instantiation.salts.size())));
        }
        body(*instance, std::rotl(outer.instance_key, 7) ^ outer.loop_key ^ instantiation.salts[position], outer.scope);
    }

    void connect(const syntax::HierarchicalInstanceSyntax& written, const Instantiation& instantiation) {
        std::string keys;
        for (const std::uint64_t salt : instantiation.salts) {
            keys.insert(0, fmt::format("{{hilt__scope[56:0], hilt__scope[63:57]}} ^ {} ^ 64'h{:016x}{}",
                                       instantiation.loop_code, salt, keys.empty() ? "" : ", "));
        }
        if (written.decl != nullptr && !written.decl->dimensions.empty()) {
            std::string width = "64";
            for (const auto* dimension : written.decl->dimensions) width += " * " + size_code(*dimension);
            keys = fmt::format("({})'({{{}}})", width, keys);
        }
        const auto is_named = [](const syntax::PortConnectionSyntax* connection) {
            return connection->kind == SyntaxKind::NamedPortConnection ||
                   connection->kind == SyntaxKind::WildcardPortConnection;
        };
        const std::string_view rest = written.connections.empty() ? "" : ",";
        edits_[written.openParen].after =
            written.connections.empty() || is_named(written.connections[0])
                ? fmt::format(".hilt__sample(hilt__sample), .hilt__edge(hilt__edge), .hilt__scope({}){}", keys, rest)
                : fmt::format("hilt__sample, hilt__edge, {},", keys);
    }

    const Elaboration& design_;
    DecisionTable& table_;
    Edits edits_;
    Probes probes_;
    std::optional<FaultHooks> hooks_;
    Behaviour behaviour_;
    std::vector<std::pair<const ast::Symbol*, const Region*>> members_;
    std::map<const syntax::HierarchicalInstanceSyntax*, Instantiation> instantiations_;
    std::map<const syntax::LoopGenerateSyntax*, std::string> loops_;
    std::set<const syntax::SyntaxNode*> warned_;
};

}  // namespace

void add_probe_ports(const syntax::ModuleHeaderSyntax& header, Edits& edits) {
    const std::string declared = "input wire hilt__sample, input wire hilt__edge, input wire [63:0] hilt__scope";
    if (header.ports == nullptr) {
        edits[header.semi].before = "(" + declared + ")";
        return;
    }
    Edit& opening = edits[header.ports->getFirstToken()];
    const auto* named_only = header.ports->as_if<syntax::NonAnsiPortListSyntax>();
    if (header.ports->getChildCount() == 2) {
        opening.after = declared;
    } else if (named_only == nullptr) {
        opening.after = declared + ",";
    } else {
        opening.after = "hilt__sample, hilt__edge, hilt__scope,";
        edits[header.semi].after = "input wire hilt__sample, hilt__edge; input wire [63:0] hilt__scope;";
    }
}

Edits instrument(const Elaboration& design, DecisionTable& table, const DesignOptions& options) {
    // A walk may meet a call with constant arguments before it learns that the subroutine is live.
    for (LiveSubroutines live;;) {
        const std::size_t live_before = live.size();
        DecisionTable result = table;
        Hierarchy hierarchy(design, result, live, options);
        Edits edits = hierarchy.run();
        if (live.size() > live_before) continue;
        stamp_points(design, hierarchy.origins, result.points);
        table = std::move(result);
        return edits;
    }
}

}  // namespace hilt
