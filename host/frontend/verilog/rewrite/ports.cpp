#include "host/frontend/verilog/rewrite/ports.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <slang/ast/Expression.h>
#include <slang/ast/symbols/BlockSymbols.h>
#include <slang/ast/symbols/CompilationUnitSymbols.h>
#include <slang/ast/symbols/InstanceSymbols.h>
#include <slang/ast/symbols/MemberSymbols.h>
#include <slang/ast/symbols/PortSymbols.h>
#include <slang/ast/types/Type.h>

#include "host/frontend/verilog/elaborate/members.hpp"
#include "host/frontend/verilog/elaborate/queries.hpp"
#include "host/frontend/verilog/elaborate/uses.hpp"
#include "host/frontend/verilog/rewrite/port_types.hpp"
#include "host/frontend/verilog/rewrite/presets.hpp"
#include "host/frontend/verilog/rewrite/tristate.hpp"
#include "host/model/design/boundary.hpp"

namespace hilt {
namespace {

using Direction = ast::ArgumentDirection;
using ast::SymbolKind;

constexpr const char* use_a_wrapper = "test it through a wrapper module whose ports are vectors of bits";

std::map<const ast::Symbol*, Direction> directions_in(const ast::InstanceSymbol& interface, std::string_view modport) {
    std::map<const ast::Symbol*, Direction> directions;
    if (modport.empty()) return directions;
    for (const auto& port :
         interface.body.find(modport)->as<ast::ModportSymbol>().membersOfType<ast::ModportPortSymbol>()) {
        if (port.internalSymbol != nullptr) directions[port.internalSymbol] = port.direction;
    }
    return directions;
}

class PortWalk {
public:
    PortWalk(const Elaboration& design, const DesignOptions& options, DecisionTable& table)
        : design_(design), options_(options), table_(table) {
        if (design.interfaces().empty()) return;
        note_uses(design.top(), by_design_);
        for (const ast::InstanceSymbol* interface : design.interfaces()) note_uses(*interface, by_interfaces_);
    }

    void top_port(const ast::Symbol& symbol) {
        if (const auto* interface = symbol.as_if<ast::InterfacePortSymbol>()) {
            interface_port(*interface);
            return;
        }
        const ast::PortSymbol& port = ordinary(symbol, "the top module");
        const std::string name(port.name);
        if (port.direction == Direction::InOut) {
            const std::string net = add_pad(name, *port.internalSymbol, false);
            boundary.pads.back().port = identifier(name);
            boundary.connections.push_back({identifier(name), net + "_level"});
        } else if (port.getType().isIntegral()) {
            add(name, port, port.getType(), port.direction == Direction::In, "");
        } else {
            const std::string variable = declare(port, name);
            boundary.connections.push_back({identifier(name), variable});
            add(name, port, port.getType(), port.direction == Direction::In, variable);
        }
    }

    void black_box(const ast::InstanceSymbol& instance, bool has_source) {
        const std::string module(instance.getDefinition().name);
        const std::size_t first = table_.ports.size();
        for (const ast::Symbol* symbol : instance.body.getPortList()) {
            if (const auto* interface = symbol->as_if<ast::InterfacePortSymbol>()) {
                boxed_interface(*interface);
                continue;
            }
            const ast::PortSymbol& port = ordinary(*symbol, fmt::format("black box '{}'", module));
            const std::string name = design_.name_below_top(*port.internalSymbol);
            if (port.direction == Direction::InOut) {
                add_pad(name, *port.internalSymbol, true);
            } else if (port.direction == Direction::Out || depends_on_logic(port)) {
                add(name, port, port.getType(), port.direction == Direction::Out, design_.code(*port.internalSymbol));
            }
        }
        BlackBox box{module, design_.path(instance), design_.place(instance.location), has_source};
        for (const TopPort& port : std::span(table_.ports).subspan(first)) {
            (port.is_input ? box.driven : box.watched).push_back(port.name);
            boundary.links[port.name].is_in_black_box = true;
        }
        table_.omissions.black_boxes.push_back(std::move(box));
    }

