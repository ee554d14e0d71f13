#include "host/frontend/verilog/rewrite/tristate.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <slang/ast/Expression.h>
#include <slang/ast/symbols/InstanceSymbols.h>
#include <slang/ast/symbols/MemberSymbols.h>
#include <slang/ast/symbols/PortSymbols.h>
#include <slang/ast/symbols/VariableSymbols.h>
#include <slang/ast/types/NetType.h>
#include <slang/ast/types/Type.h>
#include <slang/syntax/AllSyntax.h>

#include "embedded/tristate_sv_in.hpp"
#include "hil/core/template.hpp"
#include "host/frontend/verilog/elaborate/drivers.hpp"
#include "host/frontend/verilog/elaborate/floating.hpp"
#include "host/frontend/verilog/elaborate/members.hpp"
#include "host/frontend/verilog/elaborate/queries.hpp"

namespace hilt {
namespace {

using syntax::SyntaxKind;

constexpr const char* usual_form = "drive it as in: assign pad = enable ? value : 'z;";

void turn_to_inputs(const syntax::SyntaxNode& node, Edits& edits) {
    const bool is_header = node.kind == SyntaxKind::NetPortHeader || node.kind == SyntaxKind::VariablePortHeader;
    if (is_header && node.getFirstToken().kind == slang::parsing::TokenKind::InOutKeyword)
        edits[node.getFirstToken()].instead = "input";
    if (node.kind == SyntaxKind::TaskDeclaration || node.kind == SyntaxKind::FunctionDeclaration) return;
    for (const syntax::SyntaxNode* child : child_nodes(node)) turn_to_inputs(*child, edits);
}

bool is_wired_logic(const ast::ValueSymbol& signal) {
    using enum ast::NetType::NetKind;
    const auto* net = signal.as_if<ast::NetSymbol>();
    return net != nullptr && std::ranges::count(std::array{WAnd, WOr, TriAnd, TriOr}, net->netType.netKind) != 0;
}

std::string_view gate_type(const Driver& driver) {
    return driver.member->as<ast::PrimitiveInstanceSymbol>().primitiveType.name;
}

/// Whether any ordinary driver wins over one with this strength, at both levels.
bool is_pull_strength(const syntax::DriveStrengthSyntax& strength) {
    return std::ranges::all_of(std::array{strength.strength0, strength.strength1}, [](slang::parsing::Token level) {
        return !level.rawText().starts_with("strong") && !level.rawText().starts_with("supply");
    });
}

class Resolver {
public:
    Resolver(const Elaboration& design, const std::vector<PadNet>& pads, Edits& edits)
        : design_(design), pads_(pads), edits_(edits), drivers_(design) {
        for (const PadNet& pad : pads) {
            drivers_.make_tristate(*pad.signal);
            if (!pad.is_boxed) drivers_.drive_from_outside(*pad.signal);
        }
        drivers_.spread();
    }

    std::string run() {
        for (const syntax::SyntaxNode* declaration : design_.declarations()) turn_to_inputs(*declaration, edits_);
        std::vector<TemplateData> pads;
        for (const PadNet& pad : pads_) {
            pads.push_back({{"net", pad.net}, {"top", pad.signal->getType().getBitWidth() - 1}});
            const std::string name = net_of(*pad.signal).name;
            if (pad.is_boxed) {
                feed(whole(*pad.signal), pad.net + "_out", pad.net + "_enable");
                copies_.push_back({{"target", pad.net + "_in"}, {"source", design_.code(*pad.signal)}});
                continue;
            }
            for (const char* wire : {"_out", "_enable"})
                copies_.push_back({{"target", pad.net + wire}, {"source", name + wire}});
        }
        for (const Driver& driver : drivers_.all) {
            if (std::ranges::any_of(driver.signals, [&](const auto* signal) { return drivers_.is_tristate(*signal); }))
                replace(driver);
        }
        std::vector<TemplateData> nets;
        nets.reserve(nets_.size());
        for (const Net& net : nets_) nets.push_back(data_of(net));
        return render_template(embedded::tristate_sv_in,
                               {{"pads", pads}, {"nets", nets}, {"drivers", feeds_}, {"copies", copies_}});
    }

private:
    struct Net {
        const ast::ValueSymbol* signal;
        std::string name;
        std::vector<std::vector<std::pair<std::string, std::string>>> drivers;  ///< By bit: when on, and the value.
        Signals sources;  ///< The tri-state ports that drive it, and null for any other driver.
    };

