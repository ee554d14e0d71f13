// The part of Elaboration that gives a top module with interface ports something to connect them to: a further module,
// with one instance of each interface. The wrapper has the same instances under the same names.

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <slang/ast/symbols/CompilationUnitSymbols.h>
#include <slang/ast/symbols/InstanceSymbols.h>
#include <slang/ast/symbols/PortSymbols.h>

#include "host/frontend/verilog/elaborate/members.hpp"
#include "host/frontend/verilog/rewrite/printer.hpp"
#include "host/model/design/boundary.hpp"

namespace hilt {
namespace {

constexpr std::string_view shell_name = "hilt__shell";

/// The values that -G gives to the parameters of an interface port, or with no port to those of the top module.
std::string overrides(const DesignOptions& options, std::string_view port) {
    std::vector<std::string> list;
    for (const std::string& assignment : options.parameters) {
        const auto [owner, name, value] = split_parameter(assignment);
        if (owner == port) list.push_back(fmt::format(".{}({})", identifier(name), value));
    }
    return list.empty() ? "" : fmt::format("#({})", fmt::join(list, ", "));
}

}  // namespace

void Elaboration::add_shell(const DesignOptions& options) {
    std::string text;
    std::vector<std::string> connections;
    std::vector<std::string_view> names;
    for (const ast::Symbol* symbol : top_->body.getPortList()) {
        const auto* port = symbol->as_if<ast::InterfacePortSymbol>();
        if (port == nullptr || port->isInvalid()) continue;
        if (port->isGeneric) {
            throw error("generic-interface"_name, port->location,
                        fmt::format("port '{}' of the top module takes any interface", port->name),
                        "name the interface here, or test it through a wrapper module");
        }
        const std::string instance = identifier(fmt::format("{}{}", outer_prefix, port->name));
        text += fmt::format("{} {} {}", identifier(port->interfaceDef->name), overrides(options, port->name), instance);
        for (const slang::ConstantRange range : port->getDeclaredRange().value_or(std::span<slang::ConstantRange>()))
            text += fmt::format("[{}:{}]", range.left, range.right);
        text += " (); ";
        connections.push_back(fmt::format(".{}({})", identifier(port->name), instance));
        names.push_back(port->name);
    }
    const Place origin = place(top_->getDefinition().location);
    for (const std::string& assignment : options.parameters) {
        const std::string owner = split_parameter(assignment).owner;
        if (owner.empty() || std::ranges::find(names, owner) != names.end()) continue;
        throw input_error("unknown-port"_name, origin,
                          fmt::format("module '{}' has no interface port '{}'", top_name_, owner),
                          "give -G a parameter of the top module, or PORT.NAME for one of an interface port");
    }
    if (names.empty()) return;
    text += fmt::format("{} {} dut ({});", identifier(top_name_), overrides(options, ""), fmt::join(connections, ", "));
    shell_ = parse_added(fmt::format("module {}; {} endmodule\n", shell_name, text), "", origin);

    compile(std::string(shell_name), {});
    throw_errors(compilation_->getAllDiagnostics());
    for (const ast::Symbol& symbol : top_->body.members())
        std::ranges::copy(instances_in(symbol), std::back_inserter(interfaces_));
    top_ = interfaces_.back();
    interfaces_.pop_back();
}

std::string Elaboration::code(const ast::Symbol& symbol) const {
    const std::string full = symbol.getHierarchicalPath();
    if (shell_) return full.substr(shell_name.size() + 1);
    return "dut" + full.substr(top_->getHierarchicalPath().size());
}

std::string Elaboration::path(const ast::Symbol& symbol) const {
    if (!shell_) return symbol.getHierarchicalPath();
    const std::string below = name_below_top(symbol);
    return below.empty() ? top_name_ : top_name_ + "." + below;
}

std::string Elaboration::name_below_top(const ast::Symbol& symbol) const {
    std::string name = code(symbol);
    std::erase_if(name, [](char letter) { return letter == '\\' || letter == ' '; });
    return name.erase(0, name.starts_with(outer_prefix) ? outer_prefix.size() : std::string_view("dut.").size());
}

}  // namespace hilt