    Boundary boundary;
    std::vector<PadNet> pads;

private:
    struct Accessed {
        Signals read;
        Signals written;
        Signals initialised;
        std::vector<const ast::Expression*> targets;
    };

    void note_uses(const ast::InstanceSymbol& instance, Accessed& accessed) const {
        for (const Use& use : uses_in(design_, instance)) {
            if (use.kind == Use::Kind::subroutine) continue;
            accessed.read.insert(use.read.begin(), use.read.end());
            // An interface's initial value drives nothing, unless it is the content of a memory.
            const bool drives = !is_initial(use) || use.loads_image || &instance == &design_.top();
            (drives ? accessed.written : accessed.initialised).insert(use.written.begin(), use.written.end());
            std::ranges::copy(use.targets, std::back_inserter(accessed.targets));
        }
    }

    [[nodiscard]] const ast::PortSymbol& ordinary(const ast::Symbol& symbol, std::string_view owner) const {
        const auto* port = symbol.as_if<ast::PortSymbol>();
        const char* fault = nullptr;
        if (port == nullptr || (port->internalSymbol == nullptr && (port->direction == Direction::InOut ||
                                                                    port->getParentScope() != &design_.top().body))) {
            fault = "a list of nets";
        } else if (port->name.empty() || port->direction == Direction::Ref) {
            fault = port->name.empty() ? "unnamed" : "a reference";
        }
        if (fault == nullptr) return *port;
        throw design_.error("bad-port"_name, symbol.location,
                            fmt::format("port '{}' of {} is {}", symbol.name, owner, fault), use_a_wrapper);
    }

    /// Whether an input of a module has anything to show: it is not open, constant or an input of the top module.
    [[nodiscard]] bool depends_on_logic(const ast::PortSymbol& port) const {
        const ast::InstanceSymbol& instance =
            *port.getParentScope()->asSymbol().as<ast::InstanceBodySymbol>().parentInstance;
        if (&instance == &design_.top()) return false;
        const ast::Expression* value = instance.getPortConnection(port)->getExpression();
        if (value == nullptr || constant_value(design_, *value)) return false;
        const ast::PortSymbol* outer = bare(*value).kind == ast::ExpressionKind::NamedValue
                                           ? port_of(*bare(*value).getSymbolReference())
                                           : nullptr;
        return outer == nullptr || outer->direction != Direction::In || depends_on_logic(*outer);
    }

    std::string declare(const ast::PortSymbol& port, const std::string& name) {
        std::string variable = fmt::format("hilt__variable{}", boundary.variables.size());
        const std::optional<std::string> declaration = declaration_of(port.getType(), variable);
        if (!declaration && !leaves_of(port.getType()).empty()) {
            throw design_.error("bad-port"_name, port.location,
                                fmt::format("the type of port '{}' has no name outside its module", name),
                                "declare it with a typedef in a package");
        }
        boundary.variables.push_back(declaration.value_or(""));
        return variable;
    }

    /// `code` is what holds the value, or empty for a port of the top module that is a vector.
    void add(const std::string& name, const ast::Symbol& at, const ast::Type& type, bool is_input,
             const std::string& code) {
        const std::vector<Leaf> leaves = leaves_of(type);
        if (leaves.empty()) {
            throw design_.error(
                "bad-port"_name, at.location,
                fmt::format("port '{}' is of type '{}', which is not made of bits", name, type.toString()),
                use_a_wrapper);
        }
        for (auto [port, member] : leaves) {
            port.name.insert(0, name);
            port.place = design_.place(at.location);
            port.is_input = is_input;
            if (!names_.insert(port.name).second) {
                throw design_.error("name-taken"_name, at.location,
                                    fmt::format("two ports would be called '{}'", port.name), "rename one");
            }
            for (const std::string& subscripts : port.elements.empty() ? std::vector{std::string()} : port.elements) {
                if (!code.empty())
                    boundary.links[port.name].nets.push_back(fmt::format("{}{}{}", code, member, subscripts));
            }
            table_.ports.push_back(std::move(port));
        }
    }