    Net& net_of(const ast::ValueSymbol& signal) {
        const auto [entry, is_new] = numbers_.try_emplace(&signal, nets_.size());
        if (is_new) {
            if (is_wired_logic(signal)) {
                throw design_.error("tri-state"_name, signal.location,
                                    fmt::format("the tri-state signal '{}' is a wired AND or OR", signal.name),
                                    "declare it as a wire, and drive it as in: assign line = value ? 1'bz : 1'b0;");
            }
            nets_.push_back({&signal, fmt::format("hilt__net{}", nets_.size())});
            nets_.back().drivers.resize(signal.getType().getBitWidth());
        }
        return nets_[entry->second];
    }

    static std::vector<SignalBit> whole(const ast::ValueSymbol& signal) {
        std::vector<SignalBit> bits(signal.getType().getBitWidth());
        for (std::size_t i = 0; i < bits.size(); ++i) bits[i] = {&signal, i};
        return bits;
    }

    void feed(const std::vector<SignalBit>& bits, const std::string& value, const std::string& on,
              const ast::ValueSymbol* source = nullptr) {
        const std::string name = fmt::format("hilt__driver{}", feeds_.size());
        feeds_.push_back({{"name", name}, {"top", bits.size() - 1}, {"value", value}, {"on", on}});
        for (std::size_t i = 0; i < bits.size(); ++i) {
            Net& net = net_of(*bits[i].signal);
            net.sources.insert(source);
            net.drivers[bits[i].index].emplace_back(fmt::format("{}_on[{}]", name, i),
                                                    fmt::format("{}_value[{}]", name, i));
        }
    }

    [[nodiscard]] Error refuse(const Driver& driver, std::string_view what, const char* hint = usual_form) const {
        const slang::SourceLocation at =
            driver.value != nullptr ? driver.value->sourceRange.start() : driver.member->location;
        return design_.error("tri-state"_name, at,
                             fmt::format("the tri-state signal '{}' {}", (*driver.signals.begin())->name, what), hint);
    }

    void replace(const Driver& driver) {
        if (driver.kind == Driver::Kind::copy) {
            // An input may be tied to an `inout` that only reads it.
            if (driver.member->kind == ast::SymbolKind::Instance) return;
            throw refuse(driver, "is also assigned in a block");
        }
        const std::vector<SignalBit> bits =
            driver.target != nullptr ? bits_of(design_, *driver.target) : whole(**driver.signals.begin());
        if (bits.empty()) throw refuse(driver, "is not a fixed part of a vector here", "declare it as a packed array");
        if (driver.kind == Driver::Kind::port) replace_port(driver, bits);
        if (driver.kind == Driver::Kind::gate) replace_gate(driver, bits);
        if (driver.kind == Driver::Kind::assignment) replace_assignment(driver, bits);
    }

    void replace_port(const Driver& driver, std::vector<SignalBit> bits) {
        const auto& inner = driver.port->internalSymbol->as<ast::ValueSymbol>();
        if (drivers_.is_copied(inner))
            throw refuse(driver, fmt::format("gets its z from the variable '{}'", inner.name));
        const bool is_inout = driver.port->direction == ast::ArgumentDirection::InOut;
        if (is_inout) bits.resize(std::min<std::size_t>(bits.size(), inner.getType().getBitWidth()));
        if (drivers_.is_tristate(inner)) {
            const std::string name = net_of(inner).name;
            feed(bits, name + "_out", fmt::format("~{}'({{~{}_enable}})", bits.size(), name), &inner);
        } else {
            feed(bits, design_.code(inner), "'1");
        }
        if (!is_inout) disconnect(driver.member->as<ast::InstanceSymbol>(), *driver.port);
    }

    void disconnect(const ast::InstanceSymbol& instance, const ast::PortSymbol& port) {
        const auto& written = instance.getSyntax()->as<syntax::HierarchicalInstanceSyntax>();
        const auto ports = instance.body.getPortList();
        const std::string open = fmt::format(".{}()", identifier(port.name));
        const syntax::SyntaxNode* wildcard = nullptr;
        for (std::size_t i = 0; i < written.connections.size(); ++i) {
            const syntax::PortConnectionSyntax& connection = *written.connections[i];
            const auto* named = connection.as_if<syntax::NamedPortConnectionSyntax>();
            if (connection.kind == SyntaxKind::WildcardPortConnection) {
                wildcard = &connection;
            } else if (named != nullptr ? named->name.valueText() == port.name : ports[i] == &port) {
                edits_[connection].instead = named != nullptr ? open : "";
                return;
            }
        }
        if (wildcard != nullptr && edits_[*wildcard].before.find(open) == std::string::npos)
            edits_[*wildcard].before += open + ",";
    }