    /// Returns what the names of its wires begin with.
    std::string add_pad(const std::string& name, const ast::Symbol& symbol, bool is_boxed) {
        const auto& signal = symbol.as<ast::ValueSymbol>();
        const ast::Type& type = signal.getType();
        if (!type.isIntegral())
            throw design_.error("bad-port"_name, symbol.location, fmt::format("inout '{}' is not a vector", name),
                                use_a_wrapper);
        const std::string net = fmt::format("hilt__pad{}", pads.size());
        add(name + ".in", signal, type, !is_boxed, net + "_in");
        add(name + ".out", signal, type, is_boxed, net + "_out");
        add(name + ".enable", signal, type, is_boxed, net + "_enable");
        table_.ports.back().is_signed = false;
        boundary.pads.push_back({name, "", type.getBitWidth(), net});
        pads.push_back({&signal, net, is_boxed});
        return net;
    }

    void interface_port(const ast::InterfacePortSymbol& port) {
        const std::string name = identifier(fmt::format("{}{}", outer_prefix, port.name));
        const std::vector<const ast::InstanceSymbol*> instances = instances_in(*port.getConnection().first);
        OuterInterface outer{instantiation_code(design_, *instances.front(), options_, port.name) + " " + name,
                             instances.size()};
        for (const slang::ConstantRange range : port.getDeclaredRange().value_or(std::span<slang::ConstantRange>()))
            outer.code += fmt::format("[{}:{}]", range.left, range.right);
        std::map<std::string, std::vector<std::string>> inputs;
        for (const ast::InstanceSymbol* instance : instances) {
            const auto directions = directions_in(*instance, port.modport);
            for_each_member(instance->body, [&](const ast::Symbol& symbol) {
                const ast::ValueSymbol* signal =
                    symbol.kind == SymbolKind::ModportPort ? nullptr : signal_behind(symbol);
                if (signal == nullptr) return;
                const ast::PortSymbol* own = port_of(symbol);
                if (own == nullptr || own->direction == Direction::Out) {
                    interface_signal(*signal, directions);
                } else if (symbol.getParentScope() == &instance->body) {
                    const std::string below = design_.name_below_top(symbol);
                    if (own->direction != Direction::In)
                        throw design_.error("bad-port"_name, own->location,
                                            fmt::format("'{}' is an inout port of an interface", below),
                                            "declare it inside the interface, and as inout in the modport");
                    add(below, symbol, own->getType(), true,
                        inputs[identifier(own->name)].emplace_back(declare(*own, below)));
                }
            });
        }
        for (const auto& [input, nets] : inputs)
            outer.connections.push_back(
                {input, nets.size() == 1 ? nets[0] : fmt::format("{{{}}}", fmt::join(nets, ", "))});
        boundary.interfaces.push_back(std::move(outer));
        boundary.connections.push_back({identifier(port.name), name});
    }