    /// What the names of the wires for a piece of source begin with, and whether it is met for the first time.
    std::pair<std::string, bool> site(const syntax::SyntaxNode& written) {
        const auto [entry, is_new] = sites_.try_emplace(&written, sites_.size());
        if (is_new && needs_block(*written.parent)) edits_.enclose(*written.parent);
        return {fmt::format("hilt__drive{}", entry->second), is_new};
    }

    [[nodiscard]] std::string path_of(const Driver& driver, const std::string& wire) const {
        return design_.code(driver.member->getParentScope()->asSymbol()) + "." + wire;
    }

    void replace_gate(const Driver& driver, const std::vector<SignalBit>& bits) {
        const auto& gate = driver.member->as<ast::PrimitiveInstanceSymbol>();
        const auto& written = gate.getSyntax()->as<syntax::HierarchicalInstanceSyntax>();
        const std::string_view type = gate_type(driver);
        // A pull matters only where nothing drives. There an `inout` has its input, and any other net is unknown.
        const bool is_pull = type == "pullup" || type == "pulldown" || type == "rpmos" || type == "rnmos";
        if (!is_pull && (type.find("if") == std::string_view::npos || !gate.arrayPath.empty()))
            throw refuse(driver, gate.arrayPath.empty() ? "is driven by this gate" : "is driven by an array of gates");
        const auto [wire, is_new] = site(written);
        Edit& edit = edits_[*written.parent];
        edit.instead = "";
        if (is_pull) return;
        if (is_new) {
            edit.after += fmt::format("wire {0}_value = {1}({2}), {0}_on = {3}({4});", wire,
                                      type.starts_with("not") ? "~" : "", print_code(*written.connections[1]),
                                      type.ends_with('0') ? "~" : "", print_code(*written.connections[2]));
        }
        feed(bits, path_of(driver, wire + "_value"), path_of(driver, wire + "_on"));
    }

    void replace_assignment(const Driver& driver, const std::vector<SignalBit>& bits) {
        const syntax::SyntaxNode& written = *driver.member->getSyntax();
        const auto* assign = written.parent->as_if<syntax::ContinuousAssignSyntax>();
        const auto* nets = written.parent->as_if<syntax::NetDeclarationSyntax>();
        if (assign != nullptr && assign->strength != nullptr && is_pull_strength(*assign->strength) &&
            constant_value(design_, *driver.value)) {
            edits_[*assign].instead = ";";
            return;
        }
        if (assign != nullptr ? assign->strength != nullptr : nets == nullptr || nets->strength != nullptr)
            throw refuse(driver, "is driven with a strength");
        const SignalTest floats = [&](const ast::ValueSymbol& signal) { return drivers_.floats(signal); };
        const std::optional<std::string> passed = passed_on(driver, bits.size());
        const auto mask = passed ? std::vector<Piece>{{"'0"}} : split_value(design_, *driver.value, floats, edits_);
        // Instances share their text, and so the mask.
        if (!mask || masks_.try_emplace(&written, *mask).first->second != *mask)
            throw refuse(driver, "gets its z through a variable, a cast or a parameter that varies");

        const auto [wire, is_new] = site(written);
        feed(bits, path_of(driver, wire + "_value"), passed.value_or("~" + path_of(driver, wire + "_off")));
        if (!is_new) return;
        Edit& item = edits_[*written.parent];
        const auto declaration = [&](const std::string& target) {
            return fmt::format("wire [$bits({0})-1:0] {1}_value, {1}_off;", target, wire);
        };
        if (assign != nullptr) {
            const syntax::SyntaxNode& target = *written.as<syntax::BinaryExpressionSyntax>().left;
            item.before += declaration(print_code(target));
            edits_[target].instead = wire + "_value";
        } else {
            const auto& net = written.as<syntax::DeclaratorSyntax>();
            edits_[*net.initializer].instead = "";
            item.then.push_back(
                {fmt::format("{} assign {}_value =", declaration(identifier(net.name.valueText())), wire),
                 net.initializer->expr});
            item.then.push_back({";"});
        }
        item.then.push_back({fmt::format("assign {}_off =", wire)});
        item.then.insert(item.then.end(), mask->begin(), mask->end());
        item.then.push_back({";"});
    }

    /// If the value is just bits of tri-state nets: where those are driven.
    std::optional<std::string> passed_on(const Driver& driver, std::size_t width) {
        std::vector<std::string> enables;
        bool any_floats = false;
        for (const auto& [signal, index] : bits_of(design_, *driver.value)) {
            if (drivers_.is_copied(*signal)) return std::nullopt;
            any_floats = any_floats || drivers_.floats(*signal);
            enables.push_back(drivers_.floats(*signal) ? fmt::format("{}_enable[{}]", net_of(*signal).name, index)
                                                       : "1'b1");
        }
        if (!any_floats) return std::nullopt;
        enables.resize(width, "1'b1");
        std::ranges::reverse(enables);
        return fmt::format("{{{}}}", fmt::join(enables, ", "));
    }

    [[nodiscard]] bool is_driven(const Net& net) const {
        return std::ranges::any_of(net.sources, [&](const ast::ValueSymbol* below) {
            return below == nullptr || is_driven(nets_[numbers_.at(below)]);
        });
    }

    [[nodiscard]] TemplateData data_of(const Net& net) const {
        std::vector<TemplateData> bits;
        for (const auto& drivers : net.drivers) {
            std::string enable = "1'b0";
            std::string high = "1'b0";
            std::string low = "1'b0";
            for (const auto& [on, value] : drivers) {
                enable += " | " + on;
                high += fmt::format(" | {} & {}", on, value);
                low += fmt::format(" | {} & ~{}", on, value);
            }
            bits.push_back({{"enable", enable},
                            {"out", drivers.size() < 2 ? high : fmt::format("({}) & (~({}) | 1'bx)", high, low)}});
        }
        // A net that is a port gets its level from above.
        const ast::PortSymbol* port = port_of(*net.signal);
        const bool is_fed = port != nullptr && port->direction != ast::ArgumentDirection::Out;
        if (is_fed && port->direction == ast::ArgumentDirection::In && is_driven(net)) {
            throw design_.error("driven-input"_name, port->location,
                                fmt::format("'{}' is an input, but is also driven from within", port->name),
                                "declare it as inout");
        }
        const auto pad = std::ranges::find(pads_, net.signal, &PadNet::signal);
        const bool is_outermost = pad != pads_.end() && !pad->is_boxed;
        std::string target = is_fed ? "" : design_.code(*net.signal);
        if (is_fed && is_outermost) target = pad->net + "_level";
        return {{"name", net.name},
                {"top", bits.size() - 1},
                {"bits", bits},
                {"target", target},
                {"idle", is_outermost ? pad->net + "_in" : "'x"}};
    }

    const Elaboration& design_;
    const std::vector<PadNet>& pads_;
    Edits& edits_;
    Drivers drivers_;
    std::vector<Net> nets_;
    std::map<const ast::ValueSymbol*, std::size_t> numbers_;
    std::map<const syntax::SyntaxNode*, std::size_t> sites_;
    std::map<const syntax::SyntaxNode*, std::vector<Piece>> masks_;
    std::vector<TemplateData> feeds_;
    std::vector<TemplateData> copies_;
};

}  // namespace

bool has_tristate_bus(const Elaboration& design) {
    Drivers drivers(design);
    drivers.spread();
    std::set<std::pair<const ast::ValueSymbol*, std::size_t>> driven;
    for (const Driver& driver : drivers.all) {
        const bool is_inout = driver.port != nullptr && driver.port->direction == ast::ArgumentDirection::InOut;
        if (driver.target == nullptr || is_inout ||
            std::ranges::none_of(driver.signals, [&](const auto* signal) { return drivers.is_tristate(*signal); }))
            continue;
        const std::string_view gate = driver.kind == Driver::Kind::gate ? gate_type(driver) : "";
        if (gate.find("if") != std::string_view::npos || gate.ends_with("mos")) return true;
        for (const auto& [signal, index] : bits_of(design, *driver.target)) {
            if (!driven.emplace(signal, index).second) return true;
        }
    }
    return false;
}

std::string resolve_tristates(const Elaboration& design, const std::vector<PadNet>& pads, Edits& edits) {
    return Resolver(design, pads, edits).run();
}

}  // namespace hilt