    /// What the design drives is an output, and what nothing drives is an input. A modport says which signals show.
    void interface_signal(const ast::ValueSymbol& signal, const std::map<const ast::Symbol*, Direction>& modport) {
        if (!is_hardware_type(signal.getType()) || design_.debug_code().signals.contains(signal.location)) return;
        const auto listed = modport.find(&signal);
        const Direction direction = listed == modport.end() ? Direction::Ref : listed->second;
        const bool is_used = by_design_.read.contains(&signal) || by_interfaces_.read.contains(&signal);
        const std::string name = design_.name_below_top(signal);
        if (direction == Direction::InOut && signal.kind == SymbolKind::Net) {
            add_pad(name, signal, false);
        } else if (direction == Direction::Out || by_design_.written.contains(&signal)) {
            // The outside may drive the other bits. Those with no first value are unknown, which claims nothing.
            const bool has_value = by_interfaces_.initialised.contains(&signal) || !signal.getType().isFourState();
            if (direction != Direction::Out && has_value && misses_bits(signal, by_design_.targets)) {
                throw design_.error("partly-driven"_name, signal.location,
                                    fmt::format("the design drives only a part of '{}'", name),
                                    "split it into an input and an output, or list it as an output in a modport");
            }
            add(name, signal, signal.getType(), false, design_.code(signal));
        } else if (!by_interfaces_.written.contains(&signal) &&
                   (modport.empty() || listed != modport.end() || is_used)) {
            add(name, signal, signal.getType(), true, design_.code(signal));
        }
    }

    void boxed_interface(const ast::InterfacePortSymbol& port) {
        const auto [connected, modport] = port.getConnection();
        if (modport == nullptr) {
            throw design_.error("bad-black-box"_name, port.location,
                                fmt::format("port '{}' of a black box has no modport", port.name),
                                "name one, so that hilt knows which signals the black box drives");
        }
        for (const ast::InstanceSymbol* instance : instances_in(*connected)) {
            if (std::ranges::count(design_.interfaces(), instance) != 0) {
                throw design_.error("bad-black-box"_name, port.location,
                                    fmt::format("port '{}' of a black box is a port of the top module", port.name),
                                    "test it through a wrapper module that has the interface inside");
            }
            for (const auto& member :
                 instance->body.find(modport->name)->as<ast::ModportSymbol>().membersOfType<ast::ModportPortSymbol>()) {
                const bool drives = member.direction == Direction::Out;
                if (member.internalSymbol == nullptr || (!drives && member.direction != Direction::In)) {
                    throw design_.error("bad-black-box"_name, member.location,
                                        fmt::format("a black box has '{}' as neither input nor output", member.name),
                                        "list it by its own name, as one of those");
                }
                const std::string name = design_.name_below_top(*member.internalSymbol);
                const ast::PortSymbol* own = port_of(*member.internalSymbol);
                if (!drives && (names_.contains(name) || (own != nullptr && !depends_on_logic(*own)))) continue;
                add(name, member, member.getType(), drives, design_.code(*member.internalSymbol));
            }
        }
    }

    const Elaboration& design_;
    const DesignOptions& options_;
    DecisionTable& table_;
    Accessed by_design_;
    Accessed by_interfaces_;
    std::set<std::string> names_;
};

}  // namespace

Boundary describe_ports(const Elaboration& design, const DesignOptions& options, DecisionTable& table, Edits& edits) {
    PortWalk walk(design, options, table);
    for (const ast::Symbol* port : design.top().body.getPortList()) walk.top_port(*port);
    std::set<std::string_view> modules;
    for_each_member(design.top().body, [&](const ast::Symbol& symbol) {
        const auto* instance = symbol.as_if<ast::InstanceSymbol>();
        if (instance == nullptr) return;
        const auto box = design.black_boxes().find(*modules.insert(instance->getDefinition().name).first);
        if (box != design.black_boxes().end()) walk.black_box(*instance, box->second);
    });
    for (const std::string& name : options.black_boxes) {
        if (modules.contains(name)) continue;
        throw input_error("unknown-module"_name, {},
                          fmt::format("the design has no instance of a module '{}' to make a black box of", name),
                          modules.empty() ? "leave out --black-box"
                                          : fmt::format("give --black-box one of: {}", fmt::join(modules, ", ")));
    }
    if (!walk.pads.empty() || has_tristate_bus(design))
        walk.boundary.resolution = resolve_tristates(design, walk.pads, edits);
    walk.boundary.presets = presets_in(design, options);
    return std::move(walk.boundary);
}

}  // namespace hilt
